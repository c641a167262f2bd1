#include <fmt/core.h>

#include "core/text.h"
#include "viewer/inspection/panels/panels.h"
#include "viewer/panels/fields.h"

namespace tintype::viewer {
namespace {

void draw_denoising(Inspector& inspector) {
    std::string tip = "Open Image Denoise, in the background. The samples stay as they are. N";
    if (const auto& picture = inspector.shown.denoised) {
        tip += fmt::format("\n\n{} took {}.", picture->denoiser, format_duration(picture->seconds));
    }
    checkbox("Denoise", inspector.state.denoise, tip);
    if (!inspector.denoiser.failure().empty()) paragraph(inspector.denoiser.failure(), palette::bad);
}

void draw_region(Inspector& inspector) {
    const std::optional<Rect>& region = inspector.workspace.state.region;
    std::string label = inspector.state.choosing_region ? "Drag over the image" : "Choose...";
    if (region) label = fmt::format("Clear {}x{}", region->size.x, region->size.y);
    control_label("Region");
    if (button((label + "###region").c_str(), "Spends all samples on a part of the image. Ctrl+drag, or R")) {
        inspector.toggle_region();
    }
}

}  // namespace

void draw_display_section(Inspector& inspector) {
    checkbox("Preview filter", inspector.state.preview_filter,
             "Smooths the first samples, and fades as the render converges. It is never saved. P");
    draw_denoising(inspector);
    draw_region(inspector);
}

}  // namespace tintype::viewer
