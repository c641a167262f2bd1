#pragma once

#include <vector>

#include "scene/edit/apply_edits.h"

// Moves in the world, as edits of objects.

namespace tintype::viewer {

/// Scales and turns about the pivot, and then moves.
struct Transform {
    glm::dvec3 pivot{0};
    double scale = 1;
    glm::dmat3 turn{1};
    glm::dvec3 move{0};

    glm::dvec3 applied_to(glm::dvec3 point) const { return pivot + turn * (scale * (point - pivot)) + move; }
};

ObjectEdit transformed(const SceneParts& parts, uint32_t object, ObjectEdit edit, const Transform& transform);

/// Degrees about x, then y, then z.
glm::dvec3 euler_angles_of(const glm::dmat3& turn);

/// Itself or, if it belongs to an added model, all of that.
std::vector<uint32_t> objects_moving_with(const SceneParts& parts, const SceneEdits& edits, uint32_t object);

Bounds bounds_after(const SceneParts& parts, const SceneEdits& edits, const std::vector<uint32_t>& objects);

}  // namespace tintype::viewer
