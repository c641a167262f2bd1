#include <algorithm>

#include "core/text.h"
#include "viewer/panels/panels.h"
#include "viewer/panels/widgets.h"

namespace tintype::viewer {
namespace {

void draw_answers(Workspace& workspace, bool can_save) {
    const float width = share_of_row(can_save ? 3 : 2);
    if (button("Go back", "Esc", width)) workspace.state.overlay = Overlay::none;
    ImGui::SameLine();
    if (can_save) {
        if (button("Don't save", "When quitting, Ctrl+Q again does the same", width)) workspace.leave_without_saving();
        ImGui::SameLine();
    }
    if (button(can_save ? "Save" : "Stop and quit",
               can_save ? "Under new names, in the folder of the Save tab (Enter)" : "Enter", 0, Emphasis::primary))
        workspace.save_and_leave();
}

}  // namespace

void draw_unsaved_panel(Workspace& workspace) {
    const Unsaved unsaved = workspace.unsaved();
    begin_card(
        {.id = "unsaved", .area = {.size = workspace.state.window.framebuffer}, .width = 460, .takes_input = true});
    const bool can_save = unsaved.can_be_saved();
    text(can_save ? "Save first?" : "Stop the render?", palette::text, Font::strong);
    if (unsaved.render_seconds) {
        paragraph("This view has " + format_duration(*unsaved.render_seconds) +
                  " of rendering that is not saved. An EXR keeps every sample, and can be opened to go on.");
    }
    for (const KeptRender& render : workspace.kept()) {
        if (std::ranges::count(unsaved.kept_renders, render.id()) == 0) continue;
        paragraph("A kept render is not saved: " + printable(render.scene.name) + ", " + kept_summary(render) + ".");
    }
    if (unsaved.edits) paragraph("The scene has edits that are not saved. They can be kept as a small TOML scene.");
    if (unsaved.sequence) paragraph("Files are still being rendered. Those that are finished stay.");
    ImGui::Dummy({0, scaled(6)});

    draw_answers(workspace, can_save);
    ImGui::End();
}

}  // namespace tintype::viewer
