#include "core/text.h"
#include "viewer/panels/panels.h"
#include "viewer/panels/widgets.h"

namespace tintype::viewer {

void draw_unsaved_panel(Session& session) {
    const Unsaved unsaved = session.unsaved();
    begin_card(
        {.id = "unsaved", .area = {.size = session.state.window.framebuffer}, .width = 460, .takes_input = true});
    text(unsaved.render_seconds || unsaved.edits ? "Save first?" : "Stop the render?", palette::text, Font::strong);
    if (unsaved.render_seconds) {
        paragraph("This view has " + format_duration(*unsaved.render_seconds) +
                  " of rendering that is not saved. An EXR keeps every sample, and can be opened to go on.");
    }
    if (unsaved.edits) paragraph("The scene has edits that are not saved. They can be kept as a small TOML scene.");
    if (unsaved.sequence) paragraph("Files are still being rendered. Those that are finished stay.");
    ImGui::Dummy({0, scaled(6)});

    const float width = share_of_row(3);
    if (button("Go back", "Esc", width)) session.state.overlay = Overlay::none;
    ImGui::SameLine();
    if (button("Don't save", "When quitting, Ctrl+Q again does the same", width)) session.leave_without_saving();
    ImGui::SameLine();
    if (button("Save", "Enter", 0, Emphasis::primary)) {
        session.save_and_leave();
    }
    ImGui::End();
}

}  // namespace tintype::viewer
