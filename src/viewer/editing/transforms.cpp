#include "viewer/editing/transforms.h"

#include <glm/gtc/quaternion.hpp>

#include "import/additions.h"

namespace tintype::viewer {

ObjectEdit transformed(const SceneParts& parts, uint32_t object, ObjectEdit edit, const Transform& transform) {
    const Object& own = parts.objects[object];
    const glm::dvec3 middle = glm::dvec3(own.to_world * glm::dvec4(parts.local_bounds(own).center(), 1)) + edit.move;
    edit.move += transform.applied_to(middle) - middle;
    edit.scale *= transform.scale;
    if (transform.turn != glm::dmat3(1))
        edit.rotation = euler_angles_of(transform.turn * glm::mat3_cast(glm::dquat(glm::radians(edit.rotation))));
    return edit;
}

glm::dvec3 euler_angles_of(const glm::dmat3& turn) {
    // Day, "Extracting Euler Angles from a Rotation Matrix" (2012), which stays right where two of the axes line up.
    const double x = std::atan2(turn[1][2], turn[2][2]), sine = std::sin(x), cosine = std::cos(x);
    const double y = std::atan2(-turn[0][2], std::hypot(turn[0][0], turn[0][1]));
    const double z = std::atan2(sine * turn[2][0] - cosine * turn[1][0], cosine * turn[1][1] - sine * turn[2][1]);
    return glm::degrees(glm::dvec3(x, y, z)) + 0.0;
}

std::vector<uint32_t> objects_moving_with(const SceneParts& parts, const SceneEdits& edits, uint32_t object) {
    const std::optional<std::string> addition = addition_of(edits.additions, parts.object_names[object].name);
    if (!addition || !parts.is_added_object(object)) return {object};
    std::vector<uint32_t> members;
    for (uint32_t i = parts.base_objects; i < parts.objects.size(); ++i) {
        if (belongs_to(parts.object_names[i].name, *addition)) members.push_back(i);
    }
    return members;
}

Bounds bounds_after(const SceneParts& parts, const SceneEdits& edits, const std::vector<uint32_t>& objects) {
    Bounds bounds;
    for (const uint32_t i : objects) {
        const Object placed{.mesh = parts.objects[i].mesh,
                            .to_world = placement_after(parts, i, edit_of(edits.objects, parts.object_names[i]))};
        include_object(bounds, placed, parts.mesh_bounds);
    }
    return bounds;
}

}  // namespace tintype::viewer
