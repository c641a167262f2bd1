#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "core/text.h"
#include "viewer/inspection/panels/panels.h"
#include "viewer/panels/fields.h"
#include "viewer/panels/panels.h"
#include "viewer/workspace/readouts.h"

namespace tintype::viewer {
namespace {

constexpr int largest_fixed_side = 8192;  // the Save tab goes further

void draw_figure(const std::string& figure, const std::string& caption, const std::string& tip) {
    ImGui::BeginGroup();
    text(figure, palette::text, Font::figure);
    ImGui::SetCursorPosY(ImGui::GetCursorPosY() - scaled(7));
    text(caption, palette::faint);
    ImGui::EndGroup();
    tooltip(tip);
}

std::string count_caption(const FilmStatus& film, const ViewerState& state) {
    if (film.is_preview()) return fmt::format("previewing at 1/{}", film.divisor);
    if (!film.has_picture() && film.progress.paths > 0) {
        return fmt::format("first pass {}%", 100 * film.progress.paths / film.size().x / film.size().y);
    }
    if (state.region) return "samples in the region";
    if (state.limits.samples) return "of " + counted(*state.limits.samples, "sample");
    return film.progress.samples == 1 ? "sample a pixel" : "samples a pixel";
}

void draw_progress(Workspace& workspace) {
    ViewerState& state = workspace.state;
    const FilmStatus& film = workspace.status().film;
    const float second_column = ImGui::GetCursorPosX() + share_of_row(2) + ImGui::GetStyle().ItemSpacing.x;
    const uint32_t samples = film.is_preview() ? 0
                             : state.region    ? film.progress.samples_taken()
                                               : film.progress.samples;
    draw_figure(format_count(samples), count_caption(film, state), "What each pixel has, since the view last changed");
    ImGui::SameLine(second_column);
    const Noise noise = film.noise.value_or(Noise{});
    draw_figure(film.noise ? format_noise(noise.greater_percent()) : "-",
                fmt::format("{}{}", noise.greater_name(), state.region ? ", whole image" : ""),
                noise.is_mostly_blur()
                    ? "Photons blur caustics by more than the noise. That fades as samples are added"
                    : "The standard error of a typical pixel, relative to its brightness. Around 1% it is hard to see");

    ImGui::Dummy({0, 0});
    const float width = share_of_row(2);
    if (film.closed && state.scene.closed) {
        const std::string reason = describe(state.scene.closed->reason);
        if (button("Why no more?", "The reason that this saved render takes no more samples", width))
            workspace.report_error(reason);
    } else if (workspace.status().activity == Activity::finished) {
        if (button("Keep going", "Lift the limits, and render on", width)) {
            state.limits = {};
            state.paused = false;
        }
    } else if (button(state.paused ? "Resume" : "Pause", "The samples are kept (Space)", width)) {
        state.paused = !state.paused;
    }
    ImGui::SameLine();
    if (button("Save", "An EXR and a PNG, under a new name (Ctrl+S). The Save tab has more")) workspace.save();
}

void draw_kept_renders(Workspace& workspace) {
    if (workspace.kept().empty()) return;
    heading(workspace.kept().size() == 1 ? "KEPT RENDER" : "KEPT RENDERS");
    const float back_width = scaled(88), save_width = scaled(50), gap = scaled(6);
    const float left = ImGui::GetCursorPosX(),
                room = ImGui::GetContentRegionAvail().x - back_width - save_width - 2 * gap;
    std::optional<uint64_t> to_bring_back, to_save;
    for (const KeptRender& render : workspace.kept()) {
        ImGui::PushID(static_cast<int>(render.id()));
        ImGui::BeginGroup();
        fitted_text(printable(render.scene.name), palette::text, Font::body, room);
        ImGui::SetCursorPosY(ImGui::GetCursorPosY() - scaled(5));
        fitted_text(kept_summary(render), palette::faint, Font::body, room);
        ImGui::EndGroup();
        ImGui::SameLine(left + room + gap);
        const std::string key = &render == &workspace.kept().front() ? " (K)" : "";
        if (button("Bring back", "Its view, edits and samples" + key, back_width)) to_bring_back = render.id();
        ImGui::SameLine(0, gap);
        if (button("Save", "An EXR and a PNG, under a new name", save_width)) to_save = render.id();
        ImGui::PopID();
    }
    if (to_bring_back) workspace.bring_back(*to_bring_back);
    if (to_save) workspace.save_kept(*to_save);
}

void draw_limits(const Workspace& workspace, StopLimits& limits) {
    const FilmStatus& film = workspace.status().film;
    heading("STOP AT");
    // A limit that is switched on starts out ahead of the render.
    const double samples = std::max(256.0, std::exp2(std::ceil(std::log2(film.progress.samples_taken() + 1.0))));
    optional_count_field("Samples", limits.samples, samples, {1, max_samples_per_pixel},
                         "Stop when every pixel has this many samples");
    optional_field("Seconds", limits.seconds, 60 * std::ceil(film.progress.seconds / 60 + 0.01), {0.1, 1e7}, "%g",
                   "Stop after rendering for this many seconds");
    const double noise = film.noise ? film.noise->greater_percent() : 2;
    optional_field("Noise, %", limits.noise_percent, noise > 1 ? 1 : noise / 2, {0.001, 100}, "%.3g",
                   "Stop when the noise has fallen to this");
}

void draw_resolution(ViewerState& state) {
    std::optional<glm::ivec2> fixed = state.resolution_fixed ? std::optional(state.resolution) : std::nullopt;
    if (resolution_field("Resolution", fixed, state.resolution, largest_fixed_side,
                         "Follow the window, or render at a fixed size. Starts again")) {
        fix_resolution(state, fixed);
    }
    const bool held = !state.resolution_fixed && state.resolution != image_area(state).size;
    if (held && button("Fit the window", "The render kept its size, to keep its samples. This starts again")) {
        fix_resolution(state, std::nullopt);
    }
}

void draw_settings(ViewerState& state) {
    if (!folding_heading("SETTINGS", false)) return;
    RenderSettings& settings = state.scene.settings;
    draw_resolution(state);
    optional_count_field("Bounces", settings.max_bounces, 8, {0, 1000},
                         "1 is direct light alone. Any limit darkens the image a little. Starts again");
    checkbox("Adaptive sampling", settings.adaptive,
             "Gives noisy pixels more samples than others, which is slightly biased. Starts again");
    bool finds_caustics = settings.caustics != CausticsMode::off;
    checkbox("Find caustics", finds_caustics,
             "Traces photons through glass and off mirrors, which blurs their light slightly. Starts again");
    settings.caustics = finds_caustics ? CausticsMode::automatic : CausticsMode::off;
    if (bool guides = settings.guiding != GuidingMode::off;
        checkbox("Guide paths", guides, "Learns where light comes from, if that lowers the noise. Starts again")) {
        settings.guiding = guides ? GuidingMode::automatic : GuidingMode::off;
    }
    checkbox("Transparent background", settings.transparent,
             "Hides the environment from the camera, and makes alpha the coverage. Starts again");
    checkbox("Repair shading normals", settings.repair_normals,
             "Avoids black patches and jagged shadow edges on coarse meshes, which is slightly biased. Starts again");
    checkbox("Reload when files change", state.live_reload,
             "Watches the scene and every file that it uses. Ctrl+R reloads at any time");
}

void draw_display_path(const Display& display) {
    switch (display.path()) {
        case DisplayPath::interop:
            return readout("Display", "CUDA interop", "CUDA writes the picture straight into an OpenGL buffer");
        case DisplayPath::copy: return readout("Display", "Host copy", describe(display.why_copying()));
        case DisplayPath::cpu:
            return readout("Display", "CPU upload", "The processor renders, and the picture is uploaded to OpenGL");
    }
}

void draw_details(const PanelContext& context) {
    if (!folding_heading("DETAILS", false)) return;
    const FilmStatus& film = context.workspace.status().film;
    readout("Speed", format_speed(film.samples_per_second()), "Over all pixels");
    readout("Time", format_duration(film.progress.seconds), "Spent rendering this view");
    readout("Device", context.workspace.device().name, "Choose another with --device");
    draw_display_path(context.display);
    readout("Rejected", format_count(film.progress.rejected_samples),
            "Samples that were not finite numbers, and were left out");
}

}  // namespace

void draw_render_tab(const PanelContext& context) {
    Workspace& workspace = context.workspace;
    draw_progress(workspace);
    draw_noise_plot(workspace);
    draw_kept_renders(workspace);
    draw_limits(workspace, workspace.state.limits);
    heading("WHILE IT CONVERGES");
    draw_display_section(context.inspector);
    draw_settings(workspace.state);
    draw_details(context);
}

}  // namespace tintype::viewer
