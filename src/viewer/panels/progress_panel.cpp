#include <fmt/core.h>

#include "core/text.h"
#include "viewer/panels/panels.h"
#include "viewer/panels/widgets.h"
#include "viewer/state/readouts.h"

namespace tintype::viewer {
namespace {

std::pair<const char*, ImU32> describe(const RenderStatus& status) {
    switch (status.activity) {
        case Activity::preparing: return {"PREPARING", palette::faint};
        case Activity::paused: return {"PAUSED", palette::faint};
        case Activity::finished: return {"FINISHED", palette::good};
        case Activity::failed: return {"FAILED", palette::bad};
        case Activity::rendering: break;
    }
    return {"RENDERING", palette::accent};
}

std::string count_caption(const Film& film, const StopLimits& limits) {
    if (film.is_preview()) return "samples; previewing";
    if (!film.has_picture() && film.progress.paths > 0) {
        return fmt::format("samples; first pass {}%", 100 * film.progress.paths / film.size().x / film.size().y);
    }
    if (limits.samples)
        return fmt::format("of {} sample{}", format_count(*limits.samples), *limits.samples == 1 ? "" : "s");
    return film.progress.samples == 1 ? "sample a pixel" : "samples a pixel";
}

void draw_sample_count(const RenderStatus& status, const StopLimits& limits) {
    const auto [activity, color] = describe(status);
    ImGui::Dummy({0, scaled(6)});
    text(activity, color, Font::caption);
    ImGui::SetCursorPosY(ImGui::GetCursorPosY() - scaled(6));

    text(format_count(status.film.full_samples()), palette::text, Font::figure);
    ImGui::SameLine();
    const float to_baseline = (font(Font::figure)->Ascent - font(Font::body)->Ascent) * ImGui::GetIO().FontGlobalScale;
    ImGui::SetCursorPosY(ImGui::GetCursorPosY() + to_baseline);
    fitted_text(count_caption(status.film, limits), palette::faint);

    if (const std::optional<double> done = completion(limits, status.film)) {
        ImGui::ProgressBar(static_cast<float>(*done), {-FLT_MIN, scaled(4)}, "");
    }
    ImGui::Dummy({0, 0});
}

void draw_display_path(const Display& picture) {
    switch (picture.path()) {
        case DisplayPath::interop:
            readout("Display", "CUDA interop");
            return tooltip("CUDA writes straight into an OpenGL buffer. No pixel leaves the GPU until you save.");
        case DisplayPath::copy:
            readout("Display", "Host copy");
            return tooltip(tintype::describe(picture.why_copying()));
        case DisplayPath::cpu:
            readout("Display", "CPU upload");
            return tooltip("The processor renders, and the picture is uploaded to OpenGL.");
    }
}

void draw_buttons(Session& session) {
    ViewerState& state = session.state;
    const ImVec2 size(share_of_row(2), 0);
    if (session.status().activity == Activity::finished) {
        if (ImGui::Button("Keep going", size)) {
            state.limits = {};
            state.paused = false;
        }
        tooltip("Render on, with no limit");
    } else {
        if (ImGui::Button(state.paused ? "Resume" : "Pause", size)) state.paused = !state.paused;
        tooltip("Space");
    }
    ImGui::SameLine();
    if (ImGui::Button("Save", size)) session.save();
    tooltip("Ctrl+S: an EXR and a PNG, under a new name in the working folder");
}

}  // namespace

void draw_progress_panel(Session& session, const Display& picture) {
    const ViewerState& state = session.state;
    const Film& film = session.status().film;
    draw_sample_count(session.status(), state.limits);

    readout("Speed", format_speed(film.samples_per_second()));
    readout("Time", format_duration(film.progress.seconds));
    const std::string preview = film.is_preview() ? fmt::format(" at 1/{}", film.divisor) : "";
    readout("Resolution", fmt::format("{} \u00d7 {}{}", state.resolution.x, state.resolution.y, preview));
    readout("Device", session.device().name);
    draw_display_path(picture);
    if (film.progress.rejected_samples > 0) {
        readout("Rejected", format_count(film.progress.rejected_samples));
        tooltip("Samples that were not finite numbers, and were left out");
    }
    ImGui::Dummy({0, 0});
    draw_buttons(session);
}

}  // namespace tintype::viewer
