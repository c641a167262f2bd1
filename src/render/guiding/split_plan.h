#pragma once

#include <optional>
#include <span>
#include <vector>

#include "render/guiding/trial.h"

namespace tintype {

/// Squares that cover an image, row by row.
struct Tiling {
    glm::uvec2 size;
    uint32_t side;
    glm::uvec2 grid = (size + side - 1U) / side;
};

struct SplitPlan {
    Tiling tiling;
    std::vector<uint32_t> paths;  // of a sample, by tile
};

/// Fewer pilot pixels than this say too little of where the noise is.
inline constexpr size_t pixels_to_plan_splitting = 8192;

/// Gives more paths to the parts of an image where they remove most noise for their work. Unset unless that clearly
/// pays.
std::optional<SplitPlan> plan_splitting(std::span<const Trial::Pixel> pixels, glm::uvec2 size);

}  // namespace tintype
