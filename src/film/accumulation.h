#pragma once

#include <optional>

#include "film/host_film.h"
#include "film/legend.h"
#include "film/noise.h"
#include "film/sample_set.h"
#include "image/image.h"
#include "scene/settings.h"

namespace tintype {

/// A copy of the film on the host, with the settings that filled it. It is all that a Renderer needs to go on.
struct Accumulation {
    RenderSettings settings;  // further samples take its seed, whatever others `held` has
    uint32_t samples = 0;     // samples_reached by `held`
    HostFilm film;
    SampleSet held;
    FilmLegend legend;
};

/// The running average: linear, premultiplied, and the same bits that the viewer is given.
FloatImage average(const Accumulation& accumulation);

/// The same before it is laid over a backdrop's colour, which is what a denoiser and `develop` take.
FloatImage foreground(const Accumulation& accumulation);

bool has_layer(const Accumulation& accumulation, FilmLayer layer);

/// Throws Error unless it has the layer. It must have that light group, if the layer is one of those.
FloatImage layer_image(const Accumulation& accumulation, FilmLayer layer, uint32_t light_group = 0);

/// One array of a film.
struct LayerChoice {
    FilmLayer layer;
    uint32_t light_group = 0;
};

/// `name` is "color", one of the `saved_layers`, or "light:" and the name of a group. Throws Error unless it is the
/// colour or among `asked`, and is one array.
LayerChoice choose_layer(std::string_view name, const std::set<FilmLayer>& asked, const FilmLegend& legend);

/// Unset until most pixels have an even and an odd sample.
std::optional<Noise> noise_of(const Accumulation& accumulation);

/// Throws Error unless its sums and samples fit its resolution.
void check_accumulation(const Accumulation& accumulation);

/// Adds the samples of `more`, and every layer that either has. That they are of the same scene and settings is for the
/// caller to check. Throws Error, and changes nothing, if their sizes differ or they share a sample.
void add_samples(Accumulation& sum, const Accumulation& more);

}  // namespace tintype
