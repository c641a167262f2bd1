#include "viewer/state/readouts.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "core/text.h"

namespace tintype::viewer {

std::string with_commas(uint64_t count) {
    return count < 1000 ? std::to_string(count) : fmt::format("{},{:03}", with_commas(count / 1000), count % 1000);
}

std::string with_prefix(double value) {
    constexpr std::array prefixes{"", " k", " M", " G", " T"};
    size_t power = 0;
    for (; value >= 999.5 && power + 1 < prefixes.size(); ++power) value /= 1000;
    const int decimals = power == 0 || value >= 99.95 ? 0 : value >= 9.995 ? 1 : 2;
    return fmt::format("{:.{}f}{}", value, decimals, prefixes[power]);
}

std::string as_duration(double seconds) {
    if (seconds < 60) return fmt::format("{:.1f} s", seconds);
    const auto whole = static_cast<uint64_t>(seconds);
    if (whole < 3600) return fmt::format("{}:{:02}", whole / 60, whole % 60);
    return fmt::format("{}:{:02}:{:02}", whole / 3600, whole / 60 % 60, whole % 60);
}

std::string window_title(const ViewerState& state, const RenderStatus& status, const Film& shown) {
    std::string progress = shown.full_samples() > 0 ? fmt::format("{} spp", shown.full_samples()) : "preview";
    switch (status.activity) {
        case Activity::preparing: progress = "preparing"; break;
        case Activity::failed: progress = "failed"; break;
        case Activity::paused: progress += " (paused)"; break;
        case Activity::finished: progress += " (finished)"; break;
        case Activity::rendering: break;
    }
    const std::string size = shown.serial > 0 ? fmt::format("{}x{} - ", shown.full_size.x, shown.full_size.y) : "";
    return fmt::format("{} - {}{} - Tintype", printable(state.scene.name), size, progress);
}

std::optional<double> completion(const StopLimits& limits, const Film& film) {
    if (!limits.samples && !limits.seconds) return std::nullopt;
    if (film.is_preview()) return 0;
    const double by_samples = limits.samples ? static_cast<double>(film.progress.samples) / *limits.samples : 0;
    const double by_time = limits.seconds ? film.progress.seconds / *limits.seconds : 0;
    return std::min(std::max(by_samples, by_time), 1.0);
}

}  // namespace tintype::viewer
