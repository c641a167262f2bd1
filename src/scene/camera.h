#pragma once

#include <array>
#include <glm/mat3x3.hpp>
#include <glm/vec2.hpp>
#include <glm/vec3.hpp>
#include <optional>
#include <string>

#include "kernel/models.h"

namespace tintype {

/// The direction across the image in which a camera's field of view is measured.
enum class FovAxis { vertical, horizontal, shorter, longer, diagonal };

// In the order of the enumerations, as TOML and EXR files have them.
inline constexpr std::array<std::string_view, 3> projection_names{"perspective", "orthographic", "panorama"};
inline constexpr std::array<std::string_view, 5> fov_axis_names{"vertical", "horizontal", "shorter", "longer",
                                                                "diagonal"};

/// A thin-lens camera. The image's right is cross(target - eye, up), or the opposite if `mirrored`.
struct Camera {
    std::string name;
    glm::dvec3 eye{0, 0, 1};
    glm::dvec3 target{0};
    glm::dvec3 up{0, 1, 0};
    bool mirrored = false;

    Projection projection = Projection::perspective;
    FovAxis fov_axis = FovAxis::vertical;
    double fov_degrees = 40;
    double orthographic_extent = 2;  // world units across the image, along `fov_axis`
    glm::dvec2 shift{0};             // of the principal point from the middle, right and down, as shares of the image
    double pixel_aspect = 1;         // a pixel's width over its height

    // What its file prefers, where the scene gives no resolution.
    std::optional<glm::ivec2> resolution;
    std::optional<double> aspect;  // width over height

    double aperture_radius = 0;            // world units; 0 is a pinhole
    std::optional<double> focus_distance;  // along the view direction; the distance to `target` if unset
    double near_clip = 0;                  // along the view direction; nearer surfaces are not seen

    bool operator==(const Camera&) const = default;
};

struct CameraAxes {
    glm::dvec3 right, up, forward;
};

/// Orthonormal, even when `up` lies along the view.
CameraAxes axes_of(const Camera& camera);

/// Turns a world in which +Y is up into one in which `up` is. For +Z, +X stays where it is.
glm::dmat3 turn_upright(glm::dvec3 up);

/// Half the image's width and height: at distance 1 for a perspective camera, in world units for an orthographic one,
/// and in radians for a panorama.
glm::dvec2 half_extent(const Camera& camera, double aspect);

/// Where a point is seen, from (0, 0) at the image's top left to (1, 1); with a w of 0, a direction. It may be outside
/// the image. Unset if it is behind the camera.
std::optional<glm::dvec2> project(const Camera& camera, double aspect, glm::dvec4 point);

/// Whether a field of view, or an extent, is all that there is to say of its lens.
inline bool has_plain_lens(const Camera& camera) { return camera.shift == glm::dvec2(0) && camera.pixel_aspect == 1; }

/// Its own resolution or, with so many `rows`, the shape that it prefers. Unset if it has no preference.
std::optional<glm::ivec2> preferred_resolution(const Camera& camera, int rows);

/// The angle that a perspective camera sees from the bottom of an image to the top.
double vertical_fov_degrees(const Camera& camera, glm::ivec2 resolution);

inline double aspect_of(glm::ivec2 size) { return static_cast<double>(size.x) / size.y; }

/// Formats that store a camera as a matrix give its own tilted up vector, not the world's. The world's is taken to be
/// the nearest coordinate axis that keeps the horizon level, with the benefit of the doubt for +Y.
glm::dvec3 upward_of(const Camera& camera);

}  // namespace tintype
