#pragma once

#include <optional>
#include <span>

#include "render/light_path.h"
#include "render/wavefront.h"

namespace tintype {

/// Traces `samples` of one pixel of `params`, whose own batch and seed do not matter, and replays the brightest.

std::optional<LightPath> explain_brightest(Wavefront& wavefront, const ResidentScene& scene,
                                           kernel::LaunchParams params, uint32_t pixel,
                                           std::span<const SampleRange> samples, const Cancelled& cancelled);

}  // namespace tintype
