#include <algorithm>

#include "core/text.h"
#include "viewer/panels/panels.h"
#include "viewer/panels/widgets.h"

namespace tintype::viewer {
namespace {

constexpr float top = 0, middle = 0.5, bottom = 1;
constexpr float widest = 560;

void begin_message(const char* id, const Rect& area, float height_in_area, float width = 0) {
    ImGui::PushStyleVar(ImGuiStyleVar_WindowPadding, {scaled(16), scaled(11)});
    begin_card({.id = id, .area = area, .height_in_area = height_in_area, .width = width});
    ImGui::PopStyleVar();
}

void draw_message(const char* id, const Rect& area, float height_in_area, const std::string& message,
                  const char* error_title = nullptr) {
    const float room = to_interface(area.size).x - scaled(60);
    begin_message(id, area, height_in_area);
    if (error_title != nullptr) text(error_title, palette::bad, Font::caption);
    ImGui::PushTextWrapPos(std::clamp(room, scaled(100), scaled(widest)));
    text(printable(message));
    ImGui::PopTextWrapPos();
    ImGui::End();
}

void draw_work(const Rect& area, const Work& work) {
    begin_message("work", area, middle, 340);
    fitted_text(work.title);
    progress_line(work.done);
    fitted_text(work.detail, palette::faint);
    ImGui::End();
}

}  // namespace

void draw_notices(const Workspace& workspace) {
    const ViewerState& state = workspace.state;
    const Rect area = image_area(state);
    const bool has_status_bar = area.size != state.window.framebuffer;
    if (const std::optional<Work> work = workspace.work(); work && (work->prominent || !has_status_bar)) {
        draw_work(area, *work);
    } else if (workspace.status().activity == Activity::failed) {
        draw_message("failure", area, middle, workspace.status().failure,
                     workspace.editor() != nullptr ? "RENDERING STOPPED" : "NOT OPENED: CTRL+O OPENS ANOTHER FILE");
    }
    if (!state.reload_failure.empty()) {
        draw_message("reload", area, top, state.reload_failure, "NOT RELOADED: THIS IS THE LAST GOOD SCENE");
    }
    if (const std::optional<Notice>& notice = state.notice) {
        draw_message("notice", area, bottom, notice->text, notice->is_error ? "ERROR (ESC DISMISSES)" : nullptr);
    }
}

}  // namespace tintype::viewer
