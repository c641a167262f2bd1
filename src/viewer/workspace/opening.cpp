#include <utility>

#include "core/error.h"
#include "render/choose_tracer.h"
#include "viewer/workspace/wording.h"
#include "viewer/workspace/workspace.h"

namespace tintype::viewer {

void Workspace::open(const fs::path& file) {
    if (state.overlay != Overlay::unsaved) state.overlay = Overlay::none;
    state.notice.reset();
    if (is_plain_image(file)) {
        next_environment_ = file;  // for the scene that is loading, if one is: the two may be dropped together
    } else {
        ask_to_leave({.to_file = file});
    }
}

void Workspace::ask_to_open() {
    remembered_.refresh_recent();
    ask_for_file(state, "Open a scene, a saved render or an environment", FileKinds::openable,
                 [this](const fs::path& file) { open(file); });
    state.question.offers_recent = true;
}

void Workspace::reload() { reload_asked_for_ = true; }

void Workspace::reimport(ImportOptions options) {
    std::optional<double>& height = state.scene.settings.floor_height;
    if (options.frame_time != import_options().frame_time && !height && state.scene.settings.floor != FloorKind::absent)
        height = state.scene.footing.height;  // or the floor would jump with the subject
    options.is_complete = true;
    wanted_import_ = std::move(options);
}

void Workspace::start_next_load() {
    if (next_file_) {
        opening_ = std::exchange(next_file_, std::nullopt);
        const auto read = [file = *opening_, load = options_.load](const ReadLog&) {
            if (!load) throw Error({.where = file.string(), .cause = "this viewer cannot open other scenes"});
            return std::optional(load(file));
        };
        load_.emplace(LoadPurpose::open, opening_->filename().string(), read, options_.device, wake_);
        return;
    }
    if (next_kept_) return start_bringing_back();
    if (!editor_) return;
    if (const auto file = std::exchange(next_environment_, std::nullopt)) {
        editor_->set_environment(fs::absolute(*file).string());
    }
    const bool asked_for = std::exchange(reload_asked_for_, false) || wanted_import_ || editor_->awaits_additions();
    if (!asked_for && !(state.live_reload && editor_->wants_reload())) return;
    SceneFacts wanted = state.scene;
    importing_ = wanted_import_;
    if (importing_) wanted.recipe.source.import = *importing_;
    // Files that were only touched, or broken and put back, should not cost the samples.
    load_.emplace(LoadPurpose::reload, state.scene.name, rereader_of(wanted, !asked_for, editor_->own_additions()),
                  options_.device, wake_, editor_->comparison());
}

bool Workspace::finish_loading() {
    if (!load_ || !load_->ready()) return false;
    const LoadPurpose purpose = load_->purpose();
    try {
        std::optional<LoadedScene> loaded = load_->cancelled() ? std::nullopt : load_->take();
        if (loaded) adopt(std::move(*loaded), purpose);
        if (!load_->cancelled()) state.reload_failure.clear();
    } catch (const std::exception& error) {
        fail_loading(error, purpose);
    }
    if (wanted_import_ == std::exchange(importing_, std::nullopt) || purpose != LoadPurpose::reload)
        wanted_import_.reset();
    load_.reset();
    return true;
}

void Workspace::adopt(LoadedScene loaded, LoadPurpose purpose) {
    submit();
    device_ = loaded.renderer->device();
    warn_of_other_tracer(options_.device, device_, [&](const std::string& line) { device_warning_ = line; });
    if (purpose == LoadPurpose::reload) return adopt_reloaded(std::move(loaded));
    if (purpose == LoadPurpose::bring_back) return restore(std::move(loaded.renderer));
    if (std::exchange(awaits_first_scene_, false) || purpose == LoadPurpose::open) {
        keep(take_long_render());
        show_scene(state, std::move(loaded.facts));
        const std::optional<fs::path> first = state.scene.resumed ? std::nullopt : state.scene.recipe.source.file;
        remembered_.recall(state, purpose == LoadPurpose::open ? opening_ : first);
    }
    editor_ = std::move(loaded.editor);
    first_scene_failure_.clear();
    follow_image_area(state);
    submitted_ = choices_of(state, editor());
    if (loaded.resumed && !same_picture(loaded.resumed->settings, submitted_.settings))
        loaded.resumed.reset();  // moved on already
    const std::optional<ClosedRender>& closed = state.scene.closed;
    if (closed && loaded.resumed)
        report_error(describe({closed->reason.where, closed->reason.cause, "the render is shown as it was saved"}));
    render_.adopt(std::move(loaded.renderer), submitted_.settings, std::move(loaded.resumed), closed.has_value());
    submit();
}

/// The Renderer is replaced even for the same picture, since the parts may have other names and numbers.
void Workspace::adopt_reloaded(LoadedScene loaded) {
    const std::shared_ptr<Editor> editor = std::move(loaded.editor);
    editor->take_over(*editor_);
    refresh_status();
    const bool has_samples = live_film() != nullptr;
    std::optional<KeptRender> render = take_long_render();

    show_reloaded(state, std::move(loaded.facts));
    const std::shared_ptr<Editor> earlier = std::exchange(editor_, editor);
    if (editor->edits().environment.up) measure_footing();  // the facts are of the scene without its edits
    const ViewChoices before = std::exchange(submitted_, choices_of(state, editor.get()));
    if (has_samples && loaded.same == SameScene{before.edits, submitted_.edits} &&
        same_picture(before.settings, submitted_.settings)) {
        hand_over(std::move(loaded.renderer), std::move(render));
    } else {
        keep(std::move(render));
        render_.adopt(std::move(loaded.renderer), submitted_.settings);
    }
    kept_.follow_reload(*earlier, loaded.same, editor_, state.scene);
    submit();
}

void Workspace::fail_loading(const std::exception& error, LoadPurpose purpose) {
    const std::string message = message_of(error);
    switch (purpose) {
        case LoadPurpose::first: first_scene_failure_ = message; return render_.abandon_captures();
        case LoadPurpose::open:
        case LoadPurpose::bring_back: return report_error(message);
        case LoadPurpose::reload:
            if (editor_->awaits_additions()) {
                editor_->abandon_additions();
                return report_error(message);
            }
            editor_->reload_failed(error);
            if (std::exchange(state.reload_failure, message) != message) print_outcome({message, true});
            return;
    }
}

}  // namespace tintype::viewer
