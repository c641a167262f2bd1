#include <utility>

#include "viewer/state/session.h"
#include "viewer/state/wording.h"

namespace tintype::viewer {
namespace {

/// Never over the scene's own file of edits: the renders that were saved from that could not be resumed any more.
bool save_edits_under_new_name(Session& session) {
    const ViewerState& state = session.state;
    try {
        const NewName name(expand_home(state.saving.folder), state.scene.name, ".toml");
        session.editor()->save(name.with(".toml"),
                               {settings_to_save(state), state.look, state.limits, state.bookmarks});
        print_outcome({list_saved({name.with(".toml")})});
        return true;
    } catch (const std::exception& error) {
        session.report_error(message_of(error));
        return false;
    }
}

}  // namespace

void Session::save() { save(SaveFormat::exr_and_png); }

void Session::save(SaveFormat format) {
    if (!first_scene_failure_.empty()) return report_error("there is no picture to save");
    saver_.save(render().capture(), format, state, editor());
}

void Session::save_as_chosen() {
    if (saves_the_window(state)) return save(state.saving.format);
    if (!editor_) return report_error("there is no scene to render yet");
    saver_.start_export(state, *editor_);
}

bool Session::finish_saves() {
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

Unsaved Session::unsaved() const {
    const double seconds = saving() ? 0 : saver_.unsaved_seconds(status_.film);
    return {.render_seconds = seconds > options_.seconds_worth_saving ? std::optional(seconds) : std::nullopt,
            .edits = editor_ && editor_->has_unsaved_edits(),
            .sequence = exporting() && departure_ && !departure_->to};
}

void Session::quit() {
    if (state.overlay == Overlay::unsaved && departure_ && !departure_->to) return leave_without_saving();
    ask_to_leave(std::nullopt);
}

void Session::ask_to_leave(std::optional<std::filesystem::path> to) {
    departure_ = {std::move(to)};
    if (!unsaved().any()) return leave_without_saving();
    state.overlay = Overlay::unsaved;
}

void Session::save_and_leave() {
    if (!departure_) return;
    state.overlay = Overlay::none;
    const Unsaved at_stake = unsaved();
    if (at_stake.edits && !save_edits_under_new_name(*this)) return;
    if (at_stake.render_seconds) save();
    departure_->after_saves = true;
}

void Session::leave_without_saving() {
    const std::optional<Departure> departure = std::exchange(departure_, std::nullopt);
    if (!departure) return;
    state.overlay = Overlay::none;
    if (!departure->to) {
        state.quit = true;
        return;
    }
    next_file_ = departure->to;
    if (load_ && load_->purpose() != LoadPurpose::first) load_->cancel();
}

void Session::rescue() {
    const Unsaved at_stake = unsaved();
    if (at_stake.edits) save_edits_under_new_name(*this);
    state.saving.denoise = false;  // which could take longer than whoever sent the signal will wait
    if (at_stake.render_seconds) save();
}

}  // namespace tintype::viewer
