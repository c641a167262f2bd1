#include "viewer/inspection/inspector.h"

#include <GLFW/glfw3.h>

#include <algorithm>
#include <cmath>
#include <glm/geometric.hpp>
#include <utility>

#include "viewer/inspection/zoom.h"
#include "viewer/workspace/wording.h"

namespace tintype::viewer {
namespace {

constexpr double zoom_per_notch = 1.4142135623730951;
constexpr double wipe_grip = 10;  // units of the interface, each side
constexpr double double_click_seconds = 0.4, double_click_reach = 6;
constexpr double wheel_run_on_seconds = 0.7;  // zooming out must not end in a dolly, which would lose the samples

Rect visible_rect(const ViewerState& viewer) { return overlap(image_rect(viewer), image_area(viewer)); }

/// Whether a point of the framebuffer is on or beside the pixel that was last asked about.
bool is_near_question(const ViewerState& viewer, const Explainer& explainer, glm::dvec2 point) {
    if (!explainer.pending() && !explainer.explanation()) return false;
    const glm::ivec2 pixel = explainer.pending() ? *explainer.pending() : explainer.explanation()->pixel;
    const double reach = double_click_reach * viewer.window.content_scale + magnification(viewer);
    return glm::distance(point, to_framebuffer(viewer, glm::dvec2(pixel) + 0.5)) <= reach;
}

}  // namespace

Inspector::Inspector(Workspace& inspected) : workspace(inspected) {
    workspace.state.layers = layers_for(state, workspace.state.resolution);
}

bool Inspector::update() {
    ViewerState& viewer = workspace.state;
    FilmLayers layers = layers_for(state, viewer.resolution);
    if (const std::optional<Outlined> selection = outlined()) layers.add(sum_of(selection->layer));
    if (layers != viewer.layers) {
        viewer.layers = layers;
        workspace.wake()();
    }
    if (is_zoomed(viewer)) pan_image(viewer, {0, 0});  // the area may have grown

    const bool watched = !viewer.window.minimised() &&
                         (state.compare == CompareMode::error || (viewer.panel_visible && viewer.tab == Tab::compare));
    bool changed = denoiser.update(workspace, state.denoise);
    changed |= comparison.update(watched);
    changed |= explainer.update();
    changed |= update_hovered();
    return changed;
}

std::vector<Shortcut> Inspector::shortcuts() {
    ViewerState& viewer = workspace.state;
    const auto pan = [&viewer](double x, double y) {
        return [&viewer, x, y] { pan_image(viewer, glm::dvec2(x, y) * (image_area(viewer).size.y / 8.0)); };
    };
    const auto flip_or_explain = [this] {
        if (comparison.reference()) return flip(state);
        workspace.tell("There is nothing to compare with yet. C pins the render");
    };
    std::vector<Shortcut> all{
        {0, 0, "Click", "Select; in Inspect, show its path"},
        {0, 0, "Ctrl+wheel", "Zoom to pixels; then drag to pan"},
        {GLFW_KEY_Z, 0, "Z, 0", "Zoom by steps; fit again", [this, &viewer] { step_zoom(viewer, zoom_anchor()); }},
        {GLFW_KEY_0, 0, nullptr, nullptr, [&viewer] { viewer.zoom = {}; }},
        {GLFW_KEY_LEFT, 0, nullptr, nullptr, pan(1, 0), true},
        {GLFW_KEY_RIGHT, 0, nullptr, nullptr, pan(-1, 0), true},
        {GLFW_KEY_UP, 0, nullptr, nullptr, pan(0, 1), true},
        {GLFW_KEY_DOWN, 0, nullptr, nullptr, pan(0, -1), true},
        {GLFW_KEY_L, 0, "1 to 9, L", "Show a layer; the next one", [this] { step_view(state, 1); }},
        {GLFW_KEY_L, GLFW_MOD_SHIFT, nullptr, nullptr, [this] { step_view(state, -1); }},
        {0, 0, "Ctrl+drag", "Sample only a region"},
        {GLFW_KEY_R, 0, "R", "Choose or clear the region", [this] { toggle_region(); }},
        {GLFW_KEY_P, 0, "P", "Preview filter", [this] { state.preview_filter = !state.preview_filter; }},
        {GLFW_KEY_N, 0, "N", "Denoise", [this] { state.denoise = !state.denoise; }},
        {GLFW_KEY_C, 0, "C", "Pin the render as the reference", [this] { comparison.pin(); }},
        {GLFW_KEY_X, 0, "X", "Flip to the reference and back", flip_or_explain},
    };
    for (int i = 0; i < std::ssize(views); ++i) {
        all.push_back({GLFW_KEY_1 + i, 0, nullptr, nullptr, [this, i] { show_view(state, static_cast<View>(i)); }});
    }
    return all;
}

std::optional<Inspector::Outlined> Inspector::outlined() const {
    const Editor* editor = workspace.editor();
    if (editor == nullptr || !editor->outline.selected || !workspace.state.panel_visible ||
        workspace.state.tab == Tab::inspect)
        return std::nullopt;
    const auto [kind, index] = *editor->outline.shown(editor->parts());
    if (kind != PartKind::object && kind != PartKind::material) return std::nullopt;
    return Outlined{kind == PartKind::object ? FilmLayer::object : FilmLayer::material, index + 1};
}

void Inspector::dismiss() {
    if (state.choosing_region || dragged_region()) {
        state.choosing_region = false;
        drag_.reset();
    } else if (explainer.pending() || explainer.explanation()) {
        explainer.dismiss();
    } else if (is_zoomed(workspace.state)) {
        workspace.state.zoom = {};
    } else {
        show_view(state, View::picture);
    }
}

void Inspector::toggle_region() {
    state.choosing_region = !state.choosing_region && !workspace.state.region;
    workspace.state.region.reset();
}

bool Inspector::hover(std::optional<glm::dvec2> cursor) {
    const bool was_on_wipe = cursor_is_on_wipe();
    cursor_ = cursor;
    return cursor_is_on_wipe() != was_on_wipe;
}

bool Inspector::press(const Pointer& pointer) {
    const ViewerState& viewer = workspace.state;
    const bool left = pointer.button == GLFW_MOUSE_BUTTON_LEFT;
    const glm::dvec2 point = viewer.window.to_pixels(pointer.cursor);
    cursor_ = pointer.cursor;
    const auto claim = [&](Gesture gesture) {
        drag_ = {gesture, to_render(viewer, point + 0.5), point};
        return true;
    };
    if (left && (state.choosing_region || (pointer.modifiers & GLFW_MOD_CONTROL) != 0)) return claim(Gesture::region);
    if (left && cursor_is_on_wipe()) return claim(Gesture::wipe);
    if (is_zoomed(viewer)) return claim(Gesture::pan);
    // A double click is for the camera, and its first half was not a question.
    const bool is_prompt = clock_.seconds() - last_click_ < double_click_seconds;
    if (left && is_prompt && is_near_question(viewer, explainer, point)) explainer.dismiss();
    return false;
}

void Inspector::drag(const Pointer& pointer) {
    if (!drag_) return;
    ViewerState& viewer = workspace.state;
    const glm::dvec2 point = viewer.window.to_pixels(pointer.cursor);
    if (drag_->gesture == Gesture::pan) pan_image(viewer, point - drag_->last);
    if (const Rect visible = visible_rect(viewer); drag_->gesture == Gesture::wipe && visible.size.x > 0) {
        state.wipe = std::clamp((point.x - visible.origin.x) / visible.size.x, 0.0, 1.0);
    }
    cursor_ = pointer.cursor;
    drag_->last = point;
    drag_->moved = true;
}

void Inspector::release(const Pointer& /*pointer*/) {
    if (const std::optional<Rect> region = dragged_region()) {
        workspace.state.region = region;
        state.choosing_region = false;
        if (workspace.state.paused) {
            workspace.tell("The region takes all samples once you resume");
        } else if (workspace.status().activity == Activity::finished) {
            workspace.tell("The region takes all samples once you keep going or raise the limit");
        }
    }
    drag_.reset();
}

void Inspector::click(const Pointer& pointer) {
    if (state.choosing_region || cursor_is_on_wipe()) return;
    last_click_ = clock_.seconds();
    const std::optional<glm::ivec2> pixel = pixel_at(workspace.state, pointer.cursor);
    const bool inspecting = workspace.state.panel_visible && workspace.state.tab == Tab::inspect;
    pixel&& inspecting ? explainer.explain(*pixel) : explainer.dismiss();
}

bool Inspector::scroll(const Pointer& pointer, double notches) {
    ViewerState& viewer = workspace.state;
    const bool running_on = clock_.seconds() - last_zoom_ < wheel_run_on_seconds;
    if ((pointer.modifiers & GLFW_MOD_CONTROL) == 0 && !is_zoomed(viewer) && !running_on) return false;
    last_zoom_ = clock_.seconds();
    magnify_about(viewer, viewer.window.to_pixels(pointer.cursor) + 0.5,
                  magnification(viewer) * std::pow(zoom_per_notch, notches));
    return true;
}

void Inspector::read_hovered(const Renderer& renderer, const FilmStatus& film) {
    hovered_.reset();
    if (!pixel_read_ || film.size() != workspace.state.resolution) return;
    if (const std::optional<PixelReading> reading = renderer.read_pixel(*pixel_read_)) {
        hovered_ = {*pixel_read_, *reading};
    }
}

std::optional<Rect> Inspector::dragged_region() const {
    if (!drag_ || drag_->gesture != Gesture::region || !drag_->moved) return std::nullopt;
    const Rect pixels = pixels_between(workspace.state, drag_->start, to_render(workspace.state, drag_->last + 0.5));
    return pixels.size.x > 0 ? std::optional(pixels) : std::nullopt;
}

bool Inspector::cursor_is_on_wipe() const {
    if (state.compare != CompareMode::wipe || !cursor_) return false;
    const WindowMetrics& window = workspace.state.window;
    return std::abs(window.to_pixels(*cursor_).x - wipe_column(workspace.state, state)) <=
           wipe_grip * window.content_scale;
}

bool Inspector::update_hovered() {
    const std::optional<glm::ivec2> pixel = cursor_ ? pixel_at(workspace.state, *cursor_) : std::nullopt;
    if (pixel == std::exchange(pixel_read_, pixel)) return false;
    const bool had_one = std::exchange(hovered_, std::nullopt).has_value();
    // A film that has yet to be shown is read when it is.
    if (const FilmStatus& film = workspace.status().film;
        pixel && film.full_samples() > 0 && film.serial == shown.film.serial) {
        try {
            workspace.with_picture(
                [this](const Renderer& renderer, const FilmStatus& now) { read_hovered(renderer, now); });
        } catch (const std::exception& error) {
            workspace.report_error(message_of(error));
        }
    }
    return (had_one || hovered_) && workspace.state.panel_visible;
}

glm::dvec2 Inspector::zoom_anchor() const {
    return cursor_ ? workspace.state.window.to_pixels(*cursor_) + 0.5 : middle_of(image_area(workspace.state));
}

int wipe_column(const ViewerState& viewer, const InspectionState& state) {
    const Rect visible = visible_rect(viewer);
    return visible.origin.x + static_cast<int>(std::lround(state.wipe * visible.size.x));
}

}  // namespace tintype::viewer
