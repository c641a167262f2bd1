#pragma once

#include "import/converted/handover.h"
#include "scene/geometry/catmull_clark.h"
#include "scene/mesh.h"

namespace tintype::converted {

/// Shares out quads among a file's subdivision surfaces: to each by its size, but at least an equal part.
class QuadBudget {
public:
    explicit QuadBudget(const Handover& handover);

    uint64_t allowance(size_t corners) const;

private:
    uint64_t surfaces_ = 0, corners_ = 0;
};

struct Subdivided {
    std::vector<uint32_t> sizes;
    size_t quads_of_a_corner = 0;  // zero if the faces are as they were
    bool is_coarse = false;        // for want of quads
};

/// Refines `cage`, which has no sharpness yet, by a shape's `rules`, and moves it to its limit. `mesh` has a vertex
/// for each of its corners, both before and after, and is given normals.
Subdivided subdivide(const Handover& handover, const Json& rules, Cage cage, const QuadBudget& budget, Mesh& mesh);

}  // namespace tintype::converted
