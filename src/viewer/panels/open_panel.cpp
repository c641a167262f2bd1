#include <imgui.h>

#include <algorithm>
#include <utility>

#include "core/text.h"
#include "viewer/panels/panels.h"
#include "viewer/panels/widgets.h"

namespace tintype::viewer {
namespace {

void draw_name_field(FileChooser& chooser) {
    // A field in use keeps its own copy of the text, so each folder gets a field of its own.
    ImGui::PushID(chooser.folder.c_str());
    if (!ImGui::IsAnyItemActive() && !ImGui::IsAnyMouseDown()) ImGui::SetKeyboardFocusHere();
    ImGui::SetNextItemWidth(-FLT_MIN);
    text_box("##name", chooser.typed, "Type part of a name, or a path");
    ImGui::PopID();
}

/// Returns the path that was clicked.
std::optional<std::string> draw_recent(const std::vector<fs::path>& recent) {
    std::optional<std::string> clicked;
    text("RECENT", palette::faint, Font::caption);
    for (int i = 0; i < std::ssize(recent); ++i) {
        ImGui::BeginGroup();
        if (list_item(i, printable(recent[i].filename().string()))) clicked = recent[i].string();
        ImGui::SameLine();
        fitted_text(printable(recent[i].parent_path().filename().string()), palette::faint);
        ImGui::EndGroup();
        tooltip(printable(recent[i].string()));
    }
    ImGui::Dummy({0, scaled(2)});
    return clicked;
}

/// Returns the name that was clicked.
std::optional<std::string> draw_entries(const FileChooser& chooser, const std::vector<fs::path>& recent) {
    const float height = std::clamp(ImGui::GetIO().DisplaySize.y - scaled(210), scaled(60), scaled(380));
    std::optional<std::string> clicked;
    ImGui::PushStyleColor(ImGuiCol_FrameBg, palette::panel);
    const bool visible = ImGui::BeginListBox("##entries", {-FLT_MIN, height});
    ImGui::PopStyleColor();
    if (!visible) return clicked;

    if (!recent.empty()) {
        clicked = draw_recent(recent);
        text("IN THIS FOLDER", palette::faint, Font::caption);
    }
    const std::vector<const FolderEntry*> found = matches(chooser);
    ImGuiListClipper rows;
    rows.Begin(static_cast<int>(found.size()));
    while (rows.Step()) {
        for (int i = rows.DisplayStart; i < rows.DisplayEnd; ++i) {
            const FolderEntry& entry = *found[i];
            const std::string label = printable(entry.name) + (entry.is_folder ? "/" : "");
            if (list_item(i, label, false, entry.is_folder ? palette::faint : palette::text)) clicked = entry.name;
        }
    }
    if (!chooser.problem.empty()) paragraph(chooser.problem, palette::bad);
    ImGui::EndListBox();
    return clicked;
}

}  // namespace

void draw_open_panel(Workspace& workspace) {
    ViewerState& state = workspace.state;
    FileChooser& chooser = state.chooser;
    begin_card({.id = "open", .area = {.size = state.window.framebuffer}, .width = 560, .takes_input = true});
    text(state.question.title, palette::text, Font::strong);
    fitted_text(printable(chooser.folder.string()), palette::faint);
    draw_name_field(chooser);
    const bool lists_recent = state.question.offers_recent && chooser.typed.empty() && !chooser.has_moved;
    const std::optional<std::string> clicked =
        draw_entries(chooser, lists_recent ? workspace.recent() : std::vector<fs::path>());
    if (button("Cancel", "Esc", share_of_row(2))) state.overlay = Overlay::none;
    ImGui::SameLine();
    const bool confirmed = button("Open", "Enter", 0, Emphasis::primary) || std::exchange(chooser.confirmed, false);
    ImGui::End();

    if (!clicked && !confirmed) return;
    if (const auto file = clicked ? choose(chooser, *clicked) : choose_typed(chooser)) {
        state.overlay = Overlay::none;
        std::exchange(state.question, {}).then(*file);
    }
}

}  // namespace tintype::viewer
