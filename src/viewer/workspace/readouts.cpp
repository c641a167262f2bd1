#include "viewer/workspace/readouts.h"

#include <fmt/core.h>

#include "core/text.h"

namespace tintype::viewer {

std::string window_title(const ViewerState& state, const RenderStatus& status, const FilmStatus& shown) {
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

std::string format_noise(double percent) {
    return fmt::format("{:.{}f}%", percent, percent >= 20 ? 0 : percent >= 1 ? 1 : 2);
}

std::string progress_summary(const FilmStatus& film) {
    const char* caveat = film.progress.misses_light ? ", caustics missing" : "";
    const std::string noise = film.noise ? fmt::format("{} {}{}  \u00b7  ", format_noise(film.noise->greater_percent()),
                                                       film.noise->greater_name(), caveat)
                                         : "";
    const uint64_t rejected = film.progress.rejected_samples;
    const std::string dropped = rejected > 0 ? "  \u00b7  " + format_count(rejected) + " not finite, dropped" : "";
    return fmt::format("{} spp  \u00b7  {}{}{}", format_count(film.full_samples()), noise,
                       format_duration(film.progress.seconds), dropped);
}

std::optional<Estimate> estimate_for(const StopLimits& limits, const FilmStatus& film, const NoiseForecast& forecast) {
    const Progress& progress = film.progress;
    if (film.full_samples() == 0) return std::nullopt;
    const glm::ivec2 pass = film.region ? film.region->high - film.region->low : film.size();
    const std::optional<double> left = seconds_left(limits, progress, forecast, pass);
    if (!left) return std::nullopt;
    return Estimate{*left, *left > 0 ? progress.seconds / (progress.seconds + *left) : 1};
}

std::vector<Badge> badges_of(const ViewerState& state) {
    const RenderSettings& settings = state.scene.settings;
    std::vector<Badge> badges;
    if (settings.max_bounces) {
        badges.push_back({counted(*settings.max_bounces, "bounce"),
                          "Longer paths are cut off, which darkens the image. See Settings in the Render tab"});
    }
    if (settings.adaptive) badges.push_back({"Adaptive", "Noisy pixels take more samples, which is slightly biased"});
    if (settings.caustics == CausticsMode::off) {
        badges.push_back(
            {"No photons", "Caustics of small lights are noisy or missing. See Settings in the Render tab"});
    }
    return badges;
}

}  // namespace tintype::viewer
