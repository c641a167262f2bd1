#include "viewer/state/controls.h"

#include <GLFW/glfw3.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <glm/geometric.hpp>

namespace tintype::viewer {
namespace {

constexpr double click_slack = 3;  // screen coordinates
constexpr double double_click_seconds = 0.4;
constexpr double dolly_per_notch = 0.88, dolly_per_height = 10;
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

void darken(Session& session) { change_exposure(session.state, -0.5f); }
void brighten(Session& session) { change_exposure(session.state, 0.5f); }

constexpr auto shortcut_table = std::to_array<Shortcut>({
    {GLFW_KEY_F, false, "F", "Frame the scene", [](Session& s) { frame_scene(s.state); }},
    {GLFW_KEY_HOME, false, "Home", "Reset the camera",
     [](Session& s) { choose_camera(s.state, s.state.chosen_camera); }},
    {GLFW_KEY_MINUS, false, "- and +", "Exposure, by half a stop", darken, true},
    {GLFW_KEY_KP_SUBTRACT, false, nullptr, nullptr, darken, true},
    {GLFW_KEY_EQUAL, false, nullptr, nullptr, brighten, true},
    {GLFW_KEY_KP_ADD, false, nullptr, nullptr, brighten, true},
    {GLFW_KEY_T, false, "T", "Next tone map", [](Session& s) { next_tone_map(s.state); }},
    {GLFW_KEY_SPACE, false, "Space", "Pause or resume", [](Session& s) { s.state.paused = !s.state.paused; }},
    {GLFW_KEY_S, true, "Ctrl+S", "Save an EXR and a PNG", [](Session& s) { s.save(); }},
    {GLFW_KEY_O, true, "Ctrl+O", "Open a scene (or drop one here)",
     [](Session& s) { toggle_overlay(s.state, Overlay::open); }},
    {GLFW_KEY_TAB, false, "Tab", "Hide or show the panel", [](Session& s) { toggle_panel(s.state, s.status()); }},
    {GLFW_KEY_H, false, "H", "This list", [](Session& s) { toggle_overlay(s.state, Overlay::help); }},
    {GLFW_KEY_Q, true, "Ctrl+Q", "Quit", [](Session& s) { s.state.quit = true; }},
});

}  // namespace

std::span<const Shortcut> shortcuts() { return shortcut_table; }

void Controls::move_cursor(glm::dvec2 cursor) {
    cursor_ = cursor;
    if (!drag_ || (!drag_->moving && glm::distance(cursor, anchor_) <= click_slack)) return;
    drag_->moving = true;
    last_click_.reset();

    ViewerState& state = session_.state;
    const glm::dvec2 image(image_rect(state).size);
    const glm::dvec2 drag = state.window.to_pixels(cursor - anchor_) / image.y;
    anchor_ = cursor;
    if (drag == glm::dvec2(0)) return;
    switch (drag_->gesture) {
        case Gesture::orbit: return orbit(state.rig, drag);
        case Gesture::pan: return pan(state.rig, drag, image.x / image.y);
        case Gesture::dolly: return dolly(state.rig, std::pow(dolly_per_height, drag.y - drag.x));
    }
}

void Controls::press_button(int button, int modifiers, double now) {
    if (drag_ || !cursor_is_on_image()) return;
    anchor_ = cursor_;
    if (button == GLFW_MOUSE_BUTTON_MIDDLE) drag_ = {button, Gesture::pan};
    if (button == GLFW_MOUSE_BUTTON_RIGHT) drag_ = {button, Gesture::dolly};
    if (button != GLFW_MOUSE_BUTTON_LEFT) return;

    drag_ = {button, (modifiers & GLFW_MOD_SHIFT) != 0 ? Gesture::pan : Gesture::orbit};
    if (last_click_ && now - last_click_->time < double_click_seconds &&
        glm::distance(cursor_, last_click_->cursor) <= 2 * click_slack) {
        last_click_.reset();
        session_.focus_at(cursor_);
    } else {
        last_click_ = {cursor_, now};
    }
}

void Controls::release_button(int button) {
    if (drag_ && drag_->button == button) drag_.reset();
}

void Controls::scroll(double notches) {
    if (notches != 0 && cursor_is_on_image()) dolly(session_.state.rig, std::pow(dolly_per_notch, notches));
}

void Controls::press_key(const KeyPress& key, double now) {
    const bool control = (key.modifiers & GLFW_MOD_CONTROL) != 0;
    if ((key.modifiers & (GLFW_MOD_ALT | GLFW_MOD_SUPER)) != 0 || handle_overlay_key(key)) return;
    if (!control && (interface_has_keys || session_.state.overlay == Overlay::open)) return;

    for (const Shortcut& shortcut : shortcuts()) {
        if (shortcut.key != key.symbol || shortcut.control != control) continue;
        if (shortcut.repeats || !key.repeated) shortcut.act(session_);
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

void Controls::release_key(int position) { held_keys_.erase(position); }

bool Controls::tick(double now) {
    if (std::ranges::none_of(held_keys_, flies)) return false;
    fly_for(std::min(now - last_tick_, longest_flight));
    last_tick_ = now;
    return true;
}

bool Controls::cursor_is_on_image() const {
    const ViewerState& state = session_.state;
    return !interface_has_pointer && state.overlay == Overlay::none &&
           image_area(state).contains(state.window.to_pixels(cursor_));
}

bool Controls::handle_overlay_key(const KeyPress& key) {
    ViewerState& state = session_.state;
    if (key.symbol == GLFW_KEY_ESCAPE) {
        if (state.overlay == Overlay::none) state.notice.reset();
        state.overlay = Overlay::none;
        return true;
    }
    if (state.overlay == Overlay::open && (key.symbol == GLFW_KEY_ENTER || key.symbol == GLFW_KEY_KP_ENTER)) {
        state.chooser.confirmed = true;
        return true;
    }
    return false;
}

void Controls::fly_for(double seconds) {
    glm::dvec3 direction(0);
    for (const FlyKey& fly_key : fly_keys) {
        if (held_keys_.contains(fly_key.key)) direction += fly_key.direction;
    }
    if (direction == glm::dvec3(0)) return;
    const bool boosted = held_keys_.contains(GLFW_KEY_LEFT_SHIFT) || held_keys_.contains(GLFW_KEY_RIGHT_SHIFT);
    fly(session_.state.rig, glm::normalize(direction) * (seconds * fly_speed * (boosted ? fly_boost : 1)));
}

}  // namespace tintype::viewer
