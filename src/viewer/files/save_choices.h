#pragma once

#include <glm/vec2.hpp>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "kernel/film/layers.h"

namespace tintype::viewer {

enum class SaveKind { image, turntable, snapshots };
enum class SaveFormat { exr_and_png, exr, png, jpeg, hdr, pfm };
enum class TurntableOutput { frames, mp4, webm };

/// What the Save tab is set to.
struct SaveChoices {
    SaveKind kind = SaveKind::image;
    SaveFormat format = SaveFormat::exr_and_png;
    std::set<FilmLayer> layers;  // for an EXR
    bool denoise = false;
    std::string folder;  // empty for the working folder

    // Unset, these are as in the window.
    std::optional<bool> transparent;
    std::optional<glm::ivec2> resolution;

    // For what is rendered apart from the window.
    uint32_t samples = 256;
    uint32_t frames = 120;
    TurntableOutput turntable_output = TurntableOutput::mp4;
    bool spins_subject = false;  // rather than the camera
};

/// With their dots.
std::vector<std::string> extensions_of(SaveFormat format);

constexpr bool has_exr(SaveFormat format) { return format == SaveFormat::exr_and_png || format == SaveFormat::exr; }

}  // namespace tintype::viewer
