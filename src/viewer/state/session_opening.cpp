#include <utility>

#include "core/error.h"
#include "viewer/state/session.h"
#include "viewer/state/wording.h"

namespace tintype::viewer {

void Session::open(const std::filesystem::path& file) {
    if (state.overlay != Overlay::unsaved) state.overlay = Overlay::none;
    state.notice.reset();
    if (is_plain_image(file)) {
        next_environment_ = file;  // for the scene that is loading, if one is: the two may be dropped together
    } else {
        ask_to_leave(file);
    }
}

void Session::ask_to_open() {
    memory_.refresh_recent();
    ask_for_file(state, "Open a scene, a saved render or an environment",
                 [this](const std::filesystem::path& file) { open(file); });
    state.question.offers_recent = true;
}

void Session::reload() { reload_asked_for_ = true; }

void Session::start_next_load() {
    if (next_file_) {
        opening_ = std::exchange(next_file_, std::nullopt);
        const auto read = [file = *opening_, load = options_.load](const ReadLog&) {
            if (!load) throw Error({.where = file.string(), .cause = "this viewer cannot open other scenes"});
            return std::optional(load(file));
        };
        load_.emplace(LoadPurpose::open, opening_->filename().string(), read, options_.device, wake_);
        return;
    }
    if (!editor_) return;
    if (const auto file = std::exchange(next_environment_, std::nullopt)) {
        editor_->set_environment(std::filesystem::absolute(*file).string());
    }
    const bool asked_for = std::exchange(reload_asked_for_, false);
    if (!asked_for && !(state.live_reload && editor_->wants_reload())) return;
    // Files that were only touched, or broken and put back, should not cost the samples.
    load_.emplace(LoadPurpose::reload, state.scene.name, rereader_of(state.scene, !asked_for), options_.device, wake_);
}

bool Session::finish_loading() {
    if (!load_ || !load_->ready()) return false;
    const LoadPurpose purpose = load_->purpose();
    try {
        std::optional<LoadedScene> loaded = load_->cancelled() ? std::nullopt : load_->take();
        if (loaded) adopt(std::move(*loaded), purpose);
        if (!load_->cancelled()) state.reload_failure.clear();
    } catch (const std::exception& error) {
        fail_loading(error, purpose);
    }
    load_.reset();
    return true;
}

void Session::adopt(LoadedScene loaded, LoadPurpose purpose) {
    if (purpose == LoadPurpose::reload) {
        loaded.editor->take_over(*editor_);
        show_reloaded(state, std::move(loaded.facts));
    } else if (purpose == LoadPurpose::open) {
        show_scene(state, std::move(loaded.facts));
        memory_.recall(state, opening_);
    }
    editor_ = std::move(loaded.editor);
    first_scene_failure_.clear();
    follow_image_area(state);
    const RenderSettings settings = request_of(state).settings;
    if (loaded.resumed && !same_picture(loaded.resumed->settings, settings))
        loaded.resumed.reset();  // moved on already
    render_.adopt(std::move(loaded.renderer), settings, std::move(loaded.resumed));
    submit();
}

void Session::fail_loading(const std::exception& error, LoadPurpose purpose) {
    const std::string message = message_of(error);
    switch (purpose) {
        case LoadPurpose::first: first_scene_failure_ = message; return render_.abandon_captures();
        case LoadPurpose::open: return report_error(message);
        case LoadPurpose::reload:
            editor_->reload_failed(error);
            if (std::exchange(state.reload_failure, message) != message) print_outcome({message, true});
            return;
    }
}

}  // namespace tintype::viewer
