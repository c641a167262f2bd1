#pragma once

#include "render/engine.h"
#include "session/noise_forecast.h"

// The one rule for when a render stops. Whichever limit is reached first, it ends on a whole pass.

namespace tintype {

/// With fewer, a dark scene may look clean only because no path has found its light.
inline constexpr uint32_t samples_to_trust_noise = 8;

/// How many samples a pixel may come to: the limit's count or, once the time or the noise is reached, the end of the
/// pass that has begun. `noise` is unset if it is not known.
uint32_t sample_limit(const StopLimits& limits, const Progress& progress, std::optional<Noise> noise);

inline bool is_finished(const StopLimits& limits, const Progress& progress, std::optional<Noise> noise) {
    return progress.reached(sample_limit(limits, progress, noise));
}

/// Until the first limit is reached, where a pass covers `pass_size` pixels. Unset with no limit, and while it is too
/// soon to tell.
std::optional<double> seconds_left(const StopLimits& limits, const Progress& progress, const NoiseForecast& forecast,
                                   glm::ivec2 pass_size);

}  // namespace tintype
