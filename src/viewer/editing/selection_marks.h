#pragma once

#include <array>
#include <vector>

#include "viewer/editing/outline.h"

namespace tintype::viewer {

/// What shows the selection over the image, from (0, 0) at its top left to (1, 1). Lines may run beyond it.
struct SelectionMarks {
    std::vector<std::array<glm::dvec2, 2>> lines;
    std::optional<glm::dvec2> point;
};

/// The box around an object, those around a material's objects, or a light's position and the way that it shines.
SelectionMarks selection_marks(const SceneParts& parts, const SceneEdits& edits, Part part, const Camera& camera,
                               double aspect);

}  // namespace tintype::viewer
