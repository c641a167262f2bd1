#pragma once

#include <span>
#include <vector>

#include "film/noise_meter.h"
#include "render/schedule/pixel_list.h"

namespace tintype {

/// Every pixel takes this many samples before any is preferred.
inline constexpr uint32_t passes_before_adapting = 16;

/// Shares out at least `paths` more among the blocks of an image, so as to lower its noise most. `dealt` has, for each
/// block, how many samples earlier rounds gave its pixels, and is brought up to the end of this one. The
/// `finished` round gives up its memory, which takes longer to get than to fill.
PixelList plan_adaptive_round(glm::uvec2 size, std::span<const BlockSurvey> blocks, uint64_t paths,
                              std::vector<uint32_t>& dealt, PixelList&& finished);

}  // namespace tintype
