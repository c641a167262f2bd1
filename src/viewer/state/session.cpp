#include "viewer/state/session.h"

#include <fmt/core.h>

#include <cstdio>
#include <utility>

#include "core/error.h"
#include "core/text.h"

namespace tintype::viewer {
namespace {

constexpr double news_seconds = 4, error_seconds = 20;

void print_error(const std::string& message) { fmt::print(stderr, "error: {}\n", printable(message)); }

/// A grid over the image, with the image's middle in its own.
std::vector<glm::vec2> survey_positions() {
    constexpr int side = 5;
    std::vector<glm::vec2> positions(side * side);
    for (int i = 0; i < side * side; ++i) positions[i] = (glm::vec2(i % side, i / side) + 0.5f) / float{side};
    return positions;
}

void apply_survey(CameraRig& rig, const PickedPoints& points) {
    std::vector<glm::dvec3> seen;
    for (const std::optional<PickedPoint>& point : points) {
        if (point) seen.push_back(point->position);
    }
    const std::optional<PickedPoint>& middle = points[points.size() / 2];
    settle_pivot(rig, middle ? std::optional(middle->position) : std::nullopt, seen);
}

void apply_focus(CameraRig& rig, const PickedPoints& points) {
    if (points.front()) set_pivot_and_focus(rig, points.front()->position);
}

Accumulation wait_for_film(std::future<Accumulation>& film) {
    try {
        return film.get();
    } catch (const std::future_error&) {
        throw Error({.cause = "nothing was saved, because rendering ended before its first whole pass"});
    }
}

/// Prints from the saving thread, so that a save which outlasts the window is still heard of.
SavedFiles save_and_tell(std::future<Accumulation>& film, const Look& look, const std::string& scene_name,
                         const std::filesystem::path& folder) {
    try {
        const Accumulation accumulation = wait_for_film(film);
        SavedFiles files = save_under_new_name(accumulation, look, scene_name, folder);
        fmt::print(stderr, "Saved {} and {} ({} spp)\n", files.exr.string(), files.png.string(), accumulation.samples);
        return files;
    } catch (const std::exception& error) {
        print_error(error.what());
        throw;
    }
}

}  // namespace

Session::Session(OpenedScene scene, ViewerOptions options, const WindowMetrics& window, std::function<void()> wake,
                 std::filesystem::path save_folder)
    : state{.limits = options.limits,
            .window = window,
            .resolution = options.resolution.value_or(scene.settings.resolution),
            .resolution_fixed = options.resolution.has_value()},
      options_(std::move(options)),
      wake_(std::move(wake)),
      save_folder_(std::move(save_folder)),
      render_(wake_) {
    show_scene(state, facts_of(scene));
    submit();
    load_.emplace(
        [first = std::move(scene.scene), device = options_.device]() mutable {
            const Scene used_up = std::move(first);
            return Prepared{.renderer = std::make_unique<Renderer>(used_up, device)};
        },
        wake_);
}

bool Session::update() {
    bool changed = finish_loading();
    changed |= finish_pick();
    changed |= finish_saves();
    changed |= expire_notice();
    if (next_file_ && !load_) start_loading();
    submit();
    refresh_status();
    if (state.wants_pivot && status_.activity != Activity::preparing) {
        state.wants_pivot = false;
        pick_ = {render_.pick(survey_positions()), state.rig.camera, apply_survey};
    }
    return changed;
}

void Session::open(const std::filesystem::path& file) {
    if (state.overlay == Overlay::open) state.overlay = Overlay::none;
    state.notice.reset();
    next_file_ = file;
    loading_name_ = file.filename().string();
}

void Session::save() {
    if (!first_scene_failure_.empty()) return report_error("there is no picture to save");
    submit();
    saves_.emplace_back([film = render_.capture(), look = state.look, name = state.scene.name,
                         folder = save_folder_]() mutable { return save_and_tell(film, look, name, folder); },
                        wake_);
}

void Session::focus_at(glm::dvec2 cursor) {
    submit();
    if (const std::optional<glm::vec2> position = image_position(state, cursor)) {
        pick_ = {render_.pick({*position}), state.rig.camera, apply_focus};
    }
}

void Session::ask_to_open() {
    ask_for_file(state, "Open a scene", [this](const std::filesystem::path& file) { open(file); });
}

void Session::tell(const std::string& message) {
    state.notice = {.text = message, .expires = clock_.seconds() + news_seconds};
}

void Session::report_error(const std::string& message) {
    if (!state.notice || state.notice->text != message) print_error(message);
    state.notice = {.text = message, .is_error = true, .expires = clock_.seconds() + error_seconds};
}

void Session::submit() {
    follow_image_area(state);
    render_.request(request_of(state));
}

bool Session::finish_pick() {
    if (!pick_ || !is_ready(pick_->points)) return false;
    PendingPick pick = *std::exchange(pick_, std::nullopt);
    try {
        const PickedPoints points = pick.points.get();
        // Changing the pivot in the middle of a drag would make the scene lurch.
        if (pick.camera != state.rig.camera) return false;
        pick.apply(state.rig, points);
    } catch (const std::future_error&) {
        return false;  // the scene was replaced, or failed and has said so
    } catch (const std::exception& error) {
        report_error(error.what());
    }
    return true;
}

void Session::start_loading() {
    load_.emplace(
        [file = *std::exchange(next_file_, std::nullopt), load = options_.load, device = options_.device] {
            if (!load) throw Error({.where = file.string(), .cause = "this viewer cannot open other scenes"});
            const OpenedScene opened = load(file);
            return Prepared{.facts = facts_of(opened), .renderer = std::make_unique<Renderer>(opened.scene, device)};
        },
        wake_);
}

bool Session::finish_loading() {
    if (!load_ || !load_->ready()) return false;
    try {
        Prepared prepared = load_->take();
        if (prepared.facts) {
            show_scene(state, std::move(*prepared.facts));
            state.paused = false;
        }
        first_scene_failure_.clear();
        follow_image_area(state);
        render_.adopt(std::move(prepared.renderer), request_of(state).settings);
        has_scene_ = true;
    } catch (const std::exception& error) {
        if (has_scene_ || !first_scene_failure_.empty()) {
            report_error(error.what());
        } else {
            first_scene_failure_ = error.what();
        }
    }
    load_.reset();
    if (!next_file_) loading_name_.clear();
    return true;
}

bool Session::finish_saves() {
    if (saves_.empty() || !saves_.front().ready()) return false;
    for (; !saves_.empty() && saves_.front().ready(); saves_.pop_front()) {
        try {
            const SavedFiles files = saves_.front().take();
            state.notice = {.text = fmt::format("Saved {} and .png", files.exr.filename().string()),
                            .expires = clock_.seconds() + news_seconds};
        } catch (const std::exception& error) {
            state.notice = {.text = error.what(), .is_error = true, .expires = clock_.seconds() + error_seconds};
        }
    }
    return true;
}

void Session::refresh_status() {
    RenderStatus status = render_.status();
    if (!first_scene_failure_.empty()) status = {.activity = Activity::failed, .failure = first_scene_failure_};
    if (!status.failure.empty() && status.failure != printed_failure_) {
        printed_failure_ = status.failure;
        print_error(printed_failure_);
    }
    status_ = std::move(status);
}

bool Session::expire_notice() {
    if (!state.notice || clock_.seconds() < state.notice->expires) return false;
    state.notice.reset();
    return true;
}

}  // namespace tintype::viewer
