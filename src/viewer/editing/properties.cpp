#include "viewer/editing/properties.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>

#include "core/text.h"
#include "import/environment_file.h"
#include "scene/studios.h"
#include "viewer/editing/rows.h"
#include "viewer/panels/fields.h"
#include "viewer/panels/swatches.h"
#include "viewer/workspace/viewer_state.h"
#include "viewer/workspace/workspace.h"

namespace tintype::viewer {
namespace {

/// Enough decimals to place something in a scene of that size.
std::string length_format(double reach) {
    const double decimals = std::clamp(std::ceil(2.5 - std::log10(reach)), 0.0, 6.0);
    return fmt::format("%.{}f", static_cast<int>(decimals));
}

std::string name_of(const std::string& lighting) {
    if (lighting.empty()) return "The scene's own";
    if (names_environment_file(lighting)) return printable(fs::path(lighting).filename().string());
    if (lighting == "sky") return "Daylight";
    return lighting == "none" || find_studio(lighting) != nullptr ? caption_for(lighting) : "Plain colour";
}

void draw_environment_choice(Editor& editor) {
    control_label("Source");
    if (begin_dropdown("##source", name_of_lighting(editor))) {
        EnvironmentEdit edit = editor.edits().environment;
        const bool replaced = std::exchange(edit.replacement, nullptr) != nullptr;
        int row = 0;
        if (list_item(row++, name_of(editor.first_lighting()) + ", as opened", !replaced))
            editor.edit_environment(edit);
        const auto offer = [&](const std::string& choice, const std::string& name) {
            if (list_item(row++, name, replaced && editor.lighting() == choice)) editor.set_environment(choice);
        };
        for (const Studio& studio : studios()) offer(std::string(studio.name), caption_for(studio.name));
        offer("sky", "Daylight");
        offer("1,1,1", "Plain white");
        offer("none", "None");
        ImGui::EndCombo();
    }
    tooltip("What surrounds the scene and lights it");
}

}  // namespace

void draw_placement(Editor& editor, uint32_t object, double reach, GizmoMode& gizmo) {
    const SceneParts& parts = editor.parts();
    const Object& own = parts.objects[object];
    const Part part{PartKind::object, object};
    ObjectEdit edit = editor.object_edit(object);
    if (title("OBJECT", label_of(parts, part), is_edited(parts, editor.edits(), part))) edit = {};
    const std::string shape = own.mesh == unit_sphere ? "A sphere"
                              : parts.mesh_triangles[own.mesh] == 0
                                  ? "A point cloud"
                                  : counted(parts.mesh_triangles[own.mesh], "triangle");
    text(edit.visible ? shape : shape + ", hidden", palette::faint);

    constexpr std::array modes{"Move", "Turn", "Scale"};
    segmented_field("Handles", gizmo, modes,
                    "What dragging them in the picture does. Shift turns in steps of 15\u00b0");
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

std::string name_of_lighting(const Editor& editor) {
    return editor.reading_environment() ? "Reading..." : name_of(editor.lighting());
}

void ask_for_environment(Workspace& workspace) {
    ask_for_file(workspace.state, "Choose an environment", FileKinds::environments, [&workspace](const fs::path& file) {
        if (workspace.editor() != nullptr) workspace.editor()->set_environment(fs::absolute(file).string());
    });
}

void draw_environment_adjustments(Editor& editor) {
    EnvironmentEdit edit = editor.edits().environment;
    ImGui::BeginDisabled(!editor.surroundings().environment);
    slider_field("Rotation", edit.rotation, {-180, 180}, "%.0f\u00b0",
                 "Turns it around the scene. So does Shift+right drag in the picture");
    std::optional<float> strength = edit.strength;
    strength_row("Strength", strength, 1.0f, "1 is as it comes");
    edit.strength = *strength;
    ImGui::EndDisabled();
    if (edit != editor.edits().environment) editor.edit_environment(edit);
}

void draw_environment_properties(Workspace& workspace) {
    Editor& editor = *workspace.editor();
    if (title("ENVIRONMENT", "Light from all around", editor.edits().environment != EnvironmentEdit{}))
        editor.edit_environment({});
    draw_environment_choice(editor);
    control_label("");
    if (button("Choose an image...", "A latitude-longitude .hdr or .exr. You can also drop one on the window"))
        ask_for_environment(workspace);
    draw_environment_adjustments(editor);
}

}  // namespace tintype::viewer
