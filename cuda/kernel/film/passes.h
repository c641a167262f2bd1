#pragma once

#include "kernel/film/color.h"

// The colour in parts: by how the light reaches the camera, and by where it comes from. They have counts of their own,
// since they may start later than the colour.

namespace tintype::kernel {

/// Light that the camera sees itself is emission. The rest is sorted by the Scattering that sends it to the camera, and
/// is direct if that is the only one on its way.
struct LightPass {
    enum Scattering : uint8_t { diffuse, specular, transmission };
    static constexpr uint32_t emission = 0, count = 7;

    TT_INLINE static constexpr uint32_t of(uint32_t scattering, bool is_direct) {
        return 1 + 2 * scattering + (is_direct ? 0 : 1);
    }

    /// A bit for each pass that the layer adds up.
    TT_INLINE static uint32_t all_in(FilmLayer layer) {
        constexpr uint32_t direct = 1U << of(diffuse, true) | 1U << of(specular, true) | 1U << of(transmission, true);
        switch (layer) {
            case FilmLayer::direct: return direct;
            case FilmLayer::indirect: return direct << 1;
            case FilmLayer::diffuse: return 3U << of(diffuse, true);
            case FilmLayer::specular: return 3U << of(specular, true);
            case FilmLayer::transmission: return 3U << of(transmission, true);
            default: return 1U << (static_cast<uint32_t>(layer) - static_cast<uint32_t>(FilmLayer::emission));
        }
    }
};

template <uint32_t parts>
struct LightPixel {
    glm::dvec3 sums[parts];
    uint32_t count;

    /// Of the parts that have a bit in `mask`.
    TT_INLINE vec4 average(uint32_t mask = 1) const {
        glm::dvec3 sum(0);
        for (uint32_t part = 0; part < parts; ++part) {
            if ((mask >> part & 1) != 0) sum += sums[part];
        }
        return {count == 0 ? vec3(0) : vec3(sum * (1.0 / count)), 1};
    }
};

using PassesPixel = LightPixel<LightPass::count>;
using GroupPixel = LightPixel<1>;

/// It leaves out the samples that the colour does.
template <uint32_t parts>
struct AccumulateLight {
    LightPixel<parts>* pixels;
    BatchSamples samples;
    const Aligned4* planes;  // the first of as many as there are parts

    TT_INLINE void operator()(uint32_t index) const {
        LightPixel<parts>& pixel = pixels[samples.batch.at(index).pixel];
        if (samples.are_first) pixel = {};
        const PixelSamples whole = samples.of(index);
        for (uint32_t i = 0; i < whole.count; ++i) {
            if (!is_kept(whole[i])) continue;
            ++pixel.count;
            for (uint32_t part = 0; part < parts; ++part)
                pixel.sums[part] += glm::dvec3(samples.of(index, planes + size_t{part} * samples.planes.slots)[i]);
        }
    }
};

}  // namespace tintype::kernel
