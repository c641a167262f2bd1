#pragma once

#include "kernel/lobes/lobes.h"

namespace tintype::kernel {

/// What shading a surface may take. The low half has a bit for each of the Lobes.
struct SurfaceFeatures {
    static constexpr uint32_t tangents = 1U << 16;  // for normal maps, bump maps and anisotropy
    static constexpr uint32_t anisotropy = 1U << 17;
    static constexpr uint32_t beckmann = 1U << 18;
    static constexpr uint32_t thin_film = 1U << 19;
    static constexpr uint32_t dispersion = 1U << 20;
    static constexpr uint32_t choice = 1U << 21;            // among other materials
    static constexpr uint32_t instanced_lights = 1U << 22;  // anywhere in the scene
    static constexpr uint32_t all = ~0U;
};

/// The surface stage is compiled once for each of these sets of features, and an object is shaded by the first that has
/// all it needs. What a kernel leaves out costs it no registers.
inline constexpr uint32_t surface_kernels[] = {
    Lobes::bits<DiffuseLobe>,
    Lobes::bits<DiffuseLobe, CoatedDiffuseLobe, ReflectionLobe, RefractionLobe> | SurfaceFeatures::tangents,
    SurfaceFeatures::all,
};

/// With constants for what `features` lacks, so that the compiler drops the code for it.
template <uint32_t features>
TT_INLINE LobeRecord::Header specialized(LobeRecord::Header header) {
    if ((features & SurfaceFeatures::tangents) == 0) header.has_relief = false;
    if ((features & SurfaceFeatures::anisotropy) == 0) header.is_anisotropic = header.has_roughness_v = false;
    if ((features & SurfaceFeatures::beckmann) == 0) header.model.distribution = Distribution::ggx;
    if ((features & SurfaceFeatures::thin_film) == 0) header.has_film = false;
    return header;
}

}  // namespace tintype::kernel
