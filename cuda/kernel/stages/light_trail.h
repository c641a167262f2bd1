#pragma once

#include "kernel/math.h"

namespace tintype::kernel {

/// What SortLight remembers of a path. It starts as zeros.
struct alignas(16) LightTrail {
    /// The photon that the path has just gathered.
    struct Gathered {
        vec3 to_light;
        float material_choice;
        uint32_t light_group;
    };

    vec3 sorted;     // as much of the path's result as is in the planes
    uint32_t turns;  // changes of direction, or 1 after going straight through a pane that the camera sees

    // A column for each LightPass::Scattering, with its share of the light in each colour.
    glm::mat3 of_path;    // that comes by the ray that left the first surface
    glm::mat3 of_shadow;  // that the last shadow ray brings

    uint32_t shadow, survivor;  // the indices, plus one, of the rays that the path has sent in this iteration
    bool is_shadow_direct;
    bool is_caught;  // by a floor that catches shadows
    float alpha;     // of the result, when it was last sorted
    Gathered photon;
};

}  // namespace tintype::kernel
