#pragma once

#include <filesystem>
#include <optional>

#include "image/image.h"
#include "image/tone_map.h"
#include "kernel/film_pixel.h"
#include "render/settings.h"

namespace tintype {

/// A copy of the film on the host, with the settings that filled it.
struct Accumulation {
    RenderSettings settings;
    uint32_t samples = 0;  // that every pixel has taken
    Raster<kernel::FilmPixel> film;
};

/// The running average: linear, premultiplied, and the same bits that the viewer is given.
FloatImage average(const Accumulation& accumulation);

/// Relative standard error in percent, from the difference between the film's two halves. Unset below two samples.
std::optional<double> noise_percent(const Accumulation& accumulation);

/// Writes any format that write_image knows; an EXR also gets the two halves and their counts. Throws Error.
void save(const Accumulation& accumulation, const std::filesystem::path& file, const Look& look);

}  // namespace tintype
