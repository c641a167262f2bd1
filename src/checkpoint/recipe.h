#pragma once

#include <optional>
#include <set>

#include "film/accumulation.h"
#include "image/tone_map.h"
#include "import/fingerprint.h"
#include "import/source.h"

namespace tintype {

/// Part `index`, from 0, of `count`.
struct Shard {
    uint32_t index = 0, count = 1;

    bool operator==(const Shard&) const = default;
};

/// What a saved render records beyond its Accumulation, which knows the camera, the settings and the samples.
struct Recipe {
    SceneSource source;
    Fingerprint fingerprint;
    Look look;
    std::set<FilmLayer> layers;  // of `saved_layers`
    bool denoise = false;        // whether the finished picture is to be denoised
    StopLimits target;           // so that an interrupted render can be finished; it counts the samples of all shards
    std::optional<Shard> shard;  // needs a target of samples
    double seconds = 0;          // spent rendering these samples, by all runs together
};

/// A render that can be continued.
struct Checkpoint {
    Recipe recipe;
    Accumulation accumulation;
};

inline Settings settings_of(const Recipe& recipe, const RenderSettings& settings) {
    return {settings, recipe.look, recipe.target, recipe.denoise};
}

/// What the Renderer must gather for the recipe's layers and for the denoiser. One light group stands for all.
FilmLayers film_layers_for(const Recipe& recipe);

}  // namespace tintype
