#include "viewer/editing/properties.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>

#include "core/text.h"
#include "scene/edit/material_edits.h"
#include "viewer/panels/fields.h"
#include "viewer/workspace/viewer_state.h"

namespace tintype::viewer {
namespace {

constexpr double most_strength = 1e12;

/// A section's heading and the part's name. Returns whether the user asked to take its edit back.
bool title(const char* kind, const std::string& name, bool is_edited) {
    heading(kind);
    const float reset_width = ImGui::CalcTextSize("Reset").x;
    const float right = ImGui::GetCursorPosX() + ImGui::GetContentRegionAvail().x;
    fitted_text(name, palette::text, Font::strong, ImGui::GetContentRegionAvail().x - reset_width - scaled(10));
    if (!is_edited) return false;
    ImGui::SameLine();
    ImGui::SetCursorPosX(right - reset_width);
    ImGui::PushID(kind);
    const bool clicked = link("Reset", "Back to how the scene's file has it", palette::accent);
    ImGui::PopID();
    return clicked;
}

/// Enough decimals to place something in a scene of that size.
std::string length_format(double reach) {
    const double decimals = std::clamp(std::ceil(2.5 - std::log10(reach)), 0.0, 6.0);
    return fmt::format("%.{}f", static_cast<int>(decimals));
}

// Each of these shows `edited` if it is set, else `own`, and sets `edited` when the user changes it. With no `own` the
// part has no such value, and there is no row.

void slider_row(const char* label, std::optional<float>& edited, std::optional<float> own, const SliderRange& range,
                const char* format, const std::string& tip) {
    if (!own) return;
    double value = edited.value_or(*own);
    if (slider_field(label, value, range, format, tip)) edited = static_cast<float>(value);
}

void fraction_row(const char* label, std::optional<float>& edited, std::optional<float> own, const std::string& tip) {
    slider_row(label, edited, own, {0, 1}, "%.2f", tip);
}

void color_row(const char* label, std::optional<glm::vec3>& edited, std::optional<glm::vec3> own,
               const std::string& tip) {
    if (!own) return;
    glm::vec3 value = edited.value_or(*own);
    if (color_field(label, value, tip)) edited = glm::clamp(value, 0.0f, 1.0f);
}

/// Light has no natural range, so a drag changes it in proportion.
void strength_row(const char* label, std::optional<float>& edited, std::optional<float> own, const std::string& tip) {
    if (!own) return;
    double value = edited.value_or(*own);
    const double step = 0.01 * std::max<double>(value, *own > 0 ? *own / 10 : 1);
    const char* format = value >= 100 ? "%.0f" : value >= 0.1 || value == 0 ? "%.2f" : "%.2g";
    if (number_field(label, value, step, {0, most_strength}, format, tip + ". Drag, or double-click to type")) {
        edited = static_cast<float>(value);
    }
}

void draw_surface(MaterialEdit& edit, const MaterialEdit& shown, bool textured) {
    color_row(textured ? "Texture tint" : "Colour", edit.color, shown.color,
              textured ? "Multiplies its colour texture" : "Of the paint, the metal or the glass");
    fraction_row("Roughness", edit.roughness, shown.roughness, "From smooth (0) to rough (1)");
    fraction_row("Metallic", edit.metallic, shown.metallic, "1 is bare metal, which reflects in its own colour");
    fraction_row("Shine", edit.specular, shown.specular, "The gloss of paint or plastic. 0 is chalk");
    fraction_row("Clear coat", edit.clearcoat, shown.clearcoat, "A layer of varnish on top");
    fraction_row("Glass", edit.transmission, shown.transmission, "How much light goes through. 1 is clear glass");
    slider_row("Refraction", edit.ior, shown.ior, {1, 3}, "%.2f",
               "The index of refraction: water is 1.33, glass 1.5 and diamond 2.42. Higher also reflects more");
    if (bool thin = shown.thin.value_or(false);
        shown.thin && checkbox("Thin-walled", thin, "A pane or a bubble, which does not bend light")) {
        edit.thin = thin;
    }
}

void draw_glow(MaterialEdit& edit, const MaterialEdit& shown) {
    strength_row("Glow", edit.emission_strength, shown.emission_strength, "The light that it gives off; 0 is none");
    if (shown.emission_strength > 0.0f) color_row("Glow colour", edit.emission, shown.emission, "Of that light");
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

void draw_placement(Editor& editor, uint32_t object, double reach) {
    const SceneParts& parts = editor.parts();
    const Object& own = parts.objects[object];
    const Part part{PartKind::object, object};
    ObjectEdit edit = editor.object_edit(object);
    if (title("OBJECT", label_of(parts, part), is_edited(parts, editor.edits(), part))) edit = {};
    const std::string shape =
        own.mesh == unit_sphere ? "A sphere" : counted(parts.mesh_triangles[own.mesh], "triangle");
    text(edit.visible ? shape : shape + ", hidden", palette::faint);

    const glm::dvec3 middle = own.to_world * glm::dvec4(parts.local_bounds(own).center(), 1);
    glm::dvec3 position = middle + edit.move;
    if (vector_field("Position", position, reach / 500, length_format(reach).c_str(),
                     "Of its middle: x, y and z. Drag, or double-click to type")) {
        edit.move = position - middle;
    }
    vector_field("Rotation", edit.rotation, 0.5, "%.1f", "Degrees about x, y and z, from how the file has it");
    double size = std::cbrt(std::abs(edit.scale.x * edit.scale.y * edit.scale.z));
    if (const double before = size;
        number_field("Size", size, size / 200, {1e-3, 1e3}, "%.3f", "1 is as the file has it")) {
        edit.scale *= size / before;
    }
    vector_field("Stretch", edit.scale, 0.005, "%.2f", "Its size along each of its own axes. A minus sign mirrors it");
    if (edit != editor.object_edit(object)) editor.edit_object(object, edit);
}

std::string name_of(const LoadedEnvironment& surroundings, bool replaced) {
    if (!replaced) return surroundings.environment ? "The scene's own" : "None";
    if (!surroundings.file.empty()) return printable(surroundings.file.filename().string());
    const std::string& choice = surroundings.choice;
    return choice == "studio" ? "Studio" : choice == "sky" ? "Daylight" : choice == "none" ? "None" : "Plain colour";
}

void draw_environment_choice(Editor& editor, EnvironmentEdit& edit) {
    struct Preset {
        const char *name, *choice;
    };
    constexpr std::array<Preset, 4> presets{
        {{"Studio", "studio"}, {"Daylight", "sky"}, {"Plain white", "1,1,1"}, {"None", "none"}}};
    control_label("Source");
    const bool replaced = edit.replacement != nullptr;
    if (begin_dropdown("##source",
                       editor.reading_environment() ? "Reading..." : name_of(editor.surroundings(), replaced))) {
        if (list_item(-1, "The scene's own", !replaced)) edit.replacement.reset();
        for (int i = 0; i < std::ssize(presets); ++i) {
            const bool chosen = replaced && editor.surroundings().choice == presets[i].choice;
            if (list_item(i, presets[i].name, chosen)) editor.set_environment(presets[i].choice);
        }
        ImGui::EndCombo();
    }
    tooltip("What surrounds the scene and lights it");
}

}  // namespace

void draw_object_properties(Editor& editor, uint32_t object, double reach) {
    const MaterialId material = editor.parts().objects[object].material;
    const bool as_a_lamp = editor.outline.page == PartKind::light;
    if (as_a_lamp) draw_material_properties(editor, material);
    draw_placement(editor, object, reach);
    if (!as_a_lamp) draw_material_properties(editor, material);
}

void draw_material_properties(Editor& editor, uint32_t material) {
    const SceneParts& parts = editor.parts();
    const Material& own = parts.materials[material];
    const Part part{PartKind::material, material};
    MaterialEdit edit = editor.material_edit(material);
    if (title("MATERIAL", label_of(parts, part), is_edited(parts, editor.edits(), part))) edit = {};
    const auto users = static_cast<size_t>(std::ranges::count(parts.objects, material, &Object::material));
    if (users > 1) text(fmt::format("Shared by {}", counted(users, "object")), palette::faint);
    if (own.boundary_only) return hint("It is invisible, and only holds a medium such as fog.");

    MaterialEdit shown = values_of(edited(own, edit));
    shown.emission_strength = edit.emission_strength.value_or(*values_of(own).emission_strength);
    if (emits(own)) draw_glow(edit, shown);
    if (own.choice) draw_ingredients(editor, *own.choice);
    draw_surface(edit, shown, has_color_texture(own));
    fraction_row("Opacity", edit.opacity, shown.opacity, "Below 1, some rays pass as if it were not there");
    if (!emits(own)) draw_glow(edit, shown);
    if (edit != editor.material_edit(material)) editor.edit_material(material, edit);
}

void draw_light_properties(Editor& editor, uint32_t light, double reach) {
    const SceneParts& parts = editor.parts();
    const Part part{PartKind::light, light};
    const LightEdit own = values_of_light(parts, light);
    LightEdit edit = editor.light_edit(light);
    const char* kind = own.size ? "SUN" : own.angle ? "SPOT LIGHT" : "POINT LIGHT";
    if (title(kind, label_of(parts, part), is_edited(parts, editor.edits(), part))) edit = {};
    if (!edit.visible) text("Switched off", palette::faint);

    strength_row("Strength", edit.strength, own.strength,
                 own.size ? "The light on a surface that faces it" : "The light on a surface one unit away");
    color_row("Colour", edit.color, own.color, "Of its light");
    if (glm::dvec3 position = edit.position.value_or(own.position.value_or(glm::dvec3(0)));
        own.position && vector_field("Position", position, reach / 500, length_format(reach).c_str(),
                                     "x, y and z. Drag, or double-click to type")) {
        edit.position = glm::clamp(position, -most_strength, most_strength);
    }
    slider_row(own.size ? "Bearing" : "Aim", edit.azimuth, own.azimuth, {-180, 180}, "%.0f\u00b0",
               "About the y axis: 0 is +z and 90 is +x");
    slider_row(own.size ? "Height" : "Tilt", edit.elevation, own.elevation, {-90, 90}, "%.0f\u00b0",
               "90 is straight up, along +y");
    slider_row("Beam width", edit.angle, own.angle, {1, 180}, "%.0f\u00b0", "The full width of its cone");
    fraction_row("Soft edge", edit.softness, own.softness, "The share of the beam that fades out");
    slider_row("Size", edit.size, own.size, {0, 45}, "%.1f\u00b0", "A larger sun gives softer shadows; ours is 0.5");
    if (edit != editor.light_edit(light)) editor.edit_light(light, edit);
}

void draw_environment_properties(Editor& editor, ViewerState& state,
                                 const std::function<void(const fs::path&)>& use_file) {
    EnvironmentEdit edit = editor.edits().environment;
    if (title("ENVIRONMENT", "Light from all around", edit != EnvironmentEdit{})) edit = {};
    draw_environment_choice(editor, edit);
    control_label("");
    if (button("Choose an image...", "A latitude-longitude .hdr or .exr. You can also drop one on the window")) {
        ask_for_file(state, "Choose an environment", use_file);
    }
    ImGui::BeginDisabled(!editor.surroundings().environment);
    slider_field("Rotation", edit.rotation, {-180, 180}, "%.0f\u00b0", "Turns it around the scene");
    std::optional<float> strength = edit.strength;
    strength_row("Strength", strength, 1.0f, "1 is as it comes");
    edit.strength = *strength;
    ImGui::EndDisabled();
    if (edit != editor.edits().environment) editor.edit_environment(edit);
}

}  // namespace tintype::viewer
