#pragma once

#include <vector>

#include "render/compile/scene_data.h"

namespace tintype {

/// Materials and media keep their indices. Throws Error beyond the renderer's limits.
MaterialData compile_materials(const Scene& scene, const AlbedoTables& earlier = {});

/// What a material's objects take from it. Each holds if it may hold anywhere on the surface, for any of its choices.
struct MaterialTraits {
    uint32_t flags;  // the ObjectFlags that tell a tracer how to treat it
    kernel::Precedence precedence;
    bool oriented, gathers;  // as in the records
    bool casts_caustics;     // it has a sharp or frosted lobe that turns light
    bool is_rough_glass;     // which casts them at any roughness if it is a bulb
    bool is_polished;        // it has a lobe that turns light and is specular everywhere
    bool is_smooth_glass;    // that rays always meet, and that is no pane
};

std::vector<MaterialTraits> traits_of_materials(const Scene& scene);

}  // namespace tintype
