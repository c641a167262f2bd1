#include <imgui.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <utility>

#include "viewer/panels/fields.h"
#include "viewer/panels/panels.h"
#include "viewer/workspace/wording.h"

namespace tintype::viewer {
namespace {

constexpr float side_button = 52;

/// Narrows the next field, to leave room for a button.
float beside_button() { return scaled(side_button) + ImGui::GetStyle().ItemSpacing.x; }

/// Ten stops to either side of the first exposure, and ten more at a time once the keys or Auto have gone further.
SliderRange exposure_range(double first, double now) {
    const double reached = first + 10 * std::trunc((now - first) / 10.01);
    return {std::min(first, reached) - 10, std::max(first, reached) + 10};
}

void draw_look(Workspace& workspace) {
    Look& look = workspace.state.look;
    heading("LOOK");
    control_label("Exposure");
    ImGui::SetNextItemWidth(-beside_button());
    const SliderRange range = exposure_range(workspace.state.scene.recipe.look.exposure, look.exposure);
    if (double stops = look.exposure; slider("##exposure", stops, range, "%+.1f stops")) {
        look.exposure = static_cast<float>(std::round(stops * 10) / 10) + 0.0f;  // the sum turns -0 into 0
    }
    tooltip("Keeps the samples. The - and + keys step it; Ctrl+click any slider to type");
    ImGui::SameLine();
    if (button("Auto", "Expose for what is in view now")) workspace.meter();

    constexpr std::array<const char*, tone_map_names.size()> tone_maps{"AgX", "ACES", "PBR Neutral", "Plain sRGB"};
    choice_field("Tone map", look.tone_map, tone_maps, "How bright light is fitted to the screen (T). EXRs ignore it");
}

void draw_camera_choice(ViewerState& state) {
    const Camera& chosen = camera_at(state, state.chosen_camera);
    const std::string title = shown_name(chosen.name) + (same_view(chosen, state.rig.camera) ? "" : ", moved");
    control_label("Camera");
    if (begin_dropdown("##camera", title)) {
        for (size_t i = 0; i < camera_count(state); ++i) {
            const std::string name = shown_name(camera_at(state, i).name);
            if (list_item(static_cast<int>(i), name, i == state.chosen_camera)) choose_camera(state, i);
        }
        ImGui::EndCombo();
    } else {
        tooltip("The scene's cameras and your bookmarks. [ and ] step through them");
    }
}

void draw_lens(ViewerState& state) {
    CameraRig& rig = state.rig;
    Camera& camera = rig.camera;
    if (camera.projection == Projection::panorama) return;
    if (camera.projection == Projection::orthographic) {
        slider_field("Extent", camera.orthographic_extent, {rig.scene_radius / 100, rig.scene_radius * 10, true},
                     "%.3g", "How much of the scene the image spans, in its units");
        return;
    }
    slider_field("Field of view", camera.fov_degrees, {1, 150}, "%.1f\u00b0", "Smaller is a longer lens");

    // A camera that has no focus of its own would focus on its target, which may be anywhere along the view.
    double focus = camera.aperture_radius > 0 ? focus_depth(camera) : pivot_depth(rig);
    if (slider_field("Aperture", camera.aperture_radius, {0, focus / 20},
                     camera.aperture_radius > 0 ? "%.3g" : "Pinhole",
                     "The lens's radius in scene units. Wider blurs more of what is out of focus")) {
        camera.focus_distance = focus;
    }
    control_label("Focus");
    ImGui::SetNextItemWidth(-beside_button());
    if (slider("##focus", focus, {rig.scene_radius / 100, rig.scene_radius * 100, true}, "%.4g")) {
        set_pivot_and_focus(rig, camera.eye + axes_of(camera).forward * focus);
    }
    tooltip("The distance that is sharp, in scene units");
    ImGui::SameLine();
    if (button("Pick", "Then click what is to be sharp. A double-click does so at any time", 0,
               state.picking_focus ? Emphasis::primary : Emphasis::plain)) {
        state.picking_focus = !state.picking_focus;
    }
}

void draw_bookmarks(ViewerState& state) {
    heading("BOOKMARKS");
    ImGui::SetNextItemWidth(-beside_button());
    const bool entered =
        text_box("##name", state.bookmark_name, "Name this view", ImGuiInputTextFlags_EnterReturnsTrue);
    tooltip("Optional");
    ImGui::SameLine();
    if (button("Add", "Keep this view, for whenever the scene is opened again (B)") || entered) {
        add_bookmark(state, std::exchange(state.bookmark_name, {}));
    }
    std::optional<size_t> removed;
    for (size_t i = 0; i < state.bookmarks.size(); ++i) {
        const size_t index = state.scene.cameras.size() + i;
        const float remove_width = scaled(12), right = ImGui::GetWindowContentRegionMax().x;
        ImGui::PushID(static_cast<int>(i));
        const bool current = same_view(state.bookmarks[i], state.rig.camera);
        if (list_item(0, shown_name(state.bookmarks[i].name), current, palette::text, 2 * remove_width)) {
            choose_camera(state, index);
        }
        ImGui::SameLine(right - remove_width);
        if (link("\u00d7", "Forget this bookmark", palette::faint)) removed = i;
        ImGui::PopID();
    }
    if (removed) remove_bookmark(state, *removed);
}

}  // namespace

void draw_up_axis(Workspace& workspace) {
    constexpr std::array names{"X", "Y", "Z"};
    int chosen = -1;
    for (int i = 0; i < 3; ++i) chosen = workspace.state.rig.upward[i] > 0.999 ? i : chosen;
    if (segmented_field("Up axis", chosen, names, "For a model that lies on its side (U)")) workspace.stand_on(chosen);
}

void draw_view_tab(Workspace& workspace) {
    ViewerState& state = workspace.state;
    draw_look(workspace);
    heading("CAMERA");
    draw_camera_choice(state);
    draw_lens(state);
    draw_up_axis(workspace);
    if (button("Frame", "Bring the whole subject into view (F)", share_of_row(2))) frame_scene(state);
    ImGui::SameLine();
    if (button("Reset", "Go back to the chosen camera (Home)")) choose_camera(state, state.chosen_camera);
    draw_bookmarks(state);
}

}  // namespace tintype::viewer
