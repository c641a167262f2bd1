#include "viewer/inspection/inspection_state.h"

#include <algorithm>
#include <cmath>

namespace tintype::viewer {
namespace {

constexpr int64_t most_filtered_pixels = 4096 * 2304;
constexpr uint32_t guide_samples = 16;  // enough to smooth the guides' edges, and then they cost nothing
constexpr uint32_t layer_samples = 256;

/// 1 up to `full` and 0 from `gone`, on a logarithmic scale that may run either way.
double fade(double value, double full, double gone) {
    return std::clamp(std::log(std::max(value, 1e-9) / gone) / std::log(full / gone), 0.0, 1.0);
}

}  // namespace

void show_view(InspectionState& state, View view) {
    state.view = view;
    state.compare = CompareMode::off;
}

void step_view(InspectionState& state, int steps) {
    const int count = views.size();
    show_view(state, static_cast<View>((static_cast<int>(state.view) + steps % count + count) % count));
}

void compare_by(InspectionState& state, CompareMode mode) {
    state.view = View::picture;
    state.compare = mode;
    state.flipped = false;
}

void flip(InspectionState& state) {
    const bool was_flipped = state.compare == CompareMode::flip && state.flipped;
    compare_by(state, CompareMode::flip);
    state.flipped = !was_flipped;
}

bool can_filter(glm::ivec2 resolution) { return int64_t{resolution.x} * resolution.y <= most_filtered_pixels; }

// Gathered before they are asked for, wherever memory allows, so that they are there at once.
FilmLayers layers_for(const InspectionState& state, glm::ivec2 resolution) {
    const FilmLayer layer = facts_of(state.view).layer;
    FilmLayers layers;
    layers.add(sum_of(layer));
    if (state.denoise) layers.sums.insert({FilmSum::surface, FilmSum::sight});
    layers.surface_samples = layers.has(FilmSum::surface) ? layer_samples : guide_samples;
    if (can_filter(resolution)) layers.sums.insert({FilmSum::surface, FilmSum::variance});
    return layers;
}

float filter_strength(uint32_t samples, std::optional<double> noise_percent) {
    return static_cast<float>(std::min(fade(samples, 16, 256), noise_percent ? fade(*noise_percent, 20, 4) : 1));
}

Revision revision_of(const FilmStatus& film) {
    const Progress& progress = film.progress;
    return {film.serial, progress.paths, std::max<double>(progress.mean_samples, progress.region_samples)};
}

bool is_outdated(const std::optional<Revision>& revision, const RenderStatus& status, double growth) {
    const FilmStatus& film = status.film;
    if (film.full_samples() == 0 || film.progress.catching_up) return false;
    if (status.activity == Activity::preparing || status.activity == Activity::failed) return false;
    if (!revision || revision->serial != film.serial) return true;
    const Revision now = revision_of(film);
    return status.activity == Activity::rendering ? now.samples >= growth * revision->samples
                                                  : now.paths != revision->paths;
}

}  // namespace tintype::viewer
