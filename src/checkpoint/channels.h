#pragma once

#include <string>

#include "checkpoint/recipe.h"
#include "image/exr_file.h"

// A film as EXR channels.

namespace tintype {

/// All that is needed to continue the film, with the layers that the recipe asks for. Sums are stored as means.
ExrChannels film_channels(const Accumulation& accumulation, const Recipe& recipe);

/// Adds the channels that are only for other programs to read, and are worked out from the others.
void add_derived_channels(ExrChannels& channels, const Accumulation& accumulation, const Recipe& recipe);

void add_denoised_channels(ExrChannels& channels, const FloatImage& denoised);

bool has_halves(const ExrFile& file);

/// Reads what film_channels gave. Throws Error.
ExrChannels read_film_channels(ExrFile& file);

/// One digest for the channels' names and values.
std::string checksum_of(const ExrChannels& channels);

/// Fills in the rasters. Throws Error, with no `where`, for values that no render could have.
void restore_film(Accumulation& accumulation, const ExrChannels& channels, glm::ivec2 size);

}  // namespace tintype
