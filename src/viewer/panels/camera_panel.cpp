#include "core/text.h"
#include "viewer/panels/panels.h"
#include "viewer/panels/widgets.h"

namespace tintype::viewer {
namespace {

void draw_camera_choice(ViewerState& state) {
    const std::vector<Camera>& cameras = state.scene.cameras;
    const Camera& chosen = cameras[state.chosen_camera];
    const std::string title = printable(chosen.name) + (same_view(chosen, state.rig.camera) ? "" : ", changed");
    control_label("View");
    if (!ImGui::BeginCombo("##camera", title.c_str())) return;
    for (int i = 0; i < std::ssize(cameras); ++i) {
        if (list_item(i, printable(cameras[i].name), &cameras[i] == &chosen)) choose_camera(state, i);
    }
    ImGui::EndCombo();
}

void draw_lens(CameraRig& rig) {
    Camera& camera = rig.camera;
    if (camera.projection == Projection::orthographic) {
        control_label("Extent");
        slider("##extent", camera.orthographic_extent, {rig.scene_radius / 100, rig.scene_radius * 10, true}, "%.3g");
        return;
    }
    control_label("Field of view");
    slider("##fov", camera.fov_degrees, {1, 150}, "%.1f\u00b0");

    control_label("Aperture");
    const char* format = camera.aperture_radius > 0 ? "%.3g" : "Pinhole";
    // A camera that has no focus of its own would focus on its target, which may be anywhere along the view.
    const double focus = camera.aperture_radius > 0 ? focus_depth(camera) : pivot_depth(rig);
    if (slider("##aperture", camera.aperture_radius, {0, focus / 20}, format)) camera.focus_distance = focus;
    tooltip("The lens's radius in scene units. Double-click the picture to focus.");
}

}  // namespace

void draw_camera_panel(ViewerState& state) {
    heading("CAMERA");
    draw_camera_choice(state);
    draw_lens(state.rig);
}

}  // namespace tintype::viewer
