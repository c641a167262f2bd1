#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "core/text.h"
#include "viewer/editing/panels.h"
#include "viewer/inspection/panels/panels.h"
#include "viewer/panels/panels.h"
#include "viewer/panels/widgets.h"

namespace tintype::viewer {
namespace {

constexpr float header_height = 92, tab_height = 30;

struct TabTitle {
    const char *name, *tip;
};

/// In the order of Tab.
constexpr std::array<TabTitle, 7> tab_titles{
    {{"Stage", "Lighting, backdrop and floor, and the model's variant and pose"},
     {"Render", "Progress, noise and when to stop"},
     {"View", "Exposure, camera and bookmarks"},
     {"Scene", "Edit objects, materials, lights and the environment"},
     {"Inspect", "Layers, histogram, pixels and their paths"},
     {"Compare", "Against a reference image, or an earlier render"},
     {"Save", "Images, turntables, snapshots and edits"}}};

void draw_header(Workspace& workspace) {
    ViewerState& state = workspace.state;
    const float open_width = scaled(62), help_width = ImGui::GetFrameHeight(), gap = scaled(6);
    const float room = ImGui::GetContentRegionAvail().x - open_width - help_width - 2 * gap;
    const ImVec2 corner = ImGui::GetCursorPos();

    ImGui::SetCursorPosY(corner.y + scaled(3));
    fitted_text(printable(state.scene.name), palette::text, Font::strong, room);
    const uint64_t triangles = state.scene.triangles, points = state.scene.points;
    text(points > triangles ? counted(points, "point")
         : triangles > 0    ? counted(triangles, "triangle")
                            : "No meshes",
         palette::faint);
    if (const size_t count = state.scene.warnings.size(); count > 0) {
        ImGui::SameLine(0, scaled(12));
        if (link(counted(count, "warning"), "What was approximated or left out"))
            toggle_overlay(state, Overlay::warnings);
    }

    ImGui::SetCursorPos({corner.x + room + gap, corner.y});
    if (button("Open", "A scene, a saved render or an environment. Ctrl+O, or drop it on the window", open_width)) {
        workspace.ask_to_open();
    }
    ImGui::SameLine(0, gap);
    if (button("?", "The mouse and the keys (H)", help_width)) toggle_overlay(state, Overlay::help);
}

/// Each title gets its own width and an equal share of what is left.
void draw_tab_titles(Tab& chosen) {
    ImGui::PushFont(font(Font::small));
    float spare = ImGui::GetContentRegionAvail().x + scaled(8);
    for (const TabTitle& title : tab_titles) spare -= ImGui::CalcTextSize(title.name).x;
    const float gap = spare / (tab_titles.size() - 1), height = scaled(tab_height);
    ImVec2 at(ImGui::GetCursorScreenPos().x - scaled(4), scaled(header_height) - height);
    const float bottom = at.y + height, left = ImGui::GetWindowPos().x;
    ImDrawList& list = *ImGui::GetWindowDrawList();
    list.PushClipRectFullScreen();
    list.AddRectFilled({left, bottom - 1}, {left + ImGui::GetWindowWidth(), bottom}, palette::control);
    list.PopClipRect();

    for (size_t i = 0; i < tab_titles.size(); ++i) {
        const auto [name, tip] = tab_titles[i];
        const float width = ImGui::CalcTextSize(name).x;
        ImGui::SetCursorScreenPos({at.x - gap / 2, at.y});
        if (ImGui::InvisibleButton(name, {std::max(width + gap, 1.0f), height})) chosen = static_cast<Tab>(i);
        const bool is_chosen = chosen == static_cast<Tab>(i), lit = is_chosen || ImGui::IsItemHovered();
        tooltip(fmt::format("{} (Ctrl+{})", tip, i));
        list.AddText({at.x, at.y + scaled(7)}, lit ? palette::text : palette::faint, name);
        if (is_chosen) list.AddRectFilled({at.x, bottom - scaled(2)}, {at.x + width, bottom}, palette::accent);
        at.x += width + gap;
    }
    ImGui::PopFont();
}

/// Edits would be lost on a scene that is about to be replaced.
bool can_edit(const Workspace& workspace) {
    const std::optional<Work> work = workspace.work();
    return workspace.editor() != nullptr && !(work && work->prominent);
}

void draw_tab(const PanelContext& context) {
    Workspace& workspace = context.workspace;
    switch (workspace.state.tab) {
        case Tab::stage:
            return can_edit(workspace) ? draw_stage_tab(workspace, *context.swatches) : hint("There is no scene yet.");
        case Tab::render: return draw_render_tab(context);
        case Tab::view: return draw_view_tab(workspace);
        case Tab::scene:
            return can_edit(workspace) ? draw_scene_tab(workspace, *context.swatches)
                                       : hint("There is no scene to edit yet.");
        case Tab::inspect: return draw_inspect_tab(context.inspector);
        case Tab::compare: return draw_compare_tab(context.inspector);
        case Tab::save: return draw_save_tab(workspace);
    }
}

}  // namespace

void draw_side_panel(const PanelContext& context) {
    ViewerState& state = context.workspace.state;
    const glm::ivec2 image = image_area(state).size;
    if (image == state.window.framebuffer) return;

    const int width = state.window.framebuffer.x - image.x;
    const int top = std::min(static_cast<int>(header_height * state.window.content_scale), image.y);
    begin_bar("header", {.origin = {image.x, 0}, .size = {width, top}}, {16, 12});
    draw_header(context.workspace);
    draw_tab_titles(state.tab);
    ImGui::End();
    if (top >= image.y) return;

    // A window for each tab, so that each keeps its place when scrolled.
    const Rect below{.origin = {image.x, top}, .size = {width, image.y - top}};
    begin_bar(tab_titles[static_cast<size_t>(state.tab)].name, below, {16, 14}, true);
    draw_tab(context);
    ImGui::End();
}

}  // namespace tintype::viewer
