#include <algorithm>

#include "core/text.h"
#include "viewer/panels/panels.h"
#include "viewer/panels/widgets.h"

namespace tintype::viewer {

void draw_warnings_panel(const SceneFacts& scene) {
    constexpr size_t most_listed = 100;
    const size_t count = scene.warnings.size();
    if (count == 0) return;
    heading(format_count(count) + (count == 1 ? " WARNING" : " WARNINGS"));
    for (size_t i = 0; i < std::min(count, most_listed); ++i) {
        text("!", palette::accent);
        ImGui::SameLine();
        paragraph(scene.warnings[i]);
    }
    if (count > most_listed) paragraph("`tintype info` lists the rest.", palette::faint);
}

}  // namespace tintype::viewer
