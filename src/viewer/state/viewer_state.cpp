#include "viewer/state/viewer_state.h"

#include <fmt/core.h>

#include <algorithm>
#include <glm/geometric.hpp>
#include <utility>

namespace tintype::viewer {
namespace {

constexpr double seconds_worth_keeping = 10;

}  // namespace

SceneFacts facts_of(const OpenedScene& opened) {
    const Scene& scene = opened.scene;
    SceneFacts facts{.name = opened.name,
                     .folder = scene.sources.empty() ? "" : scene.sources.front().parent_path(),
                     .warnings = opened.warnings,
                     .cameras = scene.cameras,
                     .bounds = bounds_of(scene),
                     .subject = subject_bounds(scene),
                     .triangles = count_triangles(scene),
                     .settings = opened.settings,
                     .look = opened.look};
    facts.first_camera = std::ranges::find(facts.cameras, opened.settings.camera) - facts.cameras.begin();
    if (facts.first_camera == facts.cameras.size()) facts.cameras.push_back(opened.settings.camera);
    for (size_t i = 0; i < facts.cameras.size(); ++i) {
        std::string& name = facts.cameras[i].name;
        if (name.empty()) name = i < scene.cameras.size() ? fmt::format("Camera {}", i) : "First view";
    }
    return facts;
}

void show_scene(ViewerState& state, SceneFacts scene) {
    state.scene = std::move(scene);
    state.look = state.scene.look;
    state.resolution_held_for.reset();
    state.zoom = {};
    state.region.reset();
    choose_camera(state, state.scene.first_camera);
}

void choose_camera(ViewerState& state, size_t index) {
    const Camera& camera = state.scene.cameras.at(index);
    state.chosen_camera = index;
    state.rig = rig_for(camera, state.scene.bounds);
    // A view of the whole scene turns best about its middle; any other target may be just a direction.
    state.wants_pivot = glm::distance(camera.target, state.scene.bounds.center()) > 1e-3 * state.rig.scene_radius;
}

void frame_scene(ViewerState& state) {
    const double aspect = static_cast<double>(state.resolution.x) / state.resolution.y;
    state.rig.camera = frame(state.rig.camera, state.scene.subject, aspect);
    state.rig.pivot = state.rig.camera.target;
}

void change_exposure(ViewerState& state, float stops) {
    state.look.exposure = std::clamp(state.look.exposure + stops, -max_exposure, max_exposure);
}

void next_tone_map(ViewerState& state) {
    state.look.tone_map = static_cast<ToneMap>((static_cast<size_t>(state.look.tone_map) + 1) % tone_map_names.size());
}

void resize(ViewerState& state, const WindowMetrics& window) {
    const WindowMetrics before = std::exchange(state.window, window);
    if (before.minimised() || window.minimised() || window.framebuffer == before.framebuffer) return;
    state.resolution_held_for = state.paused ? std::optional(state.rig.camera) : std::nullopt;
}

void toggle_panel(ViewerState& state, const RenderStatus& status) {
    state.panel_visible = !state.panel_visible;
    const bool stopped = status.activity == Activity::paused || status.activity == Activity::finished;
    if (stopped || status.film.progress.seconds > seconds_worth_keeping) state.resolution_held_for = state.rig.camera;
}

void toggle_overlay(ViewerState& state, Overlay overlay) {
    state.overlay = state.overlay == overlay ? Overlay::none : overlay;
}

void ask_for_file(ViewerState& state, std::string title, std::function<void(const std::filesystem::path&)> then) {
    state.overlay = Overlay::open;
    state.chooser = browse(state.scene.folder);
    state.question = {std::move(title), std::move(then)};
}

void follow_image_area(ViewerState& state) {
    if (state.resolution_held_for && !same_view(*state.resolution_held_for, state.rig.camera)) {
        state.resolution_held_for.reset();
    }
    if (state.resolution_fixed || state.resolution_held_for || state.window.minimised()) return;
    if (std::exchange(state.resolution, image_area(state).size) != image_area(state).size) state.region.reset();
}

Rect image_area(const ViewerState& state) { return image_area(state.window, state.panel_visible); }

Rect image_rect(const ViewerState& state) {
    return magnify(letterbox(state.resolution, image_area(state)), state.zoom);
}

std::optional<glm::vec2> image_position(const ViewerState& state, glm::dvec2 cursor) {
    const Rect image = image_rect(state);
    const glm::dvec2 pixel = state.window.to_pixels(cursor) + 0.5;
    if (!image.contains(pixel) || !image_area(state).contains(pixel)) return std::nullopt;
    return (pixel - glm::dvec2(image.origin)) / glm::dvec2(image.size);
}

RenderRequest request_of(const ViewerState& state) {
    RenderSettings settings = state.scene.settings;
    settings.camera = state.rig.camera;
    settings.resolution = state.resolution;
    return {.settings = settings, .limits = state.limits, .paused = state.paused, .hidden = state.window.minimised()};
}

}  // namespace tintype::viewer
