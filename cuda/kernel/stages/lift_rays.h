#pragma once

#include "kernel/stages/state.h"

namespace tintype::kernel {

/// Once the wanted lifts have been traced, raises their rays' origins. A lift that meets a surface is not made, because
/// the ray would start on the far side of that, and let light through it.
struct LiftRays {
    Pool pool;

    TT_INLINE void operator()(uint32_t place) const {
        const uint32_t index = pool.lifts.wanted[place];
        if (pool.hits[index].found()) return;
        const Ray way = pool.lifts.rays[index];
        const vec3 lift = way.direction * (way.reach / LiftArrays::overshoot);
        const auto [shadow, survivor] = pool.lifts.users[index];
        if (survivor.index != none) pool.next.rays[survivor.index].origin = way.origin + survivor.share * lift;
        if (shadow.index != none) move_shadow_ray(pool.shadows.rays[shadow.index], way.origin + shadow.share * lift);
    }
};

}  // namespace tintype::kernel
