#include <fmt/core.h>

#include "core/text.h"
#include "viewer/panels/panels.h"
#include "viewer/panels/widgets.h"
#include "viewer/workspace/readouts.h"

namespace tintype::viewer {
namespace {

std::pair<const char*, ImU32> describe(const RenderStatus& status) {
    switch (status.activity) {
        case Activity::preparing: return {"Preparing", palette::faint};
        case Activity::paused: return {"Paused", palette::faint};
        case Activity::finished: return {status.film.closed ? "As saved" : "Finished", palette::good};
        case Activity::failed: return {"Failed", palette::bad};
        case Activity::rendering: break;
    }
    return {status.film.is_preview() ? "Previewing" : "Rendering", palette::accent};
}

void draw_activity(const char* name, ImU32 color) {
    const ImVec2 at = ImGui::GetCursorScreenPos();
    const float radius = scaled(4), line = ImGui::GetTextLineHeight();
    ImGui::GetWindowDrawList()->AddCircleFilled({at.x + radius, at.y + line / 2}, radius, color);
    ImGui::Dummy({2 * radius, line});
    ImGui::SameLine();
    text(name);
}

void next_item() { ImGui::SameLine(0, scaled(16)); }

void draw_convergence(const Workspace& workspace) {
    const auto [name, color] = describe(workspace.status());
    draw_activity(name, color);
    const FilmStatus& film = workspace.status().film;
    if (film.full_samples() == 0) return;
    next_item();
    text(progress_summary(film), palette::faint);
    tooltip("Samples a pixel, the noise, and the time spent");
    const std::optional<Estimate> estimate = estimate_for(workspace.state.limits, film, workspace.forecast());
    if (!estimate || workspace.status().activity == Activity::finished) return;
    next_item();
    centred_progress_line(estimate->done, scaled(70));
    ImGui::SameLine();
    text(format_duration(estimate->seconds_left) + " left");
    tooltip("Until the first of the limits in the Render tab");
}

void draw_work(Workspace& workspace, const Work& work) {
    draw_activity(work.title.c_str(), palette::accent);
    next_item();
    centred_progress_line(work.done, scaled(110));
    ImGui::SameLine();
    text(work.detail, palette::faint);
    if (!work.can_cancel) return;
    next_item();
    if (link("Cancel", "Stop this")) workspace.cancel_work();
}

std::string idle_text(const Workspace& workspace) {
    const ViewerState& state = workspace.state;
    if (state.picking_focus) return "Click what is to be sharp";
    if (state.placing_highlight) return "Click where the highlight is to be";
    if (!state.scene.recipe.source.file && state.rig.camera == camera_at(state, state.scene.first_camera)) {
        return "Drop a scene here, or press H for help";
    }
    return fmt::format("{} \u00d7 {}  \u00b7  {}", state.resolution.x, state.resolution.y,
                       format_speed(workspace.status().film.samples_per_second()));
}

/// Left out if there is no room at all.
void draw_at_right(const std::string& words, ImU32 color) {
    next_item();
    const float room = ImGui::GetContentRegionAvail().x;
    if (room < scaled(60)) return;
    ImGui::SetCursorPosX(ImGui::GetCursorPosX() + std::max(room - ImGui::CalcTextSize(words.c_str()).x - 1, 0.0f));
    fitted_text(words, color);
}

void draw_badges(const PanelContext& context) {
    std::vector<Badge> badges = badges_of(context.workspace.state);
    for (Badge& more : context.inspector.badges()) badges.push_back(std::move(more));
    for (const Badge& badge : badges) {
        ImGui::SameLine(0, scaled(&badge == badges.data() ? 16 : 6));
        pill(badge.text, badge.tip);
    }
}

}  // namespace

void draw_status_bar(const PanelContext& context) {
    Workspace& workspace = context.workspace;
    const glm::ivec2 window = workspace.state.window.framebuffer, image = image_area(workspace.state).size;
    const int height = panels_size(workspace.state.window.content_scale).y;
    if (image == window) {  // with the panels hidden, only what alters the picture is still named
        if (window.y < 4 * height) return;
        ImGui::SetNextWindowBgAlpha(0);
        begin_bar("status", {.origin = {0, window.y - height}, .size = {window.x, height}}, {0, 6});
        draw_badges(context);
        return ImGui::End();
    }
    ImGui::PushStyleColor(ImGuiCol_WindowBg, palette::bar);
    begin_bar("status", {.origin = {0, image.y}, .size = {window.x, height}}, {12, 6});
    ImGui::PopStyleColor();
    if (const std::optional<Work> work = workspace.work()) {
        draw_work(workspace, *work);
        request_frame_in(0.25);
    } else {
        draw_convergence(workspace);
    }
    draw_badges(context);
    const bool is_busy =
        workspace.state.picking_focus || workspace.state.placing_highlight || workspace.state.overlay != Overlay::none;
    const std::string pixel = is_busy ? "" : context.inspector.status_text();
    draw_at_right(pixel.empty() ? idle_text(workspace) : pixel, pixel.empty() ? palette::faint : palette::text);
    ImGui::End();
}

}  // namespace tintype::viewer
