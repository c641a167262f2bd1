#include "render/relighter.h"

#include <algorithm>

#include "kernel/stages/array_stages.h"

namespace tintype {

using namespace kernel;

void Relighter::start(const Film& film, const RenderSettings& settings, bool is_resumed) {
    has_ratios_ = settings.floor == FloorKind::shadow || backing_of(settings).has_loose_light;
    const uint32_t groups = film.layers().light_groups();
    if (!has_ratios_ || is_resumed || groups == 0) return sums_.release();
    sums_.resize(film.pixel_count() * StagedLight::shadow_of(groups));
}

uint32_t Relighter::planes_for(const Film& film) const {
    const uint32_t planes = StagedLight::shadow_of(film.layers().light_groups());
    return sums_.size() == film.pixel_count() * planes ? planes : 0;
}

void Relighter::add(const Film& film, const BatchSamples& samples) {
    if (samples.planes.staged == nullptr) return sums_.release();
    device_.launch(AccumulateStagedLight{sums_.data(), planes_for(film), samples}, samples.batch.pixel_count);
}

/// Without the sums, ratios stay as they are only if all lights change alike.
bool Relighter::can_relight(const Film& film, std::span<const glm::vec3> gains) const {
    const float first = gains.front().x;
    const auto is_alike = [&](glm::vec3 gain) { return glm::distance(gain, glm::vec3(first)) < 1e-5f * first; };
    return film.has_whole_light_groups() && film.layers().light_groups() == gains.size() &&
           !film.layers().has(FilmSum::passes) &&
           (!has_ratios_ || planes_for(film) > 0 || std::ranges::all_of(gains, is_alike));
}

void Relighter::relight(Film& film, std::span<const glm::vec3> gains, const Backdrop& before, const Backdrop& after,
                        uint32_t backdrop_group) {
    Relight stage{.film = film.view(),
                  .groups = static_cast<uint32_t>(gains.size()),
                  .stage = {sums_.data(), after.is_alpha(), backdrop_group, before.open_light, after.open_light}};
    std::ranges::copy(gains, stage.gains);
    device_.launch(stage, film.pixel_count());
}

}  // namespace tintype
