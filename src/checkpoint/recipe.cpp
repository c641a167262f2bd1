#include "checkpoint/recipe.h"

namespace tintype {

FilmLayers film_layers_for(const Recipe& recipe) {
    const auto wants = [&](FilmLayer layer) { return recipe.layers.contains(layer); };
    return {.surface = recipe.denoise || wants(FilmLayer::albedo) || wants(FilmLayer::normal) ||
                       wants(FilmLayer::depth) || wants(FilmLayer::position),
            .variance = wants(FilmLayer::variance)};
}

}  // namespace tintype
