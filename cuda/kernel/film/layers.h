#pragma once

#include "kernel/guiding/splitting.h"

// What a film sums, and what can be read from those sums. src/film/layers.cpp has a row for each of both.

namespace tintype {

/// Each is an array with a record for every pixel, which the file of its name defines together with its stage.
enum class FilmSum : uint8_t { color, surface, variance, blur };
inline constexpr size_t film_sum_count = 4;

/// What can be read from a film, as four floats a pixel. The meanings are those of pbrt-v4's `gbuffer` film, whose
/// camera space has +x to the image's right, +y up and +z forward. A single number is repeated in x, y and z. The
/// frames' ledger records these by number, so a new one goes at the end.
enum class FilmLayer : uint8_t {
    color,  // linear and premultiplied
    // Of the first surface that the camera sees, and zero where there is none; w is the share of samples that met one.
    albedo,    // from 0 to 1, averaged over all samples as the colour is
    normal,    // the shading normal in camera space: unit length, on the camera's side
    position,  // in camera space, averaged over the samples that met a surface
    depth,     // that position's z
    guide,     // the normal, with the depth in w instead: what an edge-aware filter needs
    // w is 1.
    variance,  // of one sample, by channel. Over the count, it overstates the Sobol sampler's error
    samples,   // how many the pixel has
    noise,     // the relative standard error that the noise figure averages (0.01 is 1%), over 3x3 pixels
};

}  // namespace tintype

namespace tintype::kernel {

/// A film in memory that its stages can reach.
struct FilmView {
    glm::uvec2 size;
    void* sums[film_sum_count];  // null for one that is not gathered

    bool has(FilmSum sum) const { return sums[static_cast<int>(sum)] != nullptr; }

    template <class Pixel>
    TT_INLINE Pixel& at(uint32_t pixel) const {
        return static_cast<Pixel*>(sums[static_cast<int>(Pixel::kind)])[pixel];
    }
};

/// What a camera ray meets first. The vectors are in camera space.
struct FirstSurface {
    vec3 albedo, normal, position;
    bool found;
};

/// One pixel's samples in a batch.
struct PixelSamples {
    const Aligned4* radiance;  // all the samples' first paths, then all their second ones, and so on
    uint32_t count, paths;

    TT_INLINE vec4 operator[](uint32_t sample) const {
        Aligned4 sum = radiance[sample];
        for (uint32_t part = 1; part < paths; ++part) {
            const Aligned4 more = radiance[part * count + sample];
            sum.value += more.value;
        }
        return paths == 1 ? sum.value : sum.value * (1 / static_cast<float>(paths));
    }
};

/// What has been traced for a batch, by slot. A stage that accumulates it is called once for each of the batch's
/// pixels, and takes the samples in their own order, so the sums do not depend on how they were cut into batches.
struct BatchSamples {
    Batch batch;
    bool are_first;  // that the pixels take, so the sums hold rubbish: a restart does not clear the film
    const Aligned4* radiance;
    const FirstSurface* surfaces;
    uint32_t most_surfaces;  // that a pixel takes
    uint32_t* rejected;      // counts the samples that are not finite
    SplitMap splits{};       // which gives `radiance` more slots than the batch has

    /// Of the batch's pixel number `index`.
    TT_INLINE PixelSamples of(uint32_t index) const {
        const PixelPaths own = splits.within(batch, index);
        return {radiance + size_t{own.first} * batch.sample_count, batch.sample_count, own.count};
    }
};

}  // namespace tintype::kernel
