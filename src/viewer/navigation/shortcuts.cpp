#include "viewer/navigation/shortcuts.h"

#include <GLFW/glfw3.h>

namespace tintype::viewer {
namespace {

constexpr int control = GLFW_MOD_CONTROL;

Shortcut gesture(const char* label, const char* meaning) { return {0, 0, label, meaning, {}}; }

std::vector<Shortcut> moving(Workspace& workspace) {
    ViewerState& state = workspace.state;
    const auto bookmark = [&] {
        add_bookmark(state, "");
        workspace.tell("Kept this view as " + state.bookmarks.back().name);
    };
    return {
        gesture("Left drag", "Orbit"),
        gesture("Middle, Shift+drag", "Pan"),
        gesture("Wheel, right drag", "Dolly"),
        gesture("Shift+right drag", "Turn the light"),
        gesture("Double-click", "Set the pivot and the focus"),
        gesture("W A S D, Q E", "Fly, sink, rise; Shift is faster"),
        {GLFW_KEY_F, 0, "F", "Frame the scene", [&] { frame_scene(state); }},
        {GLFW_KEY_HOME, 0, "Home", "Reset the camera", [&] { choose_camera(state, state.chosen_camera); }},
        {GLFW_KEY_LEFT_BRACKET, 0, "[ and ]", "Previous, next camera or bookmark", [&] { step_camera(state, -1); }},
        {GLFW_KEY_RIGHT_BRACKET, 0, nullptr, nullptr, [&] { step_camera(state, 1); }},
        {GLFW_KEY_B, 0, "B", "Bookmark this view", bookmark},
        {GLFW_KEY_U, 0, "U", "Up is Y, or Z", [&] { workspace.stand_on(state.rig.upward.y > 0.999 ? 2 : 1); }},
    };
}

std::vector<Shortcut> general(Workspace& workspace) {
    ViewerState& state = workspace.state;
    const auto darken = [&] { change_exposure(state, -0.5f); };
    const auto brighten = [&] { change_exposure(state, 0.5f); };
    std::vector<Shortcut> shortcuts{
        {GLFW_KEY_SPACE, 0, "Space", "Pause or resume", [&] { state.paused = !state.paused; }},
        {GLFW_KEY_MINUS, 0, "- and +", "Exposure, by half a stop", darken, true},
        {GLFW_KEY_KP_SUBTRACT, 0, nullptr, nullptr, darken, true},
        {GLFW_KEY_EQUAL, 0, nullptr, nullptr, brighten, true},
        {GLFW_KEY_KP_ADD, 0, nullptr, nullptr, brighten, true},
        {GLFW_KEY_T, 0, "T", "Next tone map", [&] { next_tone_map(state); }},
        {GLFW_KEY_S, control, "Ctrl+S", "Save an EXR and a PNG", [&] { workspace.save(); }},
        {GLFW_KEY_O, control, "Ctrl+O", "Open a file, or drop one here", [&] { workspace.ask_to_open(); }},
        {GLFW_KEY_R, control, "Ctrl+R", "Reload the scene", [&] { workspace.reload(); }},
        {GLFW_KEY_K, 0, "K", "Bring back a kept render", [&] { workspace.bring_back_first(); }},
        {GLFW_KEY_TAB, 0, "Tab", "Hide or show the panels", [&] { toggle_panel(state, workspace.status()); }},
        {GLFW_KEY_H, 0, "H", "This list", [&] { toggle_overlay(state, Overlay::help); }},
        {GLFW_KEY_Q, control, "Ctrl+Q", "Quit", [&] { workspace.quit(); }},
        gesture("Esc", "Close a panel, or deselect"),
        gesture("Ctrl+0 to 6", "Go to a tab"),
    };
    for (int tab = 0; tab <= static_cast<int>(Tab::save); ++tab) {
        shortcuts.push_back({GLFW_KEY_0 + tab, control, nullptr, nullptr, [&, tab] {
                                 if (!state.panel_visible) toggle_panel(state, workspace.status());
                                 state.tab = static_cast<Tab>(tab);
                             }});
    }
    return shortcuts;
}

}  // namespace

std::vector<ShortcutGroup> standard_shortcuts(Workspace& workspace) {
    return {{"MOVING", moving(workspace)}, {"GENERAL", general(workspace)}};
}

}  // namespace tintype::viewer
