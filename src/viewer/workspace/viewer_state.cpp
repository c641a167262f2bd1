#include "viewer/workspace/viewer_state.h"

#include <fmt/core.h>

#include <algorithm>
#include <glm/geometric.hpp>
#include <utility>

#include "core/digest.h"

namespace tintype::viewer {
namespace {

constexpr double seconds_worth_keeping = 10;

bool is_worth_keeping(const ViewerState& state, const FilmStatus& film) {
    const bool being_studied = state.region || state.zoom != Zoom{};
    return state.paused || being_studied || film.resumed || film.progress.seconds > seconds_worth_keeping;
}

/// Whether `camera` stands where framing would put it.
bool only_frames(const Camera& camera, const Bounds& bounds, glm::ivec2 resolution) {
    const Camera framing = frame(camera, bounds, aspect_of(resolution));
    return camera.target == bounds.center() && glm::distance(camera.eye, framing.eye) < 1e-6 * bounds.radius();
}

void frame_for_window(ViewerState& state) {
    Camera& camera = state.scene.cameras[state.scene.first_camera];
    camera.eye = frame(camera, state.scene.bounds, aspect_of(state.resolution)).eye;
}

}  // namespace

SceneFacts facts_of(const OpenedScene& opened) {
    const Scene& scene = opened.scene;
    SceneFacts facts{.name = opened.name,
                     .folder = scene.sources.empty() ? "" : scene.sources.front().parent_path(),
                     .warnings = opened.warnings,
                     .cameras = scene.cameras,
                     .own_cameras = scene.cameras.size(),
                     .bounds = bounds_of(scene),
                     .subject = subject_bounds(scene),
                     .footing = footing_of(scene, bounds_of_meshes(scene)),
                     .import = scene.origin.import,
                     .variants = scene.variants,
                     .clips = scene.clips,
                     .animation_seconds = scene.animation_seconds,
                     .triangles = count_triangles(scene),
                     .points = count_points(scene),
                     .hints = scene.hints,
                     .settings = opened.settings,
                     .recipe = opened.recipe,
                     .resumed = opened.resumed.has_value(),
                     .closed = opened.closed};
    // A new view of the empty stand-in must not pass for one of the scene.
    if (opened.closed && !opened.closed->has_scene) facts.recipe.fingerprint = {.scene = digest_of("")};
    const MemoryUse memory = estimate_memory(scene, {0, 0});
    facts.bytes = memory.total() - memory.paths;
    facts.framed =
        scene.cameras.empty() && only_frames(opened.settings.camera, facts.bounds, opened.settings.resolution);
    const auto is_first = [&](const Camera& camera) { return same_view(camera, opened.settings.camera); };
    facts.first_camera = std::ranges::find_if(facts.cameras, is_first) - facts.cameras.begin();
    if (facts.first_camera == facts.cameras.size()) facts.cameras.push_back(opened.settings.camera);
    if (facts.resumed && facts.first_camera >= scene.cameras.size()) facts.cameras.back().name = "Saved view";
    for (size_t i = 0; i < facts.cameras.size(); ++i) {
        std::string& name = facts.cameras[i].name;
        if (name.empty()) name = i < scene.cameras.size() ? fmt::format("Camera {}", i) : "First view";
    }
    return facts;
}

void show_scene(ViewerState& state, SceneFacts scene) {
    scene.serial = state.scene.serial + 1;
    state.scene = std::move(scene);
    state.bookmarks.clear();
    state.look = state.scene.recipe.look;
    state.paused = false;
    if (state.scene.framed && state.scene.settings.floor != FloorKind::absent && state.tab == Tab::render)
        state.tab = Tab::stage;
    state.zoom = {};
    state.region.reset();
    state.reload_failure.clear();
    state.saving.layers.insert(state.scene.recipe.layers.begin(), state.scene.recipe.layers.end());
    state.saving.spins_subject = state.scene.own_cameras == 0 && state.scene.settings.floor != FloorKind::absent;
    state.saving.denoise |= state.scene.recipe.denoise;
    state.resolution_held_for.reset();
    if (state.scene.resumed) {
        state.resolution = state.scene.settings.resolution;
        state.resolution_held_for = state.scene.settings.camera;
    } else if (!state.resolution_fixed) {
        follow_image_area(state);
        if (state.scene.framed) frame_for_window(state);
    }
    choose_camera(state, state.scene.first_camera);
}

void show_reloaded(ViewerState& state, SceneFacts scene) {
    const SettingChoices &was = state.scene.hints, &now = scene.hints;
    Settings settings{state.scene.settings, state.look};
    for (const Setting& setting : all_settings()) {
        const bool is_new = now.has(setting) && !was.has(setting);
        if (is_new || setting.get(*now) != setting.get(*was)) setting.member.set(settings, setting.get(*now));
    }
    scene.settings = settings;
    state.look = settings;

    const size_t cameras_before = state.scene.cameras.size();
    state.chosen_camera = state.chosen_camera >= cameras_before
                              ? state.chosen_camera - cameras_before + scene.cameras.size()
                              : std::min(state.chosen_camera, scene.cameras.size() - 1);
    scene.serial = state.scene.serial + 1;
    scene.framed = state.scene.framed && scene.own_cameras == 0;
    state.scene = std::move(scene);
    state.reload_failure.clear();
    if (state.scene.bounds.radius() > 0) state.rig.scene_radius = state.scene.bounds.radius();
}

size_t camera_count(const ViewerState& state) { return state.scene.cameras.size() + state.bookmarks.size(); }

const Camera& camera_at(const ViewerState& state, size_t index) {
    const std::vector<Camera>& own = state.scene.cameras;
    return index < own.size() ? own[index] : state.bookmarks.at(index - own.size());
}

void choose_camera(ViewerState& state, size_t index) {
    const Camera& camera = camera_at(state, index);
    state.chosen_camera = index;
    state.rig = rig_for(camera, state.scene.bounds);
    // A view of the whole scene turns best about its middle; any other target may be just a direction.
    state.wants_pivot = glm::distance(camera.target, state.scene.bounds.center()) > 1e-3 * state.rig.scene_radius;
}

void step_camera(ViewerState& state, int step) {
    choose_camera(state, (state.chosen_camera + camera_count(state) + step) % camera_count(state));
}

void frame_scene(ViewerState& state) {
    state.rig.camera = frame(state.rig.camera, state.scene.subject, aspect_of(state.resolution));
    state.rig.pivot = state.rig.camera.target;
}

void choose_upward(ViewerState& state, glm::dvec3 upward) {
    set_upward(state.rig, upward);
    if (!state.scene.framed) return;
    frame_scene(state);
    state.scene.cameras[state.scene.first_camera] = state.rig.camera;  // or Home would lay it on its side again
}

void add_bookmark(ViewerState& state, std::string name) {
    const auto is_taken = [&] { return std::ranges::count(state.bookmarks, name, &Camera::name) > 0; };
    if (name.empty()) {
        size_t number = state.bookmarks.size();
        do name = fmt::format("Bookmark {}", ++number);
        while (is_taken());
    }
    Camera camera = state.rig.camera;
    camera.name = std::move(name);
    state.bookmarks.push_back(std::move(camera));
    state.chosen_camera = camera_count(state) - 1;
}

void remove_bookmark(ViewerState& state, size_t bookmark) {
    const size_t index = state.scene.cameras.size() + bookmark;
    state.bookmarks.erase(state.bookmarks.begin() + static_cast<ptrdiff_t>(bookmark));
    if (state.chosen_camera == index) state.chosen_camera = state.scene.first_camera;
    if (state.chosen_camera > index) --state.chosen_camera;
}

void change_exposure(ViewerState& state, float stops) {
    state.look.exposure = std::clamp(state.look.exposure + stops, -max_exposure, max_exposure);
}

void next_tone_map(ViewerState& state) {
    state.look.tone_map = static_cast<ToneMap>((static_cast<size_t>(state.look.tone_map) + 1) % tone_map_names.size());
}

void resize(ViewerState& state, const WindowMetrics& window, const RenderStatus& status) {
    const WindowMetrics before = std::exchange(state.window, window);
    // Minimising counts, since the window may come back at another size.
    if (before.minimised() || window.framebuffer == before.framebuffer) return;
    if (state.scene.resumed && (status.activity == Activity::preparing || !status.film.has_picture())) return;
    if (is_worth_keeping(state, status.film)) {
        state.resolution_held_for = state.rig.camera;
    } else if (!window.minimised()) {
        state.resolution_held_for.reset();
    }
}

void toggle_panel(ViewerState& state, const RenderStatus& status) {
    state.panel_visible = !state.panel_visible;
    const bool stopped = status.activity == Activity::paused || status.activity == Activity::finished;
    if (stopped || is_worth_keeping(state, status.film)) state.resolution_held_for = state.rig.camera;
}

void toggle_overlay(ViewerState& state, Overlay overlay) {
    state.overlay = state.overlay == overlay ? Overlay::none : overlay;
}

void ask_for_file(ViewerState& state, std::string title, FileKinds kinds, std::function<void(const fs::path&)> then) {
    state.overlay = Overlay::open;
    state.chooser = browse(state.scene.folder, kinds);
    state.question = {std::move(title), std::move(then)};
}

void fix_resolution(ViewerState& state, std::optional<glm::ivec2> resolution) {
    state.resolution_fixed = resolution.has_value();
    state.resolution_held_for.reset();
    if (resolution && std::exchange(state.resolution, *resolution) != *resolution) state.region.reset();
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
    const FilmLayers saved = film_layers_for({.layers = state.saving.layers, .denoise = state.saving.denoise});
    FilmTuning tuning{.layers = state.layers};
    tuning.layers.sums.insert(saved.sums.begin(), saved.sums.end());
    if (saved.has(FilmSum::surface)) tuning.layers.surface_samples = saved.surface_samples;
    if (state.region) tuning.region = {state.region->origin, state.region->origin + state.region->size};
    return {.settings = settings,
            .tuning = tuning,
            .limits = state.limits,
            .paused = state.paused,
            .hidden = state.window.minimised()};
}

RenderSettings settings_to_save(const ViewerState& state) {
    RenderSettings settings = request_of(state).settings;
    settings.resolution = state.saving.resolution.value_or(settings.resolution);
    settings.transparent = state.saving.transparent.value_or(settings.transparent);
    return settings;
}

Settings all_settings_to_save(const ViewerState& state) {
    return {settings_to_save(state), state.look, state.limits, state.saving.denoise};
}

bool saves_the_window(const ViewerState& state) {
    return state.saving.kind == SaveKind::image && settings_to_save(state) == request_of(state).settings;
}

}  // namespace tintype::viewer
