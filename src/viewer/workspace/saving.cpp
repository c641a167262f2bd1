#include <algorithm>
#include <utility>

#include "viewer/workspace/wording.h"
#include "viewer/workspace/workspace.h"

namespace tintype::viewer {
namespace {

/// Never over the scene's own file of edits: the renders that were saved from that could not be resumed any more.
bool save_edits_under_new_name(Workspace& workspace) {
    const ViewerState& state = workspace.state;
    try {
        const NewName name(expand_home(state.saving.folder), state.scene.name, ".toml");
        workspace.editor()->save(name.with(".toml"), {all_settings_to_save(state), state.bookmarks});
        print_outcome({list_saved({name.with(".toml")})});
        return true;
    } catch (const std::exception& error) {
        workspace.report_error(message_of(error));
        return false;
    }
}

}  // namespace

void Workspace::save() { save(SaveFormat::exr_and_png); }

void Workspace::save(SaveFormat format) {
    if (!first_scene_failure_.empty() || awaits_first_scene_) return report_error("there is no picture to save");
    submit();
    refresh_status();
    const FilmStatus* film = live_film();
    saver_.save(render_.capture(), film != nullptr ? film->render_id : 0, format, state, editor());
}

void Workspace::save_kept(uint64_t id) {
    if (const KeptRender* render = kept_.find(id)) saver_.save(*render, SaveFormat::exr_and_png, state);
}

void Workspace::save_as_chosen() {
    if (saves_the_window(state)) return save(state.saving.format);
    if (!editor_) return report_error("there is no scene to render yet");
    saver_.start_export(state, *editor_);
}

bool Workspace::finish_saves() {
    const std::vector<Outcome> outcomes = saver_.take_outcomes();
    bool failed = false;
    for (const Outcome& outcome : outcomes) {
        if (!failed) show(outcome);
        failed |= outcome.failed;
    }
    if (departure_ && departure_->after_saves) {
        if (failed) departure_.reset();
        if (!failed && !saving()) leave_without_saving();
    }
    return !outcomes.empty();
}

Unsaved Workspace::unsaved() const {
    return unsaved(state.overlay == Overlay::unsaved && departure_ ? *departure_ : Departure{});
}

Unsaved Workspace::unsaved(const Departure& departure) const {
    const FilmStatus* film = live_film();
    Unsaved at_stake{.edits = editor_ && editor_->has_unsaved_edits(), .sequence = departure.quits() && exporting()};
    if (departure.to_kept) {
        const KeptRender* wanted = kept_.find(*departure.to_kept);
        const auto has_these_edits = [&](const KeptRender& render) {
            return render.editor == editor_ && render.view.edits == editor_->edits();
        };
        // They stay in the history of the same scene, and with any render of them that is kept.
        at_stake.edits = at_stake.edits && wanted != nullptr && wanted->editor != editor_ && !is_long(film) &&
                         wanted->view.edits != editor_->edits() && std::ranges::none_of(kept(), has_these_edits);
        return at_stake;
    }
    if (film != nullptr) at_stake.render_seconds = unsaved_seconds(*film);
    for (const KeptRender& render : kept()) {
        if (departure.quits() && unsaved_seconds(render.film)) at_stake.kept_renders.push_back(render.id());
    }
    return at_stake;
}

void Workspace::quit() {
    if (state.overlay == Overlay::unsaved && departure_ && departure_->quits()) return leave_without_saving();
    ask_to_leave({});
}

void Workspace::ask_to_leave(Departure departure) {
    submit();
    refresh_status();
    departure_ = std::move(departure);
    if (!unsaved(*departure_).any()) return leave_without_saving();
    state.overlay = Overlay::unsaved;
}

void Workspace::save_renders(const Unsaved& at_stake) {
    if (at_stake.render_seconds) save();
    for (const uint64_t id : at_stake.kept_renders) save_kept(id);
}

void Workspace::save_and_leave() {
    if (!departure_) return;
    submit();
    refresh_status();
    state.overlay = Overlay::none;
    const Unsaved at_stake = unsaved(*departure_);
    if (at_stake.edits && !save_edits_under_new_name(*this)) return;
    save_renders(at_stake);
    departure_->after_saves = true;
}

void Workspace::leave_without_saving() {
    const std::optional<Departure> departure = std::exchange(departure_, std::nullopt);
    if (!departure) return;
    state.overlay = Overlay::none;
    if (departure->quits()) {
        state.quit = true;
        return;
    }
    next_file_ = departure->to_file;
    next_kept_ = departure->to_kept;
    // A kept render may be of the scene on show, which must not miss a change to its files.
    const bool is_needed =
        load_ && (load_->purpose() == LoadPurpose::first || (next_kept_ && load_->purpose() == LoadPurpose::reload));
    if (load_ && !is_needed) load_->cancel();
}

void Workspace::rescue() {
    submit();
    refresh_status();
    const Unsaved at_stake = unsaved({});
    if (at_stake.edits) save_edits_under_new_name(*this);
    state.saving.denoise = false;  // which could take longer than whoever sent the signal will wait
    save_renders(at_stake);
}

bool Workspace::wait_for_saves() {
    saver_.wait_for_renders();
    refresh_status();
    return std::ranges::none_of(saver_.take_outcomes(), &Outcome::failed);
}

}  // namespace tintype::viewer
