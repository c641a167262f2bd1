#include "viewer/inspection/noise_axes.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <iterator>

namespace tintype::viewer {
namespace {

constexpr float least_tick_gap = 0.17f;

void add_tick(std::vector<Tick>& ticks, const ColorScale& axis, double value, std::string label) {
    if (value < axis.low || value > axis.high) return;
    const float share = axis.share_of(static_cast<float>(value));
    if (ticks.empty() || share - ticks.back().share >= least_tick_gap) ticks.push_back({share, std::move(label)});
}

std::vector<Tick> time_ticks(const ColorScale& axis) {
    struct Mark {
        double seconds;
        const char* label;
    };
    constexpr auto marks = std::to_array<Mark>({{0.01, "10 ms"},
                                                {0.1, "0.1 s"},
                                                {1, "1 s"},
                                                {10, "10 s"},
                                                {60, "1 min"},
                                                {600, "10 min"},
                                                {3600, "1 h"},
                                                {36000, "10 h"},
                                                {604800, "1 week"}});
    std::vector<Tick> ticks;
    for (const Mark& mark : marks) add_tick(ticks, axis, mark.seconds, mark.label);
    return ticks;
}

std::vector<Tick> noise_ticks(const ColorScale& axis) {
    const bool is_wide = axis.high > 60 * axis.low;
    std::vector<Tick> ticks;
    for (int power = -4; power <= 4; ++power) {
        for (const double digit : {1, 3}) {
            const double value = digit * std::pow(10.0, power);
            if (digit == 1 || !is_wide) add_tick(ticks, axis, value, format_value(value) + "%");
        }
    }
    return ticks;
}

ColorScale axis_over(double low, double high) {
    return {.low = static_cast<float>(low), .high = static_cast<float>(high), .logarithmic = true};
}

}  // namespace

std::optional<NoiseAxes> noise_axes(const NoiseForecast& forecast, std::optional<double> target_percent) {
    NoiseAxes axes;
    std::ranges::copy_if(forecast.history(), std::back_inserter(axes.points),
                         [](const NoiseReading& reading) { return reading.seconds > 0 && reading.percent > 0; });
    if (axes.points.empty()) return std::nullopt;
    const NoiseReading first = axes.points.front(), last = axes.points.back();
    const auto [quietest, noisiest] = std::ranges::minmax(axes.points, {}, &NoiseReading::percent);

    const double target = target_percent > 0.0 ? *target_percent : quietest.percent;
    if (const auto left = target_percent ? forecast.seconds_left(target) : std::nullopt; left > 0.0 && *left < 1e12) {
        axes.arrival = {.seconds = last.seconds + *left, .percent = target};
    }
    const double most = 1.25 * std::max(noisiest.percent, target);
    axes.seconds = axis_over(first.seconds, std::max(1.3 * axes.arrival.value_or(last).seconds, 30 * first.seconds));
    axes.percent = axis_over(std::min(std::min(quietest.percent, target) / 1.4, most / 11), most);
    axes.time_ticks = time_ticks(axes.seconds);
    axes.noise_ticks = noise_ticks(axes.percent);
    return axes;
}

}  // namespace tintype::viewer
