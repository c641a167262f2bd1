#include "session/noise_forecast.h"

#include <algorithm>
#include <cmath>

#include "scene/settings.h"

namespace tintype {
namespace {

/// The latest reading with at most `share` of the last one's samples, or else the first.
const NoiseReading& reading_at(const std::vector<NoiseReading>& history, double share) {
    const auto after = std::ranges::upper_bound(history, share * history.back().samples, {}, &NoiseReading::samples);
    return after == history.begin() ? *after : *(after - 1);
}

/// The p for which the noise goes as samples^-p. Independent samples give a half, stratified ones up to three
/// quarters, and it seems less while fireflies are still rare enough for the estimate to leave them out. Blur gives a
/// third where light varies smoothly, and less at an edge.
double rate_of_fall(const std::vector<NoiseReading>& history) {
    const NoiseReading &from = reading_at(history, 0.25), &to = history.back();
    if (to.samples < 2 * from.samples || !(from.percent > 0)) return to.is_blur ? 1.0 / 3 : 0.5;
    const double rate = std::log(from.percent / to.percent) / std::log(to.samples / from.samples);
    return to.is_blur ? std::clamp(rate, 0.1, 1.0 / 3) : std::clamp(rate, 0.4, 0.75);
}

}  // namespace

void NoiseForecast::add(const NoiseReading& reading) {
    if (!(reading.samples > (history_.empty() ? 0 : history_.back().samples))) return;
    const size_t size = history_.size();
    if (size >= 2 && history_[size - 1].samples < 1.02 * history_[size - 2].samples) history_.pop_back();
    history_.push_back(reading);
}

std::optional<double> NoiseForecast::samples_for(double percent) const {
    if (history_.empty() || !(percent > 0)) return std::nullopt;
    const NoiseReading& last = history_.back();
    if (!(last.percent > 0)) return 0;
    const double needed = last.samples * std::pow(last.percent / percent, 1 / rate_of_fall(history_));
    return std::min<double>(needed, max_samples_per_pixel);  // where any render ends
}

std::optional<double> NoiseForecast::seconds_left(double percent) const {
    const std::optional<double> needed = samples_for(percent);
    if (!needed) return std::nullopt;
    const NoiseReading &from = reading_at(history_, 0.5), &to = history_.back();
    if (to.percent <= percent) return 0;
    if (history_.size() < 2) return std::nullopt;
    return (*needed - to.samples) * (to.seconds - from.seconds) / (to.samples - from.samples);
}

}  // namespace tintype
