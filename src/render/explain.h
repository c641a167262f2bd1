#pragma once

#include <optional>
#include <span>

#include "render/caustics/caustics.h"
#include "render/guiding/guiding.h"
#include "render/light_path.h"

namespace tintype {

/// What took a film's samples.
struct Retracer {
    Wavefront& wavefront;
    Caustics& caustics;
    Guiding& guiding;
    const ResidentScene& scene;
    const SampleSet& held;
};

/// Traces `samples` of one pixel of `params`, whose own batch and seed do not matter, and replays the brightest. The
/// photons of a sample are a whole image's, so only the first samples are compared with theirs; the path that is
/// returned always has them.
std::optional<LightPath> explain_brightest(const Retracer& retracer, kernel::LaunchParams params, uint32_t pixel,
                                           std::span<const SampleRange> samples, const Cancelled& cancelled);

}  // namespace tintype
