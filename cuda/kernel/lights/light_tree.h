#pragma once

#include "kernel/records.h"

// Chooses among the local lights by how much each could give to a point: Conty Estevez and Kulla, "Importance Sampling
// of Many Lights with Adaptive Tree Splitting" (2018), without the splitting.

namespace tintype::kernel {

/// Where the light that matters to a point comes from. A path keeps this until its next vertex, so it is small.
struct LightFocus {
    static constexpr uint32_t narrowest = 3;

    CoarseDirection axis;  // zero if light matters from all sides
    uint32_t level = 0;  // 0 is the cosine about a normal; then come lobes about a mirror direction, each half as wide

    /// About the angle in radians that quarters a light's importance.
    TT_INLINE static float width(uint32_t level) { return 0.64f / static_cast<float>(1U << level); }
};

/// A point being lit.
struct Receiver {
    vec3 position;
    vec3 axis;           // as in LightFocus
    uint32_t focus = 0;  // its level
};

TT_INLINE Receiver receiver_at(vec3 position, LightFocus focus) {
    const vec3 axis = unpack_coarse(focus.axis);
    return {position, focus.level > 0 ? glm::normalize(axis) : axis, focus.level};
}

/// The cosine and sine of an angle from 0 to pi.
TT_INLINE vec2 angle_with(float cosine) { return {cosine, safe_sqrt(1 - cosine * cosine)}; }

/// max(0, a - b), for angles in that form.
TT_INLINE vec2 excess_of(vec2 a, vec2 b) {
    const float sine = a.y * b.x - a.x * b.y;
    return a.x >= b.x ? vec2(1, 0) : vec2(glm::dot(a, b), sine);
}

TT_INLINE float importance_of(const LightNode& node, const Receiver& receiver) {
    const vec3 offset = node.center - receiver.position;
    const float distance_squared = length_squared(offset), radius_squared = square(node.radius);
    if (distance_squared <= radius_squared) return radius_squared > 0 ? node.power / radius_squared : 0;

    const float nearness = 1 / sqrtf(distance_squared), sin_size = node.radius * nearness;
    const vec2 size(safe_sqrt(1 - sin_size * sin_size), sin_size);
    float importance = node.power * square(nearness);
    if (node.cos_spread > -1) {
        const float along = -glm::dot(offset, node.axis) * nearness;
        const vec2 turned = angle_with(node.both_sides ? fabsf(along) : along);
        importance *= greater(0, excess_of(excess_of(turned, {node.cos_spread, node.sin_spread}), size).x);
    }
    if (is_black(receiver.axis)) return importance;
    // A shading normal may see a little below the horizon, and a lobe has long tails, so nothing is ruled out.
    const float cosine = excess_of(angle_with(glm::dot(offset, receiver.axis) * nearness), size).x;
    if (receiver.focus == 0) return importance * greater(0.02f, cosine);
    return importance * (0.02f + 1 / square(1 + 2 * (1 - cosine) / square(LightFocus::width(receiver.focus))));
}

struct LightChoice {
    uint32_t light;
    float chance;  // zero if no light reaches the receiver
};

/// The chance of taking the first of two nodes. It is negative if neither reaches the receiver.
TT_INLINE float odds_of_first(const LightNode& first, const LightNode& second, const Receiver& receiver) {
    const float weight = importance_of(first, receiver), total = weight + importance_of(second, receiver);
    if (!(total > 0 && is_finite(total))) return -1;
    return weight == total ? 1 : weight / total;
}

/// Leaves in `u` what remains of it, uniform in [0, 1) again.
TT_INLINE bool takes_second(float odds, float& u) {
    const bool second = u >= odds;
    u = lesser(below_one, (second ? u - odds : u) / (second ? 1 - odds : odds));
    return second;
}

/// Walks down the tree. `goes_second(chance_of_first)` decides each turn.
template <class Turn>
TT_INLINE LightChoice descend_light_tree(const LightNode* nodes, const Receiver& receiver, Turn goes_second) {
    float chance = 1;
    const LightNode* node = nodes;
    while (!node->is_leaf) {
        const LightNode* children = nodes + node->index;
        float odds = node->odds();
        if (odds == 0) {
            Loaded<LightNode> first = children[0], second = children[1];
            odds = odds_of_first(first, second, receiver);
            if (odds < 0) return {0, 0};
        }
        const bool turned = goes_second(odds);
        chance *= turned ? 1 - odds : odds;
        node = turned ? children + 1 : children;
    }
    return {node->index, chance};
}

TT_INLINE LightChoice sample_light_tree(const LightNode* nodes, const Receiver& receiver, float& u) {
    return descend_light_tree(nodes, receiver, [&](float odds) { return takes_second(odds, u); });
}

TT_INLINE float chance_in_light_tree(const LightNode* nodes, const Receiver& receiver, uint32_t bit_trail) {
    const auto follow = [&](float /*odds*/) {
        const bool second = (bit_trail & 1) != 0;
        bit_trail >>= 1;
        return second;
    };
    return descend_light_tree(nodes, receiver, follow).chance;
}

}  // namespace tintype::kernel
