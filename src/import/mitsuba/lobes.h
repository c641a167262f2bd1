#pragma once

#include <vector>

#include "import/mitsuba/textures.h"

// The BSDFs that wrap no other.

namespace tintype::mitsuba {

struct LobeStack {
    std::vector<Lobe> lobes;
    bool transmits = false;  // and so has two sides, where an opaque BSDF is black from behind

    /// If not empty, takes the place of `lobes` behind the surface, where it acts as on a front.
    std::vector<Lobe> back_lobes;
};

/// A type that is not supported gets a warning and the nearest stand-in.
LobeStack read_lobes(const Plugin& bsdf, TextureReader& textures, Warnings& warnings);

/// The approximations of "principled" and "principledthin".
LobeStack read_principled(const Plugin& bsdf, TextureReader& textures, Warnings& warnings);

/// A smooth white lobe with Mitsuba's conventions: light scatters once between microfacets, and the rest is lost.
Lobe plain_lobe(LobeKind kind, float ior = 1.5f);

}  // namespace tintype::mitsuba
