#pragma once

#include "film/accumulation.h"
#include "image/exr_file.h"

// A film as EXR channels.

namespace tintype {

/// The fix for any damage to a saved render.
inline constexpr const char* use_the_original = "use a copy that no other program has rewritten";

/// All that is needed to continue the `kept` sums of the film, under their own names for the `shown` layers. Totals are
/// stored as means.
ExrChannels film_channels(const HostFilm& film, const FilmLayers& kept, const std::set<FilmLayer>& shown);

/// Adds the channels that are only for other programs to read, and are worked out from the others.
void add_derived_channels(ExrChannels& channels, const Accumulation& accumulation, const std::set<FilmLayer>& shown);
void add_image_channels(ExrChannels& channels, const ChannelNames& names, const FloatImage& image);

bool has_halves(const ExrFile& file);

/// Reads what film_channels gave. Throws Error.
ExrChannels read_film_channels(ExrFile& file);

/// One digest for the channels' names and values.
std::string checksum_of(const ExrChannels& channels);

/// Throws Error, with no `where`, for values that no render could have.
HostFilm restore_film(const ExrChannels& channels, glm::ivec2 size);

/// Gives the film those of the `shown` layers that describe the pixels' centres, if the file has them. Throws Error.
void read_center_layers(ExrFile& file, const std::set<FilmLayer>& shown, HostFilm& film);

}  // namespace tintype
