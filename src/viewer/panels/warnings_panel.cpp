#include <algorithm>

#include "core/text.h"
#include "viewer/panels/panels.h"
#include "viewer/panels/widgets.h"

namespace tintype::viewer {

void draw_warnings_panel(ViewerState& state) {
    constexpr size_t most_listed = 200;
    const std::vector<std::string>& warnings = state.scene.warnings;
    begin_card({.id = "warnings", .area = {.size = state.window.framebuffer}, .width = 680, .takes_input = true});
    fitted_text(counted(warnings.size(), "warning") + " about " + printable(state.scene.name), palette::text,
                Font::strong);
    for (size_t i = 0; i < std::min(warnings.size(), most_listed); ++i) {
        ImGui::Dummy({0, 0});
        text("\u2022", palette::accent);
        ImGui::SameLine();
        paragraph(warnings[i]);
    }
    if (warnings.size() > most_listed) hint("`tintype info` lists the rest.");
    ImGui::Dummy({0, scaled(4)});
    if (button("Copy", "Put the whole list on the clipboard", share_of_row(2))) {
        std::string all;
        for (const std::string& warning : warnings) all += warning + "\n";
        ImGui::SetClipboardText(all.c_str());
    }
    ImGui::SameLine();
    if (button("Close", "Esc") || clicked_outside()) state.overlay = Overlay::none;
    ImGui::End();
}

}  // namespace tintype::viewer
