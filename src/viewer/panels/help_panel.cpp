#include "viewer/panels/panels.h"
#include "viewer/panels/widgets.h"

namespace tintype::viewer {
namespace {

constexpr float label_column = 150, group_width = 400;

void draw_group(const ShortcutGroup& group) {
    text(group.title, palette::accent, Font::caption);
    const float left = ImGui::GetCursorPosX();
    for (const Shortcut& shortcut : group.shortcuts) {
        if (shortcut.label == nullptr) continue;
        text(shortcut.label);
        ImGui::SameLine();
        ImGui::SetCursorPosX(left + scaled(label_column));
        text(shortcut.meaning, palette::faint);
    }
    ImGui::Dummy({0, scaled(6)});
}

}  // namespace

void draw_help_panel(ViewerState& state, const std::vector<ShortcutGroup>& groups) {
    begin_card({.id = "help", .area = {.size = state.window.framebuffer}, .takes_input = true});
    ImGui::PushStyleVar(ImGuiStyleVar_ItemSpacing, {scaled(8), scaled(4)});
    const size_t columns = ImGui::GetIO().DisplaySize.x > scaled(2 * group_width + 100) ? 2 : 1;
    const size_t per_column = (groups.size() + columns - 1) / columns;
    for (size_t first = 0; first < groups.size(); first += per_column) {
        if (first > 0) ImGui::SameLine(0, scaled(36));
        ImGui::BeginGroup();
        for (size_t i = first; i < first + per_column && i < groups.size(); ++i) draw_group(groups[i]);
        ImGui::EndGroup();
    }
    ImGui::PopStyleVar();
    if (clicked_outside()) state.overlay = Overlay::none;
    ImGui::End();
}

}  // namespace tintype::viewer
