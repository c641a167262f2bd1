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

/// Its position and the way that it shines. A sun has neither.
SelectionMarks marks_of_light(const SceneParts& parts, const SceneEdits& edits, uint32_t light, const Camera& camera,
                              double aspect);

}  // namespace tintype::viewer
