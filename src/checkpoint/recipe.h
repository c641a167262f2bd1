#pragma once

#include <array>
#include <optional>
#include <set>
#include <string_view>

#include "checkpoint/fingerprint.h"
#include "checkpoint/source.h"
#include "image/tone_map.h"
#include "render/accumulation.h"

namespace tintype {

/// Part `index`, from 0, of `count`.
struct Shard {
    uint32_t index = 0, count = 1;

    bool operator==(const Shard&) const = default;
};

/// When the render was to stop, so that one that was interrupted can be finished.
struct Target {
    std::optional<uint32_t> samples;  // of all the shards together
    std::optional<double> seconds;
    std::optional<double> noise_percent;
    std::optional<Shard> shard;  // needs `samples`

    bool operator==(const Target&) const = default;
};

struct LayerName {
    std::string_view name;
    FilmLayer layer;
};

/// The layers that an EXR can be given besides its colour.
inline constexpr std::array<LayerName, 6> saved_layers{{{"albedo", FilmLayer::albedo},
                                                        {"normal", FilmLayer::normal},
                                                        {"depth", FilmLayer::depth},
                                                        {"position", FilmLayer::position},
                                                        {"variance", FilmLayer::variance},
                                                        {"samples", FilmLayer::samples}}};

/// What a saved render records beyond its Accumulation, which knows the camera, the settings and the samples.
struct Recipe {
    SceneSource source;
    Fingerprint fingerprint;
    Look look;
    std::set<FilmLayer> layers;  // of `saved_layers`
    bool denoise = false;        // whether the finished picture is to be denoised
    Target target;
    double seconds = 0;  // spent rendering these samples, by all runs together
};

/// A render that can be continued.
struct Checkpoint {
    Recipe recipe;
    Accumulation accumulation;
};

/// What the Renderer must gather for the recipe's layers and for the denoiser.
FilmLayers film_layers_for(const Recipe& recipe);

}  // namespace tintype
