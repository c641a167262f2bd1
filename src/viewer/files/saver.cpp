#include "viewer/files/saver.h"

#include <algorithm>

namespace tintype::viewer {

SaveOrder Saver::order_for(SaveFormat format, const ViewerState& state, const SceneFacts& scene, const Look& look,
                           std::optional<EditedScene> edited) const {
    Recipe recipe = scene.recipe;
    recipe.look = look;
    recipe.layers = state.saving.layers;
    recipe.denoise = state.saving.denoise;
    recipe.target = state.limits;
    recipe.shard.reset();
    return {.recipe = std::move(recipe),
            .scene = std::move(edited),
            .closed = scene.closed,
            .format = format,
            .scene_name = scene.name,
            .folder = expand_home(state.saving.folder),
            .cuda_device = device_.cuda_index.value_or(-1)};
}

void Saver::start(std::shared_future<Capture> film, uint64_t render_id, SaveOrder order) {
    if (!has_exr(order.format)) render_id = 0;
    auto write = [film = std::move(film), order = std::move(order)] { return save_film(film, order); };
    saves_.push_back({render_id, {std::move(write), wake_}});
}

void Saver::save(std::future<Capture> film, uint64_t render_id, SaveFormat format, const ViewerState& state,
                 const Editor* editor) {
    const auto edited = editor != nullptr ? std::optional(editor->snapshot()) : std::nullopt;
    start(std::move(film), render_id, order_for(format, state, state.scene, state.look, edited));
}

void Saver::save(const KeptRender& render, SaveFormat format, const ViewerState& state) {
    SaveOrder order =
        order_for(format, state, render.scene, render.view.look, render.editor->snapshot(render.view.edits));
    order.recipe.denoise &=
        render.film.layers.has(FilmSum::surface);  // it cannot gather the denoiser's guides any more
    start(render.capture, render.id(), std::move(order));
}

void Saver::start_export(const ViewerState& state, const Editor& editor) {
    if (export_) return;
    ExportOrder order{
        .save = order_for(state.saving.format, state, state.scene, state.look, editor.snapshot()),
        .kind = state.saving.kind,
        .settings = settings_to_save(state),
        .turntable = {state.saving.frames, state.saving.spins_subject ? state.scene.subject.center() : state.rig.pivot,
                      state.rig.upward},
        .output = state.saving.kind == SaveKind::turntable ? state.saving.turntable_output : TurntableOutput::frames,
        .spins_subject = state.saving.spins_subject,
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
    for (; !saves_.empty() && saves_.front().writing.ready(); saves_.pop_front()) {
        SavedFilm saved = saves_.front().writing.take();
        if (!saved.outcome.failed && saved.film.has_picture()) {
            saved_seconds_[saved.film.render_id] = saved.film.progress.seconds;
        }
        outcomes.push_back(std::move(saved.outcome));
    }
    if (export_ && export_->ready()) {
        outcomes.push_back(export_->take());
        export_.reset();
    }
    return outcomes;
}

void Saver::wait_for_renders() const {
    const auto last =
        std::find_if(saves_.rbegin(), saves_.rend(), [](const Save& save) { return save.render_id != 0; });
    std::for_each(last, saves_.rend(), [](const Save& save) { save.writing.wait(); });  // outcomes are taken in order
}

bool Saver::saving(uint64_t render_id) const { return std::ranges::count(saves_, render_id, &Save::render_id) > 0; }

std::optional<double> Saver::saved_seconds(uint64_t render_id) const {
    const auto found = saved_seconds_.find(render_id);
    return found != saved_seconds_.end() ? std::optional(found->second) : std::nullopt;
}

}  // namespace tintype::viewer
