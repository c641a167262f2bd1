#include <algorithm>

#include "core/text.h"
#include "viewer/panels/panels.h"
#include "viewer/panels/widgets.h"

namespace tintype::viewer {
namespace {

constexpr float top = 0, middle = 0.5, bottom = 1;
constexpr float widest = 560;

void draw_message(const char* id, const Rect& area, float height_in_area, const std::string& message,
                  const char* error_title = nullptr) {
    const float room = area.size.x / ImGui::GetIO().DisplayFramebufferScale.x - scaled(60);
    ImGui::PushStyleVar(ImGuiStyleVar_WindowPadding, {scaled(16), scaled(10)});
    begin_card({.id = id, .area = area, .height_in_area = height_in_area});
    ImGui::PopStyleVar();
    if (error_title != nullptr) text(error_title, palette::bad, Font::caption);
    ImGui::PushTextWrapPos(std::clamp(room, scaled(100), scaled(widest)));
    text(message);
    ImGui::PopTextWrapPos();
    ImGui::End();
}

}  // namespace

void draw_notices(const Session& session) {
    const Rect area = image_area(session.state);
    const RenderStatus& status = session.status();
    if (status.activity == Activity::failed) {
        draw_message("failure", area, middle, status.failure, "RENDERING STOPPED");
    } else if (status.activity == Activity::preparing) {
        draw_message("preparing", area, middle, "Preparing...");
    }

    if (!session.loading().empty()) {
        draw_message("work", area, top, "Opening " + printable(session.loading()) + "...");
    } else if (session.saving()) {
        draw_message("work", area, top, status.film.full_samples() > 0 ? "Saving..." : "Saving after this pass...");
    }

    if (const std::optional<Notice>& notice = session.state.notice) {
        draw_message("notice", area, bottom, notice->text, notice->is_error ? "ERROR (ESC DISMISSES)" : nullptr);
    }
}

}  // namespace tintype::viewer
