#include "session/stopping.h"

#include <algorithm>
#include <cmath>

namespace tintype {
namespace {

/// The noise of an image that lacks some light does not say that it is finished, so any other limit decides instead.
bool heeds_noise(const StopLimits& limits, const Progress& progress) {
    const bool has_another = limits.seconds || limits.samples.value_or(max_samples_per_pixel) < max_samples_per_pixel;
    return limits.noise_percent && !(progress.misses_light && has_another);
}

}  // namespace

uint32_t sample_limit(const StopLimits& limits, const Progress& progress, std::optional<Noise> noise) {
    const uint32_t limit = limits.samples.value_or(max_samples_per_pixel);
    const bool out_of_time = limits.seconds && progress.seconds >= *limits.seconds;
    const bool clean = heeds_noise(limits, progress) && noise && noise->greater_percent() <= limits.noise_percent &&
                       progress.samples >= samples_to_trust_noise;
    if (!out_of_time && !clean) return limit;
    return std::min(limit, std::max(progress.samples + (progress.mid_pass ? 1 : 0), 1U));
}

std::optional<double> seconds_left(const StopLimits& limits, const Progress& progress, const NoiseForecast& forecast,
                                   glm::ivec2 pass_size) {
    if (progress.paths == 0) return std::nullopt;
    const double pass_seconds = progress.seconds * pass_size.x * pass_size.y / static_cast<double>(progress.paths);
    const double passes = progress.samples_taken() + (progress.mid_pass ? std::fmod(progress.mean_samples, 1) : 0);

    std::optional<double> left;
    const auto consider = [&](std::optional<double> seconds) {
        if (seconds) left = std::min(*seconds, left.value_or(*seconds));
    };
    if (limits.samples) consider((*limits.samples - passes) * pass_seconds);
    if (limits.seconds) consider(*limits.seconds - progress.seconds);
    if (heeds_noise(limits, progress)) consider(forecast.seconds_left(*limits.noise_percent));
    // However short the time, the first pass is finished.
    return left ? std::optional(std::max({*left, (1 - passes) * pass_seconds, 0.0})) : std::nullopt;
}

}  // namespace tintype
