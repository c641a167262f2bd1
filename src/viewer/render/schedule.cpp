#include "viewer/render/schedule.h"

#include <algorithm>
#include <glm/common.hpp>

namespace tintype::viewer {
namespace {

constexpr double quick_pass_seconds = 1.0 / 30;
constexpr double fluid_pass_seconds = 1.0 / 120;  // leaves half of a 60 Hz frame for showing it
constexpr int coarsest_fluid_divisor = 3;
constexpr double patience_seconds = 0.3;  // after which a quick pass has proved not to be one
constexpr int coarsest_side = 48;

int coarsest_divisor(glm::ivec2 full_size) { return std::max(1, std::max(full_size.x, full_size.y) / coarsest_side); }

bool deserves_finishing(const FilmStatus& film, double now) {
    const bool can_be_coarser = film.divisor < coarsest_divisor(film.full_size);
    return film.quick && !film.has_picture() && (now - film.started < patience_seconds || !can_be_coarser);
}

}  // namespace

glm::ivec2 FilmStatus::size() const { return glm::max((full_size + divisor / 2) / divisor, 1); }

double FilmStatus::samples_per_second() const {
    return progress.seconds > 0 ? static_cast<double>(progress.paths) / progress.seconds : 0;
}

double rest_for(const FilmStatus& film) {
    const double full_pixels = static_cast<double>(film.full_size.x) * film.full_size.y;
    return film.samples_per_second() * rest_seconds > full_pixels ? quick_pass_seconds : rest_seconds;
}

Step next_step(const FilmStatus& film, const Demand& demand, double now) {
    if (demand.hidden && !demand.needs_full_pass) return Step::wait;
    const bool awaits_showing = film.has_picture() && !film.shown && !demand.hidden && !demand.needs_full_pass;
    if (film.view != demand.view) {
        if (deserves_finishing(film, now)) return Step::advance;
        return film.quick && awaits_showing ? Step::wait : Step::start_quick;
    }

    if (film.closed) return Step::wait;

    const bool paused = demand.paused && !demand.needs_full_pass;
    if (!film.has_picture()) return paused && !film.quick ? Step::wait : Step::advance;
    if (paused) return film.progress.catching_up ? Step::advance : Step::wait;
    if (film.is_preview() && now >= demand.changed + rest_for(film)) {
        return awaits_showing ? Step::wait : Step::refine;
    }
    return is_finished(demand.limits, film) ? Step::wait : Step::advance;
}

bool is_finished(const StopLimits& limits, const FilmStatus& film) {
    return film.closed || tintype::is_finished(limits, film.progress, film.noise);
}

int quick_divisor(glm::ivec2 full_size, double paths_per_second, int previous) {
    const double full_seconds = static_cast<double>(full_size.x) * full_size.y / paths_per_second;
    const int coarsest = coarsest_divisor(full_size);
    const auto fits = [&](int divisor, double seconds) {
        return full_seconds / (divisor * divisor) <= (divisor < previous ? 0.7 * seconds : seconds);
    };
    // A GPU's rate falls with the size of the pass, so the coarsest would seem too slow as soon as it had been chosen.
    const double slack = previous == coarsest_fluid_divisor ? 2 : 1;
    const bool can_be_fluid = fits(coarsest_fluid_divisor, slack * fluid_pass_seconds);
    for (int divisor = 1; divisor < coarsest; ++divisor) {
        if (can_be_fluid && divisor == coarsest_fluid_divisor) return divisor;
        if (fits(divisor, can_be_fluid ? fluid_pass_seconds : quick_pass_seconds)) return divisor;
    }
    return coarsest;
}

}  // namespace tintype::viewer
