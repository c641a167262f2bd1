#include "core/text.h"
#include "viewer/panels/panels.h"
#include "viewer/panels/widgets.h"

namespace tintype::viewer {
namespace {

void draw_answers(Session& session, bool can_save) {
    const float width = share_of_row(can_save ? 3 : 2);
    if (button("Go back", "Esc", width)) session.state.overlay = Overlay::none;
    ImGui::SameLine();
    if (can_save) {
        if (button("Don't save", "When quitting, Ctrl+Q again does the same", width)) session.leave_without_saving();
        ImGui::SameLine();
    }
    if (button(can_save ? "Save" : "Stop and quit",
               can_save ? "Under new names, in the folder of the Save tab (Enter)" : "Enter", 0, Emphasis::primary))
        session.save_and_leave();
}

}  // namespace

void draw_unsaved_panel(Session& session) {
    const Unsaved unsaved = session.unsaved();
    begin_card(
        {.id = "unsaved", .area = {.size = session.state.window.framebuffer}, .width = 460, .takes_input = true});
    const bool can_save = unsaved.render_seconds || unsaved.edits;
    text(can_save ? "Save first?" : "Stop the render?", palette::text, Font::strong);
    if (unsaved.render_seconds) {
        paragraph("This view has " + format_duration(*unsaved.render_seconds) +
                  " of rendering that is not saved. An EXR keeps every sample, and can be opened to go on.");
    }
    if (unsaved.edits) paragraph("The scene has edits that are not saved. They can be kept as a small TOML scene.");
    if (unsaved.sequence) paragraph("Files are still being rendered. Those that are finished stay.");
    ImGui::Dummy({0, scaled(6)});

    draw_answers(session, can_save);
    ImGui::End();
}

}  // namespace tintype::viewer
