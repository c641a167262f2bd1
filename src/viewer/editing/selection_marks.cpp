#include "viewer/editing/selection_marks.h"

#include <glm/geometric.hpp>

#include "scene/edit/apply_edits.h"
#include "scene/environments.h"

namespace tintype::viewer {
namespace {

class Projector {
public:
    Projector(const Camera& camera, double aspect)
        : camera_(camera),
          axes_(axes_of(camera)),
          half_(half_extent(camera, aspect)),
          nearest_(1e-4 * glm::distance(camera.eye, camera.target)) {}

    std::optional<glm::dvec2> point(glm::dvec3 world) const {
        const glm::dvec3 seen = in_view(world);
        if (camera_.projection == Projection::panorama) return project(camera_, 2, {world, 1});
        return seen.z >= nearest_ ? std::optional(on_image(seen)) : std::nullopt;
    }

    /// Leaves out what is behind the camera.
    void add_line(SelectionMarks& marks, glm::dvec3 from, glm::dvec3 to) const {
        if (camera_.projection == Projection::panorama) return;  // where it would be a curve
        glm::dvec3 far = in_view(from), near = in_view(to);
        if (far.z < near.z) std::swap(far, near);
        if (far.z < nearest_) return;
        if (near.z < nearest_) near = glm::mix(near, far, (nearest_ - near.z) / (far.z - near.z));
        marks.lines.push_back({on_image(far), on_image(near)});
    }

private:
    glm::dvec3 in_view(glm::dvec3 world) const {
        const glm::dvec3 offset = world - camera_.eye;
        return {glm::dot(offset, axes_.right), -glm::dot(offset, axes_.up), glm::dot(offset, axes_.forward)};
    }

    glm::dvec2 on_image(glm::dvec3 seen) const {
        return 0.5 + camera_.shift +
               0.5 * glm::dvec2(seen) / (camera_.projection == Projection::orthographic ? half_ : half_ * seen.z);
    }

    const Camera& camera_;
    CameraAxes axes_;
    glm::dvec2 half_;
    double nearest_;
};

}  // namespace

SelectionMarks marks_of_light(const SceneParts& parts, const SceneEdits& edits, uint32_t light, const Camera& camera,
                              double aspect) {
    const LightEdit own = values_of_light(parts, light), edit = edit_of(edits.lights, parts.light_names[light]);
    if (!own.position) return {};
    const Projector projector(camera, aspect);
    const glm::dvec3 position = edit.position.value_or(*own.position);
    SelectionMarks marks{.point = projector.point(position)};
    if (!own.azimuth) return marks;
    const glm::dvec3 aim = direction_at(edit.azimuth.value_or(*own.azimuth), edit.elevation.value_or(*own.elevation));
    projector.add_line(marks, position, position + 0.15 * glm::distance(camera.eye, position) * aim);
    return marks;
}

}  // namespace tintype::viewer
