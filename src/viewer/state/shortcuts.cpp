#include "viewer/state/shortcuts.h"

#include <GLFW/glfw3.h>

namespace tintype::viewer {
namespace {

constexpr int control = GLFW_MOD_CONTROL;

Shortcut gesture(const char* label, const char* meaning) { return {0, 0, label, meaning, {}}; }

std::vector<Shortcut> moving(ViewerState& state) {
    return {
        gesture("Left drag", "Orbit"),
        gesture("Middle, Shift+drag", "Pan"),
        gesture("Wheel, right drag", "Dolly"),
        gesture("Double-click", "Set the pivot and the focus"),
        gesture("W A S D, Q E", "Fly, sink, rise; Shift is faster"),
        {GLFW_KEY_F, 0, "F", "Frame the scene", [&] { frame_scene(state); }},
        {GLFW_KEY_HOME, 0, "Home", "Reset the camera", [&] { choose_camera(state, state.chosen_camera); }},
    };
}

std::vector<Shortcut> general(Session& session) {
    ViewerState& state = session.state;
    const auto darken = [&] { change_exposure(state, -0.5f); };
    const auto brighten = [&] { change_exposure(state, 0.5f); };
    return {
        {GLFW_KEY_SPACE, 0, "Space", "Pause or resume", [&] { state.paused = !state.paused; }},
        {GLFW_KEY_MINUS, 0, "- and +", "Exposure, by half a stop", darken, true},
        {GLFW_KEY_KP_SUBTRACT, 0, nullptr, nullptr, darken, true},
        {GLFW_KEY_EQUAL, 0, nullptr, nullptr, brighten, true},
        {GLFW_KEY_KP_ADD, 0, nullptr, nullptr, brighten, true},
        {GLFW_KEY_T, 0, "T", "Next tone map", [&] { next_tone_map(state); }},
        {GLFW_KEY_S, control, "Ctrl+S", "Save an EXR and a PNG", [&] { session.save(); }},
        {GLFW_KEY_O, control, "Ctrl+O", "Open a file, or drop one here", [&] { session.ask_to_open(); }},
        {GLFW_KEY_TAB, 0, "Tab", "Hide or show the panels", [&] { toggle_panel(state, session.status()); }},
        {GLFW_KEY_H, 0, "H", "This list", [&] { toggle_overlay(state, Overlay::help); }},
        {GLFW_KEY_Q, control, "Ctrl+Q", "Quit", [&] { state.quit = true; }},
    };
}

}  // namespace

std::vector<ShortcutGroup> standard_shortcuts(Session& session) {
    return {{"MOVING", moving(session.state)}, {"GENERAL", general(session)}};
}

}  // namespace tintype::viewer
