#include <fmt/core.h>

#include <array>

#include "core/text.h"
#include "viewer/inspection/panels/panels.h"
#include "viewer/panels/fields.h"

namespace tintype::viewer {
namespace {

std::string size_in_words(glm::ivec2 size) { return fmt::format("{}x{}", size.x, size.y); }

void draw_sources(LiveComparison& comparison) {
    const float width = share_of_row(comparison.reference() ? 3 : 2);
    if (button("Load...", "An EXR, a PNG or another image. Or drop one on the window", width)) {
        comparison.ask_for_file();
    }
    ImGui::SameLine();
    if (button("Pin", "Keeps the render as it is now, to compare later ones with. C", width)) comparison.pin();
    if (comparison.reference()) {
        ImGui::SameLine();
        if (button("Clear", "Forgets the reference", width)) comparison.clear();
    }
    if (comparison.loading()) progress_line(std::nullopt);
}

void draw_other_size(Inspector& inspector, glm::ivec2 size) {
    paragraph(fmt::format("The reference is {} and the render {}. The error needs them to be the same.",
                          size_in_words(size), size_in_words(inspector.workspace.state.resolution)),
              palette::accent);
    if (button(("Render at " + size_in_words(size)).c_str(), "Starts the render again at the reference's size")) {
        inspector.comparison.match_size();
    }
}

void draw_modes(InspectionState& state) {
    static constexpr std::array modes{"Off", "Flip", "Wipe", "Error"};
    static constexpr std::array sides{"Render", "Reference"}, errors{"Amount", "Darker or brighter"};
    if (CompareMode mode = state.compare;
        segmented_field("##mode", mode, modes, "One at a time, side by side, or how far apart they are")) {
        mode == CompareMode::flip ? flip(state) : compare_by(state, mode);
    }
    if (state.compare == CompareMode::flip) segmented_field("##side", state.flipped, sides, "X flips between them");
    if (double percent = 100 * state.wipe;
        state.compare == CompareMode::wipe &&
        slider_field("Divide at", percent, {0, 100}, "%.0f%%", "Or drag the line over the image")) {
        state.wipe = percent / 100;
    }
    if (state.compare == CompareMode::error) {
        segmented_field("##error", state.signed_error, errors, "How far apart they are, or in which direction");
    }
}

void draw_figures(const Figures& figures) {
    static constexpr std::array<ImU32, verdict_names.size()> colors{palette::good, palette::good, palette::bad,
                                                                    palette::text};
    const Comparison& found = figures.comparison;
    readout("Relative MSE", format_value(found.relative_mse, 3),
            "The mean of (render - reference)^2 / (reference^2 + 0.01)");
    if (found.noise_mse)
        readout("From noise", format_value(*found.noise_mse, 3), "What their variances predict for it");
    readout("Brightness", fmt::format("{:.4f}", found.brightness_ratio), "The render's mean over the reference's");
    readout("Measured at", format_count(figures.samples) + " spp", "Again whenever the samples have grown by half");
    ImGui::Spacing();
    const auto verdict = static_cast<size_t>(found.verdict);
    text(fmt::format("Verdict: {}", verdict_names[verdict]), colors[verdict], Font::strong);
    paragraph(found.explanation, palette::faint);
    for (const std::string& note : found.notes) paragraph(note, palette::faint);
}

}  // namespace

void draw_compare_tab(Inspector& inspector) {
    LiveComparison& comparison = inspector.comparison;
    heading("REFERENCE");
    if (const auto& reference = comparison.reference()) {
        fitted_text(reference->name);
        if (!reference->picture.linear)
            hint("Not linear, so it is compared with the render as exposed and tone mapped.");
    } else {
        hint(
            "Load an image, or pin the render and then change something. Flip between the two, wipe, or see the "
            "error.");
    }
    draw_sources(comparison);
    if (!comparison.reference()) return;

    heading("SHOW");
    draw_modes(inspector.state);
    heading("DIFFERENCE");
    if (!comparison.sizes_match()) return draw_other_size(inspector, comparison.reference()->picture.image.size);
    const FilmStatus& film = inspector.workspace.status().film;
    if (const Figures* figures = comparison.figures_of(film)) return draw_figures(*figures);
    hint(film.full_samples() > 0 ? "Measuring..." : "Measured once the render has a pass at full size.");
}

}  // namespace tintype::viewer
