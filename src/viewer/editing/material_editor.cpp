#include "viewer/editing/material_editor.h"

#include <fmt/core.h>

#include "core/text.h"
#include "scene/edit/material_edits.h"
#include "scene/presets.h"
#include "viewer/editing/rows.h"

namespace tintype::viewer {
namespace {

void draw_presets(Swatches& swatches, MaterialEdit& edit) {
    control_label("Preset");
    if (button(fmt::format("{}###preset", edit.preset.empty() ? "Choose..." : caption_for(edit.preset)).c_str(),
               "Start again from a ready-made material"))
        ImGui::OpenPopup("presets");
    if (!ImGui::BeginPopup("presets")) return;
    constexpr int columns = 7;
    int drawn = 0;
    for (const MaterialPreset& preset : material_presets()) {
        if (drawn++ % columns > 0) ImGui::SameLine();
        const std::string name(preset.name);
        if (swatches.button({"studio", name}, caption_for(name), std::string(preset.family), scaled(84),
                            edit.preset == name))
            edit = {.preset = name};
    }
    ImGui::EndPopup();
}

/// A mix has no surface of its own.
void draw_ingredients(Editor& editor, const MaterialChoice& choice) {
    hint(choice.by_side ? "Its front and its back are these materials:" : "It is a mix of these materials:");
    for (const MaterialId material : {choice.first, choice.second}) {
        const Part part{PartKind::material, material};
        if (list_item(static_cast<int>(material), label_of(editor.parts(), part))) editor.outline.reveal(part);
        tooltip("Edit this one");
    }
}

class MaterialRows {
public:
    MaterialRows(Workspace& workspace, uint32_t material, MaterialEdit& edit, MaterialEdit own)
        : workspace_(workspace), material_(material), edit_(edit), own_(std::move(own)) {}

    void draw_section(std::string_view section) {
        for (const MaterialParameter& parameter : material_parameters()) {
            if (parameter.section != section || !parameter.is_set(own_)) continue;
            ImGui::PushID(&parameter);
            const ImVec2 start = ImGui::GetCursorPos();
            draw_value(parameter);
            if (parameter.map != MaterialParameter::Map::absent) draw_texture_button(parameter, start);
            ImGui::PopID();
        }
        if (bool thin = edit_.thin.value_or(own_.thin.value_or(false));
            section == "Glass" && own_.thin &&
            checkbox("Thin-walled", thin, "A pane or a bubble, which does not bend light")) {
            edit_.thin = thin;
        }
    }

private:
    void draw_value(const MaterialParameter& parameter) {
        const std::string label(parameter.label), help(parameter.help);
        if (parameter.color != nullptr) {
            std::optional<glm::vec3> color = edit_.*parameter.color;
            color_row(label.c_str(), color, own_.*parameter.color, help);
            if (parameter.key == "color" && color != edit_.color) recolor(edit_, own_, *color);
            edit_.*parameter.color = color;
        } else if (parameter.key == "emission_strength") {
            strength_row(label.c_str(), edit_.emission_strength, own_.emission_strength, help);
        } else {
            const double bump = workspace_.state.scene.footing.radius / 50;
            const SliderRange range = parameter.key == "bump_height" ? SliderRange{-bump, bump}
                                      : parameter.most == 10
                                          ? SliderRange{parameter.least, 3}
                                          : SliderRange{parameter.least, std::min(parameter.most, 1500.0f)};
            slider_row(label.c_str(), edit_.*parameter.number, own_.*parameter.number, range,
                       range.high > 10  ? "%.0f"
                       : range.high < 1 ? "%.2g"
                                        : "%.2f",
                       help);
        }
    }

    /// A small square at the end of the label, which is filled if the parameter has a texture.
    void draw_texture_button(const MaterialParameter& parameter, ImVec2 row) {
        const auto chosen = edit_.textures.find(parameter.map_key);
        const bool is_edited = chosen != edit_.textures.end(), has_own = own_.textures.contains(parameter.map_key);
        const bool has_one = is_edited ? chosen->second != nullptr : has_own;
        const ImVec2 next = ImGui::GetCursorPos();
        const float side = scaled(10), height = ImGui::GetFrameHeight();
        ImGui::SetCursorPos({row.x + label_width() - scaled(18), row.y});
        const ImVec2 at = ImGui::GetCursorScreenPos(), corner(at.x + scaled(3), at.y + (height - side) / 2),
                     end(corner.x + side, corner.y + side);
        if (ImGui::InvisibleButton("texture", {scaled(16), height})) ImGui::OpenPopup("texture");
        ImDrawList& list = *ImGui::GetWindowDrawList();
        if (has_one) list.AddRectFilled(corner, end, palette::accent, scaled(2));
        list.AddRect(corner, end,
                     ImGui::IsItemHovered() ? palette::text
                     : has_one              ? palette::accent
                                            : palette::pressed,
                     scaled(2));
        tooltip(!has_one    ? "Give it a texture"
                : is_edited ? printable(chosen->second->file.filename().string())
                            : "It has a texture, which the value multiplies");
        ImGui::SetCursorPos(next);

        if (!ImGui::BeginPopup("texture")) return;
        ImGui::Dummy({scaled(150), 0});
        if (list_item(0, "Choose an image...")) {
            ask_for_file(workspace_.state, "Choose a texture", FileKinds::images,
                         [&workspace = workspace_, material = material_, &parameter](const fs::path& file) {
                             workspace.set_texture(material, parameter, file);
                         });
        }
        if (has_own && has_one && list_item(1, "No texture")) edit_.textures[std::string(parameter.map_key)] = nullptr;
        if (is_edited && list_item(2, has_own ? "The file's own" : "No texture")) edit_.textures.erase(chosen);
        ImGui::EndPopup();
    }

    Workspace& workspace_;
    uint32_t material_;
    MaterialEdit& edit_;
    MaterialEdit own_;
};

}  // namespace

void draw_material_editor(Workspace& workspace, Swatches& swatches, uint32_t material) {
    Editor& editor = *workspace.editor();
    const SceneParts& parts = editor.parts();
    const Material& own = parts.materials[material];
    const Part part{PartKind::material, material};
    MaterialEdit edit = editor.material_edit(material);
    if (title("MATERIAL", label_of(parts, part), is_edited(parts, editor.edits(), part))) edit = {};
    const auto users = static_cast<size_t>(std::ranges::count(parts.objects, material, &Object::material));
    if (users > 1) text(fmt::format("Shared by {}", counted(users, "object")), palette::faint);
    if (own.boundary_only) return hint("It is invisible, and only holds a medium such as fog.");

    const Material start = edited(own, {.preset = edit.preset});
    MaterialRows rows(workspace, material, edit, values_of(start));
    if (emits(own)) rows.draw_section("Glow");
    draw_presets(swatches, edit);
    if (start.choice) draw_ingredients(editor, *start.choice);
    rows.draw_section("Surface");
    if (!emits(own) && folding_heading("GLOW", false)) rows.draw_section("Glow");
    for (const auto& [caption, section] : {std::pair("GLASS", "Glass"), {"COATS", "Coats"}, {"RELIEF", "Relief"}}) {
        if (!start.choice && folding_heading(caption, false)) rows.draw_section(section);
    }
    if (edit != editor.material_edit(material)) editor.edit_material(material, edit);
}

}  // namespace tintype::viewer
