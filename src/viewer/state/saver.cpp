#include "viewer/state/saver.h"

namespace tintype::viewer {

SaveOrder Saver::order_for(SaveFormat format, const ViewerState& state, const Editor* editor) const {
    Recipe recipe = state.scene.recipe;
    recipe.look = state.look;
    recipe.layers = state.saving.layers;
    recipe.denoise = state.saving.denoise;
    recipe.target = {state.limits.samples, state.limits.seconds, state.limits.noise_percent};
    return {.recipe = std::move(recipe),
            .scene = editor != nullptr ? std::optional(editor->snapshot()) : std::nullopt,
            .format = format,
            .scene_name = state.scene.name,
            .folder = expand_home(state.saving.folder),
            .cuda_device = device_.cuda_index.value_or(-1)};
}

void Saver::save(std::future<Capture> film, SaveFormat format, const ViewerState& state, const Editor* editor) {
    saves_.emplace_back(
        [film = std::move(film), order = order_for(format, state, editor)]() mutable {
            return save_film(std::move(film), order);
        },
        wake_);
}

void Saver::start_export(const ViewerState& state, const Editor& editor) {
    if (export_) return;
    ExportOrder order{.save = order_for(state.saving.format, state, &editor),
                      .kind = state.saving.kind,
                      .settings = settings_to_save(state),
                      .turntable = {state.saving.frames, state.rig.pivot, state.rig.upward},
                      .device = device_};
    order.save.recipe.target = {.samples = state.saving.samples};
    order.save.recipe.seconds = 0;
    export_.emplace(std::move(order), wake_);
}

void Saver::cancel_export() {
    if (export_) export_->cancel();
}

std::vector<Outcome> Saver::take_outcomes() {
    std::vector<Outcome> outcomes;
    for (; !saves_.empty() && saves_.front().ready(); saves_.pop_front()) {
        SavedFilm saved = saves_.front().take();
        if (!saved.outcome.failed && saved.film.has_picture()) last_saved_ = saved.film;
        outcomes.push_back(std::move(saved.outcome));
    }
    if (export_ && export_->ready()) {
        outcomes.push_back(export_->take());
        export_.reset();
    }
    return outcomes;
}

double Saver::unsaved_seconds(const Film& film) const {
    if (film.full_samples() == 0) return 0;
    return film.progress.seconds - (film.serial == last_saved_.serial ? last_saved_.progress.seconds : 0);
}

}  // namespace tintype::viewer
