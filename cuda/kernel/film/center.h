#pragma once

#include "kernel/film/layers.h"

// The layers of the surface at each pixel's centre. They sum nothing: a record is the layer's own one to three floats.

namespace tintype::kernel {

/// Does nothing if the film does not gather that layer.
template <class Value>
TT_INLINE void store(const FilmView& film, FilmSum layer, uint32_t pixel, Value value) {
    if (film.has(layer)) film.records<Value>(layer)[pixel] = value;
}

/// Where the ray through a pixel's centre ends, from which the host works out motion.
struct CenterPoint {
    Hit hit;
    vec3 position;  // or, without a hit, the ray's direction
};

}  // namespace tintype::kernel
