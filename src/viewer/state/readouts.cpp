#include "viewer/state/readouts.h"

#include <fmt/core.h>

#include <algorithm>

#include "core/text.h"

namespace tintype::viewer {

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
