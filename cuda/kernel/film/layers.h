#pragma once

#include "kernel/guiding/splitting.h"

// What a film sums, and what can be read from those sums. src/film/layers.cpp has a row for each of both.

namespace tintype {

/// Each is an array with a record for every pixel. The files of this folder define the records and their stages.
enum class FilmSum : uint8_t {
    color,
    surface,
    variance,
    blur,
    matte,
    passes,
    sight,
    // Of the surface at the pixel's centre.
    depth,
    object,
    material,
    uv,
    world_normal,
    roughness,
    motion,
    first_light_group,  // and the others follow
};
inline constexpr size_t film_sum_count = static_cast<size_t>(FilmSum::first_light_group) + max_light_groups;

constexpr FilmSum sum_of_light_group(uint32_t group) {
    return static_cast<FilmSum>(static_cast<uint32_t>(FilmSum::first_light_group) + group);
}

/// What can be read from a film, as four floats a pixel. Camera space is that of pbrt-v4's `gbuffer` film, which
/// has +x to the image's right, +y up and +z forward. A single number is repeated in x, y and z. The
/// frames' ledger records these by number, so a new one goes at the end.
enum class FilmLayer : uint8_t {
    color,  // linear and premultiplied
    // Of the first surface that the camera sees, and zero where there is none; w is the share of samples that met one.
    albedo,    // from 0 to 1, averaged over all samples as the colour is
    normal,    // the shading normal in camera space: unit length, on the camera's side
    position,  // in camera space, averaged over the samples that met a surface
    depth,     // of the surface at the pixel's centre alone: see CameraRecord::depth_of
    guide,     // the normal, with the position's z in w instead: what an edge-aware filter needs
    // w is 1.
    variance,  // of one sample, by channel. Over the count, it overstates the Sobol sampler's error
    samples,   // how many the pixel has
    noise,     // the relative standard error that the noise figure averages (0.01 is 1%), over 3x3 pixels

    // Of the surface at the pixel's centre, and zero where there is none.
    object,  // its index, plus one
    material,
    uv,
    world_normal,
    roughness,
    motion,  // in pixels, to where another view has the same point

    cryptomatte,  // is only saved, as are the next
    light_groups,

    // The LightPasses in their own order, and then some of them together.
    emission,
    diffuse_direct,
    diffuse_indirect,
    specular_direct,
    specular_indirect,
    transmission_direct,
    transmission_indirect,
    direct,
    indirect,
    diffuse,
    specular,
    transmission,

    // As the albedo and the normal, but of what is seen through glass and in mirrors.
    seen_albedo,
    seen_normal,
};

}  // namespace tintype

namespace tintype::kernel {

/// A film in memory that its stages can reach.
struct FilmView {
    glm::uvec2 size;
    void* sums[film_sum_count];  // null for one that is not gathered
    vec3 behind{0};              // what its noise is measured over, if its alpha has noise too

    TT_INLINE bool has(FilmSum sum) const { return records<void>(sum) != nullptr; }

    template <class Record>
    TT_INLINE Record* records(FilmSum sum) const {
        return static_cast<Record*>(sums[static_cast<int>(sum)]);
    }

    template <class Pixel>
    TT_INLINE Pixel& at(uint32_t pixel) const {
        return records<Pixel>(Pixel::kind)[pixel];
    }
};

/// The light of a batch's paths in parts. Each part is a plane that has a value for every slot.
struct LightPlanes {
    Aligned4* passes = nullptr;  // one for each LightPass; null unless they are wanted
    Aligned4* groups = nullptr;  // the same, for each light group
    uint32_t slots = 0;
    Aligned4* staged = nullptr;  // as StagedLight numbers them
};

/// What a camera ray meets first. The vectors are in camera space.
struct FirstSurface {
    vec3 albedo, normal, position;
    uint32_t object, material;  // the first is `none` if it meets nothing
    vec3 seen_albedo, seen_normal;

    TT_INLINE bool found() const { return object != none; }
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
    LightPlanes planes{};

    /// Of the batch's pixel number `index`.
    TT_INLINE PixelSamples of(uint32_t index) const { return of(index, radiance); }

    /// The same, in one of the `planes`.
    TT_INLINE PixelSamples of(uint32_t index, const Aligned4* plane) const {
        const PixelPaths own = splits.within(batch, index);
        return {plane + size_t{own.first} * batch.sample_count, batch.sample_count, own.count};
    }
};

}  // namespace tintype::kernel
