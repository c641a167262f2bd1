#include "core/text.h"
#include "viewer/panels/panels.h"
#include "viewer/panels/widgets.h"

namespace tintype::viewer {
namespace {

void draw_scene_name(const SceneFacts& scene) {
    fitted_text(printable(scene.name), palette::text, Font::strong);
    std::string summary = format_count(scene.triangles) + (scene.triangles == 1 ? " triangle" : " triangles");
    if (const std::optional<uint32_t> bounces = scene.settings.max_bounces) {
        summary += ", " + format_count(*bounces) + (*bounces == 1 ? " bounce" : " bounces");
    }
    fitted_text(summary, palette::faint);
}

void draw_footer(Session& session) {
    ViewerState& state = session.state;
    const float spare = ImGui::GetContentRegionAvail().y - ImGui::GetFrameHeightWithSpacing();
    ImGui::Dummy({0, std::max(spare, scaled(4))});
    const float width = share_of_row(2);
    if (ImGui::Button("Open...", {width, 0})) session.ask_to_open();
    tooltip("Ctrl+O, or drop a scene on the window");
    ImGui::SameLine();
    if (ImGui::Button("Help", {width, 0})) toggle_overlay(state, Overlay::help);
    tooltip("H");
}

}  // namespace

void draw_side_panel(Session& session, const Display& picture) {
    ViewerState& state = session.state;
    const ImGuiIO& io = ImGui::GetIO();
    if (image_area(state).size.x == state.window.framebuffer.x) return;
    const float left = image_area(state).size.x / io.DisplayFramebufferScale.x;

    ImGui::SetNextWindowPos({left, 0});
    ImGui::SetNextWindowSize({io.DisplaySize.x - left, io.DisplaySize.y});
    ImGui::PushStyleVar(ImGuiStyleVar_WindowRounding, 0);
    ImGui::Begin("side", nullptr,
                 ImGuiWindowFlags_NoTitleBar | ImGuiWindowFlags_NoMove | ImGuiWindowFlags_NoResize |
                     ImGuiWindowFlags_NoBringToFrontOnFocus);
    ImGui::PopStyleVar();
    draw_scene_name(state.scene);
    draw_progress_panel(session, picture);
    draw_look_panel(state);
    draw_camera_panel(state);
    draw_warnings_panel(state.scene);
    draw_footer(session);
    ImGui::End();
}

}  // namespace tintype::viewer
