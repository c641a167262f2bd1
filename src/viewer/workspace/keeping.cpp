#include <utility>

#include "core/platform/memory.h"
#include "viewer/workspace/workspace.h"

namespace tintype::viewer {

const FilmStatus* Workspace::live_film() const {
    const FilmStatus& film = status_.film;
    return status_.current && film.full_samples() > 0 && kept_.find(film.render_id) == nullptr ? &film : nullptr;
}

bool Workspace::is_long(const FilmStatus* film) const {
    return film != nullptr && total_seconds(*film, state.scene) > options_.seconds_worth_saving;
}

std::optional<double> Workspace::unsaved_seconds(const FilmStatus& film) const {
    if (saver_.saving(film.render_id)) return std::nullopt;
    // A render goes on while it is saved, so the little that follows a save is not worth a question.
    const std::optional<double> saved = saver_.saved_seconds(film.render_id);
    const double seconds = film.progress.seconds - saved.value_or(0);
    return seconds > (film.kept && !saved ? 0 : options_.seconds_worth_saving) ? std::optional(seconds) : std::nullopt;
}

/// For just before the render thread is told to restart, while `submitted_` and the scene are still the film's.
std::optional<KeptRender> Workspace::take_long_render(bool for_relighting) {
    refresh_status();
    returning_.reset();
    const FilmStatus* film = live_film();
    status_.current = false;
    if (!is_long(film)) return std::nullopt;
    // It was kept when it was first relit, and a drag of the slider should not keep it again at every step.
    const bool was_just_relit =
        film->relit_after > 0 && film->progress.seconds - film->relit_after <= options_.seconds_worth_saving;
    if (for_relighting && was_just_relit) return std::nullopt;
    KeptRender render{*film, render_.capture_now(), forecast_, submitted_, state.scene, editor_};
    render.film.kept = true;
    return render;
}

void Workspace::keep(std::optional<KeptRender> render) {
    if (!render) return;
    tell("Kept the render of " + kept_summary(*render) + ". K brings it back");
    kept_.add_first(std::move(*render));
}

bool Workspace::update_kept() {
    if (const std::optional<std::string> failure = kept_.take_failure()) {
        report_error("the render could not be kept: " + *failure);
        return true;
    }
    return !next_kept_ && !returning_ && !load_ && make_room_for_kept();
}

/// One that has to go is saved first, and stays if that fails. Returns whether one went.
bool Workspace::make_room_for_kept() {
    static const uint64_t room = memory_limit_bytes() / 4;
    KeptRender* render = kept_.surplus(room, editor());
    if (render == nullptr || saver_.saving(render->id())) return false;
    if (unsaved_seconds(render->film)) {
        if (!std::exchange(render->crowded_out, true)) saver_.save(*render, SaveFormat::exr, state);
        return false;
    }
    kept_.remove(render->id());
    return true;
}

/// A long render is kept until it has arrived, in case the user moves on or quits meanwhile.
void Workspace::hand_over(std::unique_ptr<Renderer> renderer, std::optional<KeptRender> render) {
    render_.restore(std::move(renderer), editor_->take_update(), submitted_.settings,
                    render ? render->capture : render_.capture_now().share(), true);
    if (!render) return;
    returning_ = render->id();
    kept_.add_first(std::move(*render));
}

void Workspace::settle_return() {
    const KeptRender* render = returning_ ? kept_.find(*returning_) : nullptr;
    if (render == nullptr || (status_.activity == Activity::failed && !status_.current)) return returning_.reset();
    if (!status_.current || status_.film.render_id != render->id() || status_.film.view == render->film.view) return;
    forecast_ = render->forecast;
    kept_.remove(*std::exchange(returning_, std::nullopt));
}

void Workspace::bring_back_first() {
    submit();
    if (kept().empty()) return tell("No render is kept. One of over a minute is, when it starts again");
    bring_back(kept().front().id());
}

void Workspace::bring_back(uint64_t id) {
    refresh_status();
    const bool is_on_its_way = returning_ == id || (load_ && !load_->cancelled() &&
                                                    load_->purpose() == LoadPurpose::bring_back && wanted_kept_ == id);
    if (!is_on_its_way) ask_to_leave({.to_kept = id});
}

void Workspace::start_bringing_back() {
    const KeptRender* render = kept_.find(*next_kept_);
    if (render != nullptr && !is_ready(render->capture)) return;
    wanted_kept_ = std::exchange(next_kept_, std::nullopt);
    if (render == nullptr) return;
    if (render->editor == editor_) {
        submit();
        return restore(nullptr);
    }
    load_.emplace(render->scene, render->editor->snapshot(render->view.edits), options_.device, wake_);
}

/// `renderer` is null if the render is of the scene on show.
void Workspace::restore(std::unique_ptr<Renderer> renderer) {
    if (std::optional<KeptRender> left = take_long_render()) kept_.add_last(std::move(*left));
    const KeptRender* render = kept_.find(*wanted_kept_);
    if (render == nullptr) return;

    std::string news = "Brought back the render of " + kept_summary(*render);
    if (renderer) {
        editor_ = render->editor;
        show_scene(state, render->scene);
        remembered_.recall(state, std::nullopt);
        // Taking the change keeps it from causing a reload, which would restart the render again.
        if (editor_->wants_reload() || render->files_changed)
            news += ", with its scene as it was. Ctrl+R reads the files again";
    }
    show_view(state, render->view);
    editor_->restore(render->view.edits);
    submitted_ = choices_of(state, editor());
    returning_ = render->id();
    auto change = renderer ? editor_->take_new_renderer() : editor_->take_update();
    render_.restore(std::move(renderer), std::move(change), submitted_.settings, render->capture);
    tell(news);
    submit();
}

}  // namespace tintype::viewer
