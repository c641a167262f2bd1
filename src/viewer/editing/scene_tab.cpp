#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <utility>

#include "viewer/editing/building.h"
#include "viewer/editing/material_editor.h"
#include "viewer/editing/panels.h"
#include "viewer/editing/properties.h"
#include "viewer/panels/fields.h"
#include "viewer/workspace/workspace.h"

namespace tintype::viewer {
namespace {

constexpr float row_height = 22, eye_width = 24;

/// In the order of PartKind.
constexpr std::array page_names{"Objects", "Materials", "Lights", "World"};

void draw_history(Editor& editor) {
    const std::string undo = editor.history().next_undo(), redo = editor.history().next_redo();
    const float width = share_of_row(3);
    const auto action = [&](const char* label, bool possible, const std::string& tip) {
        ImGui::BeginDisabled(!possible);
        const bool clicked = button(label, tip, width);
        ImGui::EndDisabled();
        return clicked;
    };
    if (action("Undo", !undo.empty(), undo.empty() ? "Nothing to undo" : fmt::format("Undo {} (Ctrl+Z)", undo))) {
        editor.undo();
    }
    ImGui::SameLine();
    if (action("Redo", !redo.empty(), redo.empty() ? "Nothing to redo" : fmt::format("Redo {} (Ctrl+Y)", redo))) {
        editor.redo();
    }
    ImGui::SameLine();
    if (action("Reset all", editor.edits().count() > 0, "Takes back every edit. This can be undone too")) {
        editor.reset_all();
    }
}

void draw_eye(ImVec2 centre, bool open, ImU32 color) {
    ImDrawList& list = *ImGui::GetWindowDrawList();
    const float half_width = scaled(14) / 2, bulge = scaled(8), line = std::max(scaled(1), 1.0f);
    const ImVec2 left(centre.x - half_width, centre.y), right(centre.x + half_width, centre.y);
    list.PathLineTo(left);
    list.PathBezierQuadraticCurveTo({centre.x, centre.y + bulge}, right);
    if (open) list.PathBezierQuadraticCurveTo({centre.x, centre.y - bulge}, left);
    list.PathStroke(color, 0, line);
    if (open) list.AddCircleFilled(centre, scaled(2), color);
}

/// Many files name an object no better than "Mesh011", so its material follows in faint type where there is room.
void draw_row_text(const SceneParts& parts, Part part, ImVec2 at, float width, ImU32 color) {
    ImDrawList& list = *ImGui::GetWindowDrawList();
    const std::string label = label_of(parts, part);
    want_glyphs(label);
    const ImVec4 clip(at.x, at.y, at.x + width, at.y + ImGui::GetTextLineHeight());
    list.AddText(nullptr, 0, at, color, label.c_str(), nullptr, 0, &clip);
    const float room = width - ImGui::CalcTextSize(label.c_str()).x;
    if (room < 0) tooltip(label);
    if (part.kind != PartKind::object) return;
    const std::string material = label_of(parts, {PartKind::material, parts.objects[part.index].material});
    want_glyphs(material);
    const float needed = ImGui::CalcTextSize(material.c_str()).x + scaled(4);
    if (material != label && needed + scaled(12) <= room) {
        list.AddText({at.x + width - needed, at.y}, palette::faint, material.c_str());
    }
}

void draw_row(Editor& editor, Part part) {
    const SceneParts& parts = editor.parts();
    const bool selected = editor.outline.shown(parts) == part, visible = is_visible(parts, editor.edits(), part);
    const bool has_eye = part.kind != PartKind::material;
    const ImVec2 at = ImGui::GetCursorScreenPos();
    const float height = scaled(row_height), full_width = ImGui::GetContentRegionAvail().x, indent = scaled(14);
    const float width = std::max(full_width - (has_eye ? scaled(eye_width) : 0), 1.0f);
    ImDrawList& list = *ImGui::GetWindowDrawList();

    if (ImGui::InvisibleButton("row", {width, height})) editor.outline.selected = part;
    if (selected || ImGui::IsItemHovered()) {
        list.AddRectFilled(at, {at.x + full_width, at.y + height}, selected ? palette::hovered : palette::control,
                           scaled(4));
    }
    if (is_edited(parts, editor.edits(), part)) {
        list.AddCircleFilled({at.x + indent / 2, at.y + height / 2}, scaled(2), palette::accent);
    }
    const ImU32 usual = visible ? palette::text : palette::faint;
    draw_row_text(parts, part, {at.x + indent, at.y + std::round((height - ImGui::GetTextLineHeight()) / 2)},
                  width - indent, selected ? palette::accent : usual);
    if (!has_eye) return;

    ImGui::SameLine(0, 0);
    if (ImGui::InvisibleButton("eye", {scaled(eye_width), height})) editor.toggle_visible(part);
    draw_eye({at.x + width + scaled(eye_width) / 2, at.y + height / 2}, visible,
             ImGui::IsItemHovered() ? palette::text : palette::faint);
    tooltip(visible ? "Hide it" : "Show it");
}

/// Only the rows in sight are drawn.
void draw_rows(Editor& editor, const std::vector<Part>& rows) {
    Outline& outline = editor.outline;
    const float height = scaled(row_height);
    const auto chosen =
        outline.wants_scroll ? std::find(rows.begin(), rows.end(), outline.shown(editor.parts())) : rows.end();
    outline.wants_scroll = false;
    if (chosen != rows.end()) {
        const float top = static_cast<float>(chosen - rows.begin()) * height;
        const float above = top - ImGui::GetScrollY();
        if (above < 0 || above + height > ImGui::GetWindowHeight()) {
            ImGui::SetScrollY(std::max(top - (ImGui::GetWindowHeight() - height) / 2, 0.0f));
            request_frame_in(0);
        }
    }
    ImGui::PushStyleVar(ImGuiStyleVar_ItemSpacing, {0, 0});
    ImGuiListClipper clipper;
    clipper.Begin(static_cast<int>(rows.size()), height);
    while (clipper.Step()) {
        for (int i = clipper.DisplayStart; i < clipper.DisplayEnd; ++i) {
            ImGui::PushID(i);
            draw_row(editor, rows[i]);
            ImGui::PopID();
        }
    }
    ImGui::PopStyleVar();
}

void draw_outliner(Editor& editor) {
    Outline& outline = editor.outline;
    text_field("##search", outline.search, "Search", "Words in a name, or in the name of an object's material");
    const std::vector<Part>& rows = outline.rows(editor.parts(), editor.edits());
    if (rows.empty()) {
        return hint(!outline.search.empty()           ? "Nothing has that name."
                    : outline.page == PartKind::light ? "There are no lamps. Give a material some glow to make one."
                                                      : "There are none.");
    }
    // What the properties below do not need, but always a few rows.
    const float spare_rows = std::floor((ImGui::GetContentRegionAvail().y - scaled(560)) / scaled(row_height));
    const float shown = std::min(std::max(spare_rows, 5.0f), static_cast<float>(rows.size()));
    ImGui::PushStyleColor(ImGuiCol_ChildBg, palette::card);
    if (ImGui::BeginChild(page_names[static_cast<int>(outline.page)], {0, shown * scaled(row_height)})) {
        draw_rows(editor, rows);
    }
    ImGui::EndChild();
    ImGui::PopStyleColor();
}

void draw_add_menu(Workspace& workspace) {
    if (!ImGui::BeginPopup("add")) return;
    constexpr std::array names{"Soft box", "Point light", "Spot light", "Sun", "Sphere", "Box", "Cylinder"};
    ImGui::Dummy({scaled(130), 0});
    for (int i = 0; i < std::ssize(names); ++i) {
        if (list_item(i, names[i])) add_to_scene(*workspace.editor(), workspace.state, static_cast<Addable>(i));
    }
    if (list_item(-1, "Model..."))
        ask_for_file(workspace.state, "Add a model", FileKinds::models,
                     [&workspace](const fs::path& file) { workspace.add_model(file); });
    ImGui::EndPopup();
}

void draw_building_tools(Workspace& workspace) {
    ViewerState& state = workspace.state;
    Editor& editor = *workspace.editor();
    const std::optional<Part> selected = editor.outline.selected;
    const float width = share_of_row(4);
    ImGui::BeginDisabled(state.scene.recipe.source.is_in_a_program);
    if (button("Add...", "A light, a shape or another model", width)) ImGui::OpenPopup("add");
    draw_add_menu(workspace);
    ImGui::SameLine();
    ImGui::BeginDisabled(!selected || selected->kind == PartKind::material);
    if (button("Copy", "Duplicate what is selected (Ctrl+D)", width)) duplicate(editor, state, *selected);
    ImGui::SameLine();
    if (button("Remove", "Take out what was added, or hide what the file has (Delete)", width))
        remove_part(editor, *selected);
    ImGui::EndDisabled();
    ImGui::SameLine();
    if (button("Highlight",
               "Then click a spot. The selected light goes to where it glints there, or else a new one does", 0,
               state.placing_highlight ? Emphasis::primary : Emphasis::plain)) {
        state.placing_highlight = !state.placing_highlight;
    }
    ImGui::EndDisabled();
}

void draw_selected(Workspace& workspace, Swatches& swatches) {
    Editor& editor = *workspace.editor();
    ViewerState& state = workspace.state;
    const Outline& outline = editor.outline;
    const double reach = state.scene.subject.radius() > 0 ? state.scene.subject.radius() : 1;
    if (!outline.selected) return hint("Click something in the picture or in the list to edit it.");
    const auto [kind, index] = *outline.shown(editor.parts());
    if (kind == PartKind::light) return draw_light_properties(editor, index, reach);
    if (kind == PartKind::material) return draw_material_editor(workspace, swatches, index);

    const MaterialId material = editor.parts().objects[index].material;
    const bool as_a_lamp = outline.page == PartKind::light;
    if (as_a_lamp) draw_material_editor(workspace, swatches, material);
    draw_placement(editor, index, reach, state.gizmo);
    if (!as_a_lamp) draw_material_editor(workspace, swatches, material);
}

}  // namespace

void draw_scene_tab(Workspace& workspace, Swatches& swatches) {
    Editor* editor = workspace.editor();
    if (editor == nullptr) return;
    draw_history(*editor);
    draw_building_tools(workspace);
    if (segmented_field("##page", editor->outline.page, page_names, "What to list. World is the environment")) {
        editor->outline.wants_scroll = true;
    }

    // The properties scroll by themselves, so that the list stays in sight.
    if (editor->outline.page != PartKind::environment) draw_outliner(*editor);
    ImGui::Dummy({0, scaled(1)});
    ImGui::BeginChild("properties", {0, std::max(ImGui::GetContentRegionAvail().y, scaled(120))});
    if (editor->outline.page == PartKind::environment) {
        draw_environment_properties(workspace);
    } else {
        draw_selected(workspace, swatches);
    }
    ImGui::EndChild();
    if (!ImGui::IsAnyItemActive() && !ImGui::IsAnyMouseDown()) editor->finish_step();
}

}  // namespace tintype::viewer
