#pragma once

#include "kernel/records.h"

// Chooses among the local lights by how much each could give to a point: Conty Estevez and Kulla, "Importance Sampling
// of Many Lights with Adaptive Tree Splitting" (2018), without the splitting.

namespace tintype::kernel {

/// A point being lit.
struct Receiver {
    vec3 position;
    vec3 normal;  // roughly the side that light matters on; zero if it matters on all
};

/// cos(max(0, a - b)), from the cosines of a and b.
TT_INLINE float cosine_of_excess(float a, float b) { return a >= b ? 1 : a * b + safe_sqrt((1 - a * a) * (1 - b * b)); }

TT_INLINE float importance_of(const LightNode& node, const Receiver& receiver) {
    const vec3 offset = node.center - receiver.position;
    const float distance_squared = length_squared(offset), radius_squared = square(node.radius);
    if (distance_squared <= radius_squared) return radius_squared > 0 ? node.power / radius_squared : 0;

    const vec3 direction = offset / sqrtf(distance_squared);
    const float cos_size = safe_sqrt(1 - radius_squared / distance_squared), along = -glm::dot(direction, node.axis);
    const float facing =
        cosine_of_excess(cosine_of_excess(node.both_sides ? fabsf(along) : along, node.cos_spread), cos_size);
    // A shading normal may see a little below the receiver's horizon, so nothing there is ruled out.
    const float incidence = is_black(receiver.normal)
                                ? 1
                                : greater(0.02f, cosine_of_excess(glm::dot(direction, receiver.normal), cos_size));
    return node.power * greater(0, facing) * incidence / distance_squared;
}

struct LightChoice {
    uint32_t light;
    float chance;  // zero if no light reaches the receiver
};

/// Walks down the tree. `goes_second(chance_of_first)` decides each turn.
template <class Turn>
TT_INLINE LightChoice descend_light_tree(const LightNode* nodes, const Receiver& receiver, Turn goes_second) {
    LightChoice choice{nodes[0].index, 1};
    for (bool at_leaf = nodes[0].is_leaf; !at_leaf;) {
        const LightNode first = nodes[choice.light], second = nodes[choice.light + 1];
        const float weight = importance_of(first, receiver), total = weight + importance_of(second, receiver);
        if (!(total > 0 && is_finite(total))) return {0, 0};
        const float odds = weight == total ? 1 : weight / total;
        const bool turned = goes_second(odds);
        choice = {turned ? second.index : first.index, choice.chance * (turned ? 1 - odds : odds)};
        at_leaf = turned ? second.is_leaf : first.is_leaf;
    }
    return choice;
}

TT_INLINE LightChoice sample_light_tree(const LightNode* nodes, const Receiver& receiver, float u) {
    return descend_light_tree(nodes, receiver, [&](float odds) {
        const bool second = u >= odds;
        u = lesser(below_one, second ? (u - odds) / (1 - odds) : u / odds);
        return second;
    });
}

TT_INLINE float chance_in_light_tree(const LightNode* nodes, const Receiver& receiver, uint32_t trail) {
    const auto follow = [&](float /*odds*/) {
        const bool second = (trail & 1) != 0;
        trail >>= 1;
        return second;
    };
    return descend_light_tree(nodes, receiver, follow).chance;
}

}  // namespace tintype::kernel
