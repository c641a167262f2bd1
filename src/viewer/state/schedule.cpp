#include "viewer/state/schedule.h"

#include <algorithm>
#include <glm/common.hpp>

#include "render/noise_forecast.h"

namespace tintype::viewer {
namespace {

constexpr double quick_pass_seconds = 1.0 / 30;
constexpr double fluid_pass_seconds = 1.0 / 120;  // leaves half of a 60 Hz frame for showing it
constexpr int coarsest_fluid_divisor = 3;
constexpr double patience_seconds = 0.3;  // after which a quick pass has proved not to be one
constexpr int coarsest_side = 48;

int coarsest_divisor(glm::ivec2 full_size) { return std::max(1, std::max(full_size.x, full_size.y) / coarsest_side); }

bool deserves_finishing(const Film& film, double now) {
    const bool can_be_coarser = film.divisor < coarsest_divisor(film.full_size);
    return film.quick && !film.has_picture() && (now - film.started < patience_seconds || !can_be_coarser);
}

}  // namespace

glm::ivec2 Film::size() const { return glm::max((full_size + divisor / 2) / divisor, 1); }

uint32_t Film::samples_taken() const { return std::max(progress.samples, progress.region_samples); }

double Film::samples_per_second() const {
    return progress.seconds > 0 ? static_cast<double>(progress.paths) / progress.seconds : 0;
}

Step next_step(const Film& film, const Demand& demand, double now) {
    if (demand.hidden && !demand.needs_full_pass) return Step::wait;
    const bool awaits_showing = film.has_picture() && !film.shown && !demand.hidden && !demand.needs_full_pass;
    if (film.view != demand.view) {
        if (deserves_finishing(film, now)) return Step::advance;
        return film.quick && awaits_showing ? Step::wait : Step::start_quick;
    }

    const bool paused = demand.paused && !demand.needs_full_pass;
    if (!film.has_picture()) return paused && !film.quick ? Step::wait : Step::advance;
    if (paused) return film.progress.catching_up ? Step::advance : Step::wait;
    if (film.is_preview() && now >= demand.changed + rest_seconds) {
        return awaits_showing ? Step::wait : Step::refine;
    }
    return reached(demand.limits, film) && !film.progress.catching_up ? Step::wait : Step::advance;
}

uint32_t sample_limit(const Film& film, const Demand& demand) {
    if (!film.has_picture()) return 1;  // a batch of its own, so that it is seen as early as can be
    const bool only_catching_up = film.progress.catching_up && (demand.paused || reached(demand.limits, film));
    return only_catching_up ? 0 : demand.limits.samples.value_or(max_samples_per_pixel);
}

bool reached(const StopLimits& limits, const Film& film) {
    const Progress& progress = film.progress;
    if (progress.samples == 0) return false;
    const bool noise_is_known = film.noise && progress.samples >= samples_to_trust_noise;
    return film.samples_taken() >= limits.samples.value_or(max_samples_per_pixel) ||
           (limits.seconds && progress.seconds >= *limits.seconds) ||
           (limits.noise_percent && noise_is_known && *film.noise <= *limits.noise_percent);
}

int quick_divisor(glm::ivec2 full_size, double paths_per_second, int previous) {
    const double full_seconds = static_cast<double>(full_size.x) * full_size.y / paths_per_second;
    const int coarsest = coarsest_divisor(full_size);
    const auto fits = [&](int divisor, double seconds) {
        return full_seconds / (divisor * divisor) <= (divisor < previous ? 0.7 * seconds : seconds);
    };
    const bool can_be_fluid = fits(coarsest_fluid_divisor, fluid_pass_seconds);
    for (int divisor = 1; divisor < coarsest; ++divisor) {
        if (fits(divisor, can_be_fluid ? fluid_pass_seconds : quick_pass_seconds)) return divisor;
    }
    return coarsest;
}

}  // namespace tintype::viewer
