#pragma once

#include <array>
#include <glm/mat3x3.hpp>
#include <glm/vec2.hpp>
#include <glm/vec3.hpp>
#include <optional>
#include <string>

namespace tintype {

enum class Projection { perspective, orthographic };

/// The direction across the image in which a camera's field of view is measured.
enum class FovAxis { vertical, horizontal, shorter, longer, diagonal };

// In the order of the enumerations, as TOML and EXR files have them.
inline constexpr std::array<std::string_view, 2> projection_names{"perspective", "orthographic"};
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
    std::optional<double> aspect;    // width over height, where the file has a preference but no resolution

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

/// Half the image's width and height: at distance 1 for a perspective camera, in world units for an orthographic one.
glm::dvec2 half_extent(const Camera& camera, double aspect);

/// The angle that a perspective camera sees from the bottom of an image to the top.
double vertical_fov_degrees(const Camera& camera, glm::ivec2 resolution);

inline double aspect_of(glm::ivec2 size) { return static_cast<double>(size.x) / size.y; }

}  // namespace tintype
