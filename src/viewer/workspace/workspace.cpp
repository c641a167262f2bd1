#include "viewer/workspace/workspace.h"

#include <fmt/core.h>

#include <cstdio>
#include <utility>

#include "core/console.h"
#include "core/text.h"
#include "scene/edit/relighting.h"
#include "viewer/editing/building.h"
#include "viewer/workspace/wording.h"

namespace tintype::viewer {
namespace {

constexpr double news_seconds = 4, error_seconds = 20;

}  // namespace

Workspace::Workspace(ViewerOptions options, const WindowMetrics& window, std::function<void()> wake)
    : state{.limits = options.limits,
            .window = window,
            .resolution = options.resolution.value_or(Settings{}.resolution),
            .resolution_fixed = options.resolution.has_value()},
      options_(std::move(options)),
      wake_(std::move(wake)) {}

Workspace::Workspace(FirstScene scene, ViewerOptions options, const WindowMetrics& window, std::function<void()> wake)
    : Workspace(std::move(options), window, std::move(wake)) {
    awaits_first_scene_ = true;
    show_scene(state, facts_of({.name = scene.name}));
    submit();
    const auto read = [read = std::move(scene.read)](const ReadLog&) { return std::optional(read()); };
    load_.emplace(LoadPurpose::first, state.scene.name, read, options_.device, wake_);
}

Workspace::Workspace(OpenedScene scene, ViewerOptions options, const WindowMetrics& window, std::function<void()> wake)
    : Workspace(std::move(options), window, std::move(wake)) {
    if (!state.resolution_fixed) state.resolution = scene.settings.resolution;
    show_scene(state, facts_of(scene));
    remembered_.recall(state, scene.resumed ? std::nullopt : scene.recipe.source.file);
    submit();
    const auto hand_over = [first = std::make_shared<OpenedScene>(std::move(scene))](const ReadLog&) {
        return std::optional(std::move(*first));
    };
    load_.emplace(LoadPurpose::first, state.scene.name, hand_over, options_.device, wake_);
}

Workspace::~Workspace() {
    saver_.cancel_export();
    if (!saving()) return;
    if (!options_.quiet && status_.film.full_samples() == 0) print_line("Finishing the first pass, to save it");
    if (load_ && load_->purpose() == LoadPurpose::first) {
        load_->wait();
        finish_loading();
    }
}

bool Workspace::update() {
    bool changed = finish_loading();
    changed |= finish_measuring();
    changed |= update_picks();
    changed |= update_editor();
    changed |= finish_saves();
    changed |= update_kept();
    changed |= update_notice();
    if (!load_) {
        start_next_load();
        changed |= load_.has_value();
    }
    if (!awaits_first_scene_) remembered_.keep(state);
    submit();
    refresh_status();
    if (status_.activity != Activity::preparing) picker_.survey();
    return changed;
}

void Workspace::submit() {
    follow_image_area(state);
    ViewChoices view = choices_of(state, editor());
    const bool groups_begin = !std::exchange(relit_, state.relights) && state.relights;
    if (!same_picture(view.settings, submitted_.settings) || groups_begin) {
        keep(take_long_render());
    } else if (view.edits != submitted_.edits) {
        keep(take_long_render(state.relights && differ_only_in_brightness(view.edits, submitted_.edits)));
    }
    submitted_ = std::move(view);

    RenderRequest request = request_of(state);
    request.relights = state.relights;
    if (state.relights) request.tuning.layers.add(FilmSum::first_light_group);
    request.paused |= exporting().has_value();
    render_.request(request);
    if (auto change = editor_ ? editor_->take_update() : nullptr)
        render_.change_scene(std::move(change), state.relights ? editor_->relighting() : nullptr);
}

RenderThread& Workspace::render() {
    submit();
    return render_;
}

void Workspace::refresh_status() {
    RenderStatus status = render_.status();
    if (!first_scene_failure_.empty()) {
        status.activity = Activity::failed;
        status.failure = first_scene_failure_;
    }
    if (!status.failure.empty() && status.failure != printed_failure_) {
        printed_failure_ = status.failure;
        print_outcome({printed_failure_, true});
    }
    if (status.film.serial != status_.film.serial) forecast_ = {};
    const Progress& progress = status.film.progress;
    const bool is_new_pass = forecast_.history().empty() || status.film.noise != status_.film.noise;
    if (status.film.noise && is_new_pass) forecast_.add(reading_of(*status.film.noise, progress));
    status_ = std::move(status);
    settle_return();
}

bool Workspace::update_picks() {
    try {
        return picker_.update();
    } catch (const std::exception& error) {
        report_error(message_of(error));
        return true;
    }
}

bool Workspace::update_editor() {
    if (!editor_) return false;
    const Editor::News news = editor_->update(state.live_reload);
    if (!news.warning.empty()) tell(news.warning);
    if (!news.error.empty()) report_error(news.error);
    return news.changed || !news.warning.empty() || !news.error.empty();
}

bool Workspace::update_notice() {
    if (const std::optional<std::string> warning = remembered_.take_warning()) {
        if (!options_.quiet) print_line(fmt::format("warning: {}", *warning));
        state.notice = {.text = *warning, .expires = clock_.seconds() + error_seconds};
        return true;
    }
    if (!device_warning_.empty() && !loading() && !state.notice) {
        state.notice = {.text = std::exchange(device_warning_, {}), .expires = clock_.seconds() + error_seconds};
        return true;
    }
    if (!state.notice || clock_.seconds() < state.notice->expires) return false;
    state.notice.reset();
    return true;
}

void Workspace::focus_at(glm::dvec2 cursor) {
    submit();
    if (const std::optional<glm::vec2> position = image_position(state, cursor)) picker_.focus_at(*position);
}

void Workspace::select_at(glm::dvec2 cursor) {
    submit();
    const std::optional<glm::vec2> position = image_position(state, cursor);
    if (!position || !editor_) return;
    picker_.find_surface(*position, [this, lights = std::exchange(state.placing_highlight, false)](
                                        const std::optional<PickedPoint>& point) {
        if (!lights) return editor_->select_object(point ? std::optional(point->object) : std::nullopt);
        if (point) place_highlight(*editor_, state, *point);
    });
}

void Workspace::meter() {
    submit();
    picker_.meter();
}

void Workspace::stand_on(int axis) {
    glm::dvec3 upward(0);
    upward[axis] = 1;
    choose_upward(state, upward);
    // A scene with a camera of its own had an author, who put its sky where it belongs.
    if (!editor_ || !editor_->parts().cameras.empty()) return;
    editor_->set_environment_up(upward);
    const glm::dvec3 before = state.scene.footing.up;
    measure_footing();
    if (state.scene.footing.up != before) state.scene.settings.floor_height.reset();
}

void Workspace::measure_footing() {
    editor_->snapshot().use(
        [&](const Scene& scene) { state.scene.footing = footing_of(scene, editor_->parts().mesh_bounds); });
}

void Workspace::show(const Outcome& outcome) {
    state.notice = {.text = outcome.message,
                    .is_error = outcome.failed,
                    .expires = clock_.seconds() + (outcome.failed ? error_seconds : news_seconds)};
}

void Workspace::tell(const std::string& message) { show({message}); }

void Workspace::report_error(const std::string& message) {
    if (!state.notice || state.notice->text != message) print_outcome({message, true});
    show({message, true});
}

std::optional<Work> Workspace::work() const {
    if (saving()) {
        const bool waiting = render_.capture_waits();
        return Work{.title = "Saving", .detail = waiting ? "once every pixel has a sample" : "", .can_cancel = waiting};
    }
    if (load_ && !load_->cancelled()) return load_->work();
    if (next_file_) return Work{.title = "Opening", .detail = "after the last load has stopped"};
    if (measuring_) return Work{.title = "Reading " + printable(next_model_.filename().string()), .can_cancel = false};
    if (editor_ && editor_->reading_environment()) return Work{.title = "Reading the environment", .can_cancel = false};
    return exporting();
}

void Workspace::cancel_work() {
    if (saving()) return render_.abandon_captures();
    if (!next_file_ && (!load_ || load_->cancelled())) return cancel_export();
    next_file_.reset();
    if (load_ && load_->purpose() != LoadPurpose::first) load_->cancel();
    if (editor_ && editor_->awaits_additions()) editor_->abandon_additions();
}

}  // namespace tintype::viewer
