#include <fmt/core.h>

#include <array>

#include "scene/studios.h"
#include "viewer/editing/properties.h"
#include "viewer/panels/fields.h"
#include "viewer/panels/panels.h"
#include "viewer/workspace/wording.h"

namespace tintype::viewer {
namespace {

void draw_lighting(Workspace& workspace, Swatches& swatches) {
    Editor& editor = *workspace.editor();
    heading("LIGHTING");
    const float width = share_of_row(4);
    int drawn = 0;
    const auto offer = [&](std::string_view name, const std::string& caption, std::string_view tip) {
        if (drawn++ % 4 > 0) ImGui::SameLine();
        const std::string choice(name);
        if (swatches.button({choice, "clay"}, caption, std::string(tip), width, editor.lighting() == choice))
            editor.set_environment(choice);
    };
    for (const Studio& studio : studios()) offer(studio.name, caption_for(studio.name), studio.description);
    offer("sky", "Daylight", "The sun in a clear sky");
    ImGui::SameLine();
    ImGui::BeginGroup();
    if (button("Use an image...", "A latitude-longitude .hdr or .exr. You can also drop one on the window"))
        ask_for_environment(workspace);
    fitted_text(name_of_lighting(editor), palette::faint);
    ImGui::EndGroup();
    draw_environment_adjustments(editor);
    checkbox("Light groups", workspace.state.relights,
             "Keeps each light's share of the picture, so that its colour and strength change without a restart");
}

void draw_backdrop(ViewerState& state) {
    enum class Choice { color, environment, blur, transparent };
    RenderSettings& settings = state.scene.settings;
    heading("BACKDROP");
    if (const auto* color = std::get_if<glm::vec3>(&settings.backdrop)) state.backdrop_color = *color;
    const auto* look = std::get_if<EnvironmentLook>(&settings.backdrop);
    Choice choice = settings.transparent                ? Choice::transparent
                    : look == nullptr                   ? Choice::color
                    : *look == EnvironmentLook::blurred ? Choice::blur
                                                        : Choice::environment;
    constexpr std::array names{"Colour", "Lighting", "Blurred", "None"};
    if (segmented_field("##backdrop", choice, names,
                        "Behind the subject: a colour, what lights it, that out of focus, or nothing")) {
        settings.transparent = choice == Choice::transparent;
        if (choice == Choice::color) settings.backdrop = state.backdrop_color;
        if (choice == Choice::environment) settings.backdrop = EnvironmentLook::sharp;
        if (choice == Choice::blur) settings.backdrop = EnvironmentLook::blurred;
    }
    if (choice == Choice::transparent)
        checkbox("Glass lets it through", settings.transparent_glass,
                 "Clear glass is transparent in the saved image too");
    if (choice != Choice::color) return;

    const float width = share_of_row(4);
    for (const auto& [name, level] : {std::pair("White", 1.0f), {"Grey", 0.18f}, {"Black", 0.0f}}) {
        if (button(name, "No exposure or tone map changes the backdrop's colour", width))
            settings.backdrop = glm::vec3(level);
        ImGui::SameLine();
    }
    if (color_field("##colour", state.backdrop_color, "Any other colour")) settings.backdrop = state.backdrop_color;
}

void draw_floor(ViewerState& state) {
    RenderSettings& settings = state.scene.settings;
    heading("FLOOR");
    constexpr std::array names{"None", "Shadow", "Matte", "Gloss"};
    segmented_field("##floor", settings.floor, names,
                    "An endless floor. Shadow shows only what the subject does to it");
    if (settings.floor == FloorKind::absent) return;
    if (glm::vec3 color = settings.floor_color.value_or(glm::vec3(0.8f));
        settings.floor != FloorKind::shadow && color_field("Colour", color, "Of the floor")) {
        settings.floor_color = color;
    }
    const Footing& footing = state.scene.footing;
    if (double drop = (footing.height - settings.floor_height.value_or(footing.height)) / footing.radius; slider_field(
            "Drop", drop, {-1, 1}, "%.2f", "How far it is under the subject's lowest point, in radii of the subject")) {
        settings.floor_height =
            std::abs(drop) < 0.01 ? std::nullopt : std::optional(footing.height - drop * footing.radius);
    }
}

/// `usual` stands for the empty choice. An entry without a name is chosen by its index.
void draw_choice(const char* label, std::string& chosen, const char* usual, const std::vector<std::string>& names) {
    if (names.empty()) return;
    control_label(label);
    ImGui::PushID(label);
    if (begin_dropdown("##choice", chosen.empty() ? usual : shown_name(chosen))) {
        if (list_item(-1, usual, chosen.empty())) chosen.clear();
        for (int i = 0; i < std::ssize(names); ++i) {
            const std::string name = names[i].empty() ? std::to_string(i) : names[i];
            if (list_item(i, shown_name(name), name == chosen)) chosen = name;
        }
        ImGui::EndCombo();
    }
    ImGui::PopID();
}

void draw_model(Workspace& workspace) {
    const SceneFacts& scene = workspace.state.scene;
    if (!scene.recipe.source.file || scene.recipe.source.is_in_a_program) return;
    heading("MODEL");
    draw_up_axis(workspace);
    ImportOptions options = workspace.import_options();
    draw_choice("Variant", options.variant, "The default", scene.variants);
    std::vector<std::string> clips(scene.clips.size() > 1 ? scene.clips.size() : 0);
    for (size_t i = 0; i < clips.size(); ++i) clips[i] = scene.clips[i].name;
    draw_choice("Animation", options.animation, "All together", clips);
    if (double time = options.frame_time.value_or(0);
        scene.animation_seconds > 0 && slider_field("Time", time, {0, *scene.animation_seconds},
                                                    options.frame_time ? "%.2f s" : "At rest", "Poses the animation")) {
        options.frame_time = time;
    }
    optional_field("Smooth", options.crease_angle, 30, {0, 180}, "%.0f\u00b0",
                   "Shades faceted meshes smoothly, but for edges that are sharper than this", "Off");
    if (options != workspace.import_options()) workspace.reimport(options);
}

}  // namespace

void draw_stage_tab(Workspace& workspace, Swatches& swatches) {
    draw_lighting(workspace, swatches);
    draw_backdrop(workspace.state);
    draw_floor(workspace.state);
    draw_model(workspace);
    if (!ImGui::IsAnyItemActive() && !ImGui::IsAnyMouseDown()) workspace.editor()->finish_step();
}

}  // namespace tintype::viewer
