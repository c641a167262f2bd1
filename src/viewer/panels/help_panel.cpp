#include "viewer/panels/panels.h"
#include "viewer/panels/widgets.h"
#include "viewer/state/controls.h"

namespace tintype::viewer {
namespace {

void row(const char* input, const char* meaning) {
    text(input);
    ImGui::SameLine(scaled(210));
    text(meaning, palette::faint);
}

}  // namespace

void draw_help_panel(ViewerState& state) {
    begin_card({.id = "help", .area = {.size = state.window.framebuffer}, .takes_input = true});
    text("MOVING", palette::accent, Font::caption);
    row("Left drag", "Orbit");
    row("Middle or Shift+left drag", "Pan");
    row("Wheel or right drag", "Dolly");
    row("Double-click", "Set the pivot and the focus");
    row("W A S D, Q E", "Fly, sink, rise; Shift is faster");

    ImGui::Dummy({0, scaled(6)});
    text("KEYS", palette::accent, Font::caption);
    for (const Shortcut& shortcut : shortcuts()) {
        if (shortcut.label != nullptr) row(shortcut.label, shortcut.meaning);
    }
    if (ImGui::IsMouseClicked(ImGuiMouseButton_Left) && !ImGui::IsAnyItemHovered() && !ImGui::IsWindowHovered()) {
        state.overlay = Overlay::none;
    }
    ImGui::End();
}

}  // namespace tintype::viewer
