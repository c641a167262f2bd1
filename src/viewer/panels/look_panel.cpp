#include <array>
#include <cmath>

#include "viewer/panels/panels.h"
#include "viewer/panels/widgets.h"

namespace tintype::viewer {

void draw_look_panel(ViewerState& state) {
    Look& look = state.look;
    constexpr std::array<const char*, tone_map_names.size()> titles{"AgX", "ACES", "PBR Neutral", "Plain sRGB"};
    heading("LOOK");

    control_label("Exposure");
    const double middle = state.scene.look.exposure;
    if (double stops = look.exposure; slider("##exposure", stops, {middle - 10, middle + 10}, "%+.1f stops")) {
        look.exposure = static_cast<float>(std::round(stops * 10) / 10) + 0.0f;  // the sum turns -0 into 0
    }
    tooltip("Keeps the samples. The - and + keys step it; Ctrl+click to type.");

    control_label("Tone map");
    if (ImGui::BeginCombo("##tone map", titles[static_cast<size_t>(look.tone_map)])) {
        for (int i = 0; i < std::ssize(titles); ++i) {
            const auto choice = static_cast<ToneMap>(i);
            if (list_item(i, titles[i], choice == look.tone_map)) look.tone_map = choice;
        }
        ImGui::EndCombo();
    }
}

}  // namespace tintype::viewer
