#include "checkpoint/recipe.h"

namespace tintype {

FilmLayers film_layers_for(const Recipe& recipe) {
    FilmLayers layers;
    for (const FilmLayer layer : recipe.layers) layers.add(sum_of(layer));
    if (recipe.denoise || layers.has(FilmSum::matte)) layers.add(FilmSum::surface);
    if (recipe.denoise) layers.add(FilmSum::sight);
    return layers;
}

}  // namespace tintype
