#include <fmt/core.h>

#include <array>

#include "core/text.h"
#include "denoise/denoiser.h"
#include "viewer/editing/panels.h"
#include "viewer/panels/fields.h"
#include "viewer/panels/panels.h"

namespace tintype::viewer {
namespace {

void draw_layers(SaveChoices& choices) {
    const float left = ImGui::GetCursorPosX(), column = ImGui::GetContentRegionAvail().x / 2;
    int drawn = 0;
    const auto choose = [&](std::string name, std::string_view help, const std::set<FilmLayer>& layers) {
        name.front() -= 'a' - 'A';
        if (name == "Uv") name = "UV";
        std::ranges::replace(name, '_', ' ');
        if (drawn++ % 2 == 1) ImGui::SameLine(left + column);
        bool wanted = std::ranges::includes(choices.layers, layers);
        if (!checkbox(name.c_str(), wanted, fmt::format("A layer of the EXR. {}", help))) return;
        std::erase_if(choices.layers, [&](FilmLayer layer) { return layers.contains(layer); });
        if (wanted) choices.layers.insert(layers.begin(), layers.end());
    };
    for (const LayerInfo& info : saved_layers()) {
        // One still picture has no motion.
        if (info.sum != FilmSum::passes && info.layer != FilmLayer::motion)
            choose(std::string(info.name), info.help, {info.layer});
    }
    choose("passes", "Emission, and direct and indirect diffuse, specular and transmission", layers_named("passes"));
}

void draw_format(ViewerState& state) {
    SaveFormat& format = state.saving.format;
    constexpr std::array formats{"EXR and PNG", "EXR", "PNG", "JPEG", "Radiance HDR", "PFM"};
    choice_field("Format", format, formats,
                 "PNG and JPEG have the exposure and tone map; the rest are linear. Only an EXR can be resumed");
    constexpr std::array depths{"8 bits", "16 bits"};
    if (format == SaveFormat::png)
        segmented_field("Depth", state.look.bit_depth, depths, "16 bits leave room for grading");
}

void draw_choices(ViewerState& state) {
    SaveChoices& choices = state.saving;
    constexpr std::array kinds{"Image", "Turntable", "Snapshots"};
    segmented_field("##kind", choices.kind, kinds,
                    "One image; frames of a full turn about the pivot; or the render at 1, 2, 4, ... samples");
    if (choices.kind == SaveKind::turntable) {
        constexpr std::array outputs{"Frames", "MP4", "WebM"};
        segmented_field("Save as", choices.turntable_output, outputs,
                        "A video has 30 frames a second, and needs ffmpeg. Only WebM can be transparent");
        constexpr std::array movers{"Camera", "Subject"};
        segmented_field("Turn the", choices.spins_subject, movers,
                        "The camera goes around the pivot, or the subject turns under lights that stay");
    }
    const bool is_video = choices.kind == SaveKind::turntable && choices.turntable_output != TurntableOutput::frames;
    if (!is_video) draw_format(state);
    resolution_field("Resolution", choices.resolution, state.resolution, max_image_side,
                     "Any other than the window's is rendered afresh, in the background");
    if (!saves_the_window(state)) {
        count_field("Samples", choices.samples, {1, max_samples_per_pixel}, "For each pixel of each image");
    }
    if (choices.kind == SaveKind::turntable) count_field("Frames", choices.frames, {1, 100'000}, "In one full turn");
    text_field("Folder", choices.folder, "The working folder", "Files get new names there, so none is ever replaced");

    ImGui::Dummy({0, 0});
    const float last_column = ImGui::GetCursorPosX() + ImGui::GetContentRegionAvail().x * 2 / 3;
    bool transparent = settings_to_save(state).transparent;
    if (checkbox("Transparent background", transparent, "Rendered afresh, unless the window has the same")) {
        choices.transparent =
            transparent != state.scene.settings.transparent ? std::optional(transparent) : std::nullopt;
    }
    ImGui::SameLine(last_column);
    const std::optional<Problem> obstacle = why_no_denoiser();
    ImGui::BeginDisabled(obstacle && !choices.denoise);
    checkbox(
        "Denoise", choices.denoise,
        obstacle ? describe(*obstacle) : "An EXR gets it as a layer, and keeps its samples; other formats show it");
    ImGui::EndDisabled();
    if (!is_video && has_exr(choices.format)) draw_layers(choices);
}

std::string action_label(const ViewerState& state) {
    if (saves_the_window(state)) return "Save the image";
    switch (state.saving.kind) {
        case SaveKind::turntable: return "Render " + counted(state.saving.frames, "frame");
        case SaveKind::snapshots: return "Render the snapshots";
        case SaveKind::image: break;
    }
    return "Render and save";
}

void draw_action(Workspace& workspace) {
    ImGui::Dummy({0, 0});
    if (const std::optional<Work> work = workspace.exporting()) {
        fitted_text(work->title);
        progress_line(work->done);
        fitted_text(work->detail, palette::faint);
        if (button("Cancel", "Finished files stay, and the unfinished image is kept as an EXR"))
            workspace.cancel_export();
        return;
    }
    const char* tip = saves_the_window(workspace.state)
                          ? "With the samples that it has now"
                          : "The window's own render waits meanwhile, and keeps its samples";
    if (button((action_label(workspace.state) + "###start").c_str(), tip, 0, Emphasis::primary))
        workspace.save_as_chosen();
}

}  // namespace

void draw_save_tab(Workspace& workspace) {
    draw_choices(workspace.state);
    draw_action(workspace);
    if (workspace.editor() != nullptr) draw_scene_export_section(workspace);
}

}  // namespace tintype::viewer
