#include "viewer/navigation/controls.h"

#include <GLFW/glfw3.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <glm/geometric.hpp>
#include <utility>

#include "viewer/navigation/shortcuts.h"

namespace tintype::viewer {
namespace {

constexpr double click_slack = 3;  // screen coordinates
constexpr double double_click_seconds = 0.4;
constexpr double dolly_per_notch = 0.88, dolly_per_height = 10;
constexpr double degrees_per_height = 180;
constexpr double fly_speed = 0.6, fly_boost = 4;  // pivot depths a second, and its factor with Shift
constexpr double shortest_flight = 1.0 / 60, longest_flight = 0.25;

struct FlyKey {
    int key;
    glm::dvec3 direction;
};

constexpr std::array<FlyKey, 6> fly_keys{{{GLFW_KEY_W, {0, 0, 1}},
                                          {GLFW_KEY_S, {0, 0, -1}},
                                          {GLFW_KEY_A, {-1, 0, 0}},
                                          {GLFW_KEY_D, {1, 0, 0}},
                                          {GLFW_KEY_Q, {0, -1, 0}},
                                          {GLFW_KEY_E, {0, 1, 0}}}};

bool flies(int key) { return std::ranges::find(fly_keys, key, &FlyKey::key) != fly_keys.end(); }

/// With Control, these mean something to a text field.
bool edits_text(int key) {
    constexpr std::array keys{GLFW_KEY_A, GLFW_KEY_C, GLFW_KEY_V, GLFW_KEY_X, GLFW_KEY_Y, GLFW_KEY_Z};
    return std::ranges::find(keys, key) != keys.end();
}

}  // namespace

Controls::Controls(Workspace& workspace, PointerTool* tool)
    : workspace_(workspace), tool_(tool), groups_(standard_shortcuts(workspace)) {}

bool Controls::move_cursor(glm::dvec2 cursor) {
    const bool was_on_image = cursor_is_on_image();
    cursor_ = cursor;
    if (!drag_) {
        const bool on_image = cursor_is_on_image();
        const bool hovered = tool_ != nullptr && tool_->hover(on_image ? std::optional(cursor) : std::nullopt);
        return gizmo_.hover(workspace_.state.window.to_pixels(cursor)) || hovered || !was_on_image || !on_image;
    }
    if (!drag_->moving && glm::distance(cursor, anchor_) <= click_slack) return false;
    const bool began = !std::exchange(drag_->moving, true);
    last_click_.reset();
    if (drag_->gesture == Gesture::gizmo) {
        gizmo_.drag(workspace_.state.window.to_pixels(cursor), (drag_->modifiers & GLFW_MOD_SHIFT) != 0);
        return true;
    }
    if (drag_->gesture == Gesture::tool) {
        tool_->drag({cursor, drag_->button, drag_->modifiers});
        return true;
    }
    if (began && tool_ != nullptr) tool_->hover(std::nullopt);
    drag_camera();
    return false;
}

void Controls::leave_window() {
    if (tool_ != nullptr) tool_->hover(std::nullopt);
}

void Controls::drag_camera() {
    ViewerState& state = workspace_.state;
    const glm::dvec2 image(image_rect(state).size);
    const glm::dvec2 drag = state.window.to_pixels(cursor_ - anchor_) / image.y;
    anchor_ = cursor_;
    if (drag == glm::dvec2(0)) return;
    switch (drag_->gesture) {
        case Gesture::orbit: return orbit(state.rig, drag);
        case Gesture::pan: return pan(state.rig, drag, image.x / image.y);
        case Gesture::dolly: return dolly(state.rig, std::pow(dolly_per_height, drag.y - drag.x));
        case Gesture::turn_light:
            if (Editor* editor = workspace_.editor()) editor->turn_environment(drag.x * degrees_per_height);
            return;
        case Gesture::gizmo:
        case Gesture::tool: return;
    }
}

void Controls::press_button(int button, int modifiers, double now) {
    if (drag_ || !cursor_is_on_image() || button > GLFW_MOUSE_BUTTON_MIDDLE) return;
    anchor_ = cursor_;
    Gesture gesture = Gesture::orbit;
    if (button == GLFW_MOUSE_BUTTON_MIDDLE || (modifiers & GLFW_MOD_SHIFT) != 0) gesture = Gesture::pan;
    if (button == GLFW_MOUSE_BUTTON_RIGHT)
        gesture = (modifiers & GLFW_MOD_SHIFT) != 0 ? Gesture::turn_light : Gesture::dolly;
    if (button == GLFW_MOUSE_BUTTON_LEFT && gizmo_.press(workspace_.state.window.to_pixels(cursor_))) {
        gesture = Gesture::gizmo;
    } else if (tool_ != nullptr && tool_->press({cursor_, button, modifiers})) {
        gesture = Gesture::tool;
    }
    drag_ = {button, modifiers, gesture};
    if (button != GLFW_MOUSE_BUTTON_LEFT) return;

    drag_->second_click = last_click_ && now - last_click_->time < double_click_seconds &&
                          glm::distance(cursor_, last_click_->cursor) <= 2 * click_slack;
    last_click_ = drag_->second_click ? std::nullopt : std::optional<Click>({cursor_, now});
    if (drag_->second_click) workspace_.focus_at(cursor_);
}

void Controls::release_button(int button) {
    if (!drag_ || drag_->button != button) return;
    const Drag drag = *std::exchange(drag_, std::nullopt);
    const Pointer pointer{cursor_, button, drag.modifiers};
    if (drag.gesture == Gesture::turn_light && workspace_.editor() != nullptr) workspace_.editor()->finish_step();
    if (drag.gesture == Gesture::gizmo) return gizmo_.release();
    if (drag.gesture == Gesture::tool) tool_->release(pointer);
    if (button != GLFW_MOUSE_BUTTON_LEFT || drag.moving || drag.second_click) return;
    if (std::exchange(workspace_.state.picking_focus, false)) return workspace_.focus_at(cursor_);
    workspace_.select_at(cursor_);
    if (tool_ != nullptr) tool_->click(pointer);
}

void Controls::scroll(double notches, int modifiers) {
    if (notches == 0 || !cursor_is_on_image()) return;
    if (tool_ != nullptr && tool_->scroll({.cursor = cursor_, .modifiers = modifiers}, notches)) return;
    dolly(workspace_.state.rig, std::pow(dolly_per_notch, notches));
}

const Shortcut* Controls::find_shortcut(int key, int modifiers) const {
    for (const int wanted : {modifiers & (GLFW_MOD_CONTROL | GLFW_MOD_SHIFT), modifiers & GLFW_MOD_CONTROL}) {
        for (const ShortcutGroup& group : groups_) {
            for (const Shortcut& shortcut : group.shortcuts) {
                if (shortcut.act && shortcut.key == key && shortcut.modifiers == wanted) return &shortcut;
            }
        }
    }
    return nullptr;
}

void Controls::press_key(const KeyPress& key, double now) {
    const bool control = (key.modifiers & GLFW_MOD_CONTROL) != 0;
    if ((key.modifiers & (GLFW_MOD_ALT | GLFW_MOD_SUPER)) != 0 || handle_overlay_key(key)) return;
    const bool typing =
        interface_has_keys || workspace_.state.overlay == Overlay::open || workspace_.state.overlay == Overlay::unsaved;
    if (typing && (!control || edits_text(key.symbol))) return;

    if (const Shortcut* shortcut = find_shortcut(key.symbol, key.modifiers)) {
        if (shortcut->repeats || !key.repeated) shortcut->act();
        return;
    }
    if (control || key.repeated) return;
    const bool was_flying = std::ranges::any_of(held_keys_, flies);
    held_keys_.insert(key.position);
    if (flies(key.position) && !was_flying) {
        last_tick_ = now;
        fly_for(shortest_flight);  // or a tap between two frames would do nothing
    }
}

bool Controls::may_use_typed_text(const KeyPress& key) const {
    if (!interface_has_keys && workspace_.state.overlay != Overlay::open) return false;
    if ((key.modifiers & GLFW_MOD_CONTROL) != 0) return !edits_text(key.symbol);
    return key.symbol == GLFW_KEY_ENTER || key.symbol == GLFW_KEY_KP_ENTER;
}

void Controls::release_key(int position) { held_keys_.erase(position); }

bool Controls::tick(double now) {
    if (std::ranges::none_of(held_keys_, flies)) return false;
    fly_for(std::min(now - last_tick_, longest_flight));
    last_tick_ = now;
    return true;
}

bool Controls::cursor_is_on_image() const {
    const ViewerState& state = workspace_.state;
    return !interface_has_pointer && state.overlay == Overlay::none &&
           image_area(state).contains(state.window.to_pixels(cursor_));
}

bool Controls::handle_overlay_key(const KeyPress& key) {
    ViewerState& state = workspace_.state;
    if (key.symbol == GLFW_KEY_ESCAPE) {
        // One thing at a time, the foremost first.
        const bool used = std::exchange(state.overlay, Overlay::none) != Overlay::none || interface_has_keys ||
                          interface_has_pointer || std::exchange(state.notice, std::nullopt) ||
                          std::exchange(state.picking_focus, false) || std::exchange(state.placing_highlight, false);
        if (!used && dismiss) dismiss();
        return true;
    }
    if (key.symbol != GLFW_KEY_ENTER && key.symbol != GLFW_KEY_KP_ENTER) return false;
    if (state.overlay == Overlay::open) state.chooser.confirmed = true;
    if (state.overlay == Overlay::unsaved) workspace_.save_and_leave();
    return true;
}

void Controls::fly_for(double seconds) {
    glm::dvec3 direction(0);
    for (const FlyKey& fly_key : fly_keys) {
        if (held_keys_.contains(fly_key.key)) direction += fly_key.direction;
    }
    if (direction == glm::dvec3(0)) return;
    const bool boosted = held_keys_.contains(GLFW_KEY_LEFT_SHIFT) || held_keys_.contains(GLFW_KEY_RIGHT_SHIFT);
    fly(workspace_.state.rig, glm::normalize(direction) * (seconds * fly_speed * (boosted ? fly_boost : 1)));
}

}  // namespace tintype::viewer
