#pragma once

#include <functional>
#include <glm/vec4.hpp>
#include <optional>
#include <string>
#include <vector>

#include "render/light_path.h"
#include "scene/camera.h"

// A light path in words, and as lines over the image.

namespace tintype::viewer {

/// Names by index, fit to be shown.
struct SceneNames {
    std::function<std::string(uint32_t)> object, material;
};

struct PathStep {
    std::string place;     // the object, or "Environment"
    std::string material;  // empty unless it is on a surface
    std::string event;
    std::string light;  // where what it adds comes from; empty if it adds nothing
    double share = 0;   // of the sample's luminance
};

struct PathStory {
    std::vector<PathStep> steps;  // one for each vertex
    std::string summary;          // "Light from Lamp, after 3 bounces"
};

PathStory tell_story(const LightPath& path, const SceneNames& names);

/// Ends run from (0, 0) at the image's top left to (1, 1).
struct ImageLine {
    glm::dvec2 from, to;
};

/// Finds things in a camera's image. It follows the ray through the middle of the lens. In a panorama, where lines
/// would be curves, it finds nothing.
class Projector {
public:
    Projector(const Camera& camera, double aspect);

    /// Unset behind the camera or outside the image.
    std::optional<glm::dvec2> point(glm::dvec3 position) const;

    /// The part that lies within the image and in front of the camera, if any.
    std::optional<ImageLine> segment(glm::dvec3 from, glm::dvec3 to) const;
    std::optional<ImageLine> ray(glm::dvec3 from, glm::dvec3 direction) const;

private:
    glm::dvec4 to_clip(glm::dvec3 offset, double weight) const;

    glm::dvec3 eye_;
    CameraAxes axes_;
    glm::dvec2 half_extent_, shift_;
    Projection projection_;
};

struct PathLine {
    ImageLine line;
    size_t vertex;   // that it arrives at or, for a shadow ray, leaves
    bool is_shadow;  // only those that bring light are drawn
};

std::vector<PathLine> lines_of(const LightPath& path, const Projector& projector);

}  // namespace tintype::viewer
