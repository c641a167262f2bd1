#include "render/compile/light_tree.h"

#include <tbb/parallel_invoke.h>

#include <algorithm>
#include <array>
#include <bit>

#include "kernel/lights/area.h"
#include "render/bvh/box.h"

namespace tintype {
namespace {

using namespace kernel;

struct Emitter {
    Box box;
    vec3 axis;
    float spread;  // radians
    float power;
    bool both_sides;
    uint32_t light;
};

Emitter emitter_of(const LightRecord& light) {
    switch (light.kind) {
        case LightRecord::Kind::triangle:
            return {.box = box_of({.a = light.a, .b = light.b, .c = light.c}),
                    .axis = light.normal,
                    .both_sides = light.both_sides};
        case LightRecord::Kind::sphere: {
            const float half_side = light.b.x / std::sqrt(3.0f);  // the sphere through this box's corners is the light
            return {.box = {light.a - half_side, light.a + half_side}, .axis = {0, 0, 1}, .spread = pi};
        }
        // A spot's cone is narrower than the right angle that every emitter is allowed.
        default:
            return {.box = {light.a, light.a},
                    .axis = light.b,
                    .spread = light.kind == LightRecord::Kind::spot ? std::max(0.0f, light.c.y - 1) : pi};
    }
}

/// Running sums over emitters, from which a split's cost is judged.
struct Cluster {
    Box box;
    vec3 heading{0};  // the axes, weighted by power: it is short if they disagree
    float power = 0;

    void include(const Cluster& other) {
        *this = {box.merged(other.box), heading + other.heading, power + other.power};
    }

    float cost() const {
        if (power == 0) return 0;
        return power * length_squared(box.upper - box.lower) * (4 - 3 * glm::length(heading / power));
    }
};

Cluster cluster_of(const Emitter& emitter) { return {emitter.box, emitter.axis * emitter.power, emitter.power}; }

/// Reorders the emitters and returns how many go to the first child: the cheapest of some planes along each axis.
size_t split_by_cost(std::span<Emitter> emitters, const Box& centers) {
    constexpr int bins = 12;
    const auto bin_of = [&](const Emitter& emitter, int axis) {
        const float share =
            (emitter.box.center()[axis] - centers.lower[axis]) / (centers.upper[axis] - centers.lower[axis]);
        return std::min(static_cast<int>(share * bins), bins - 1);
    };
    float least = std::numeric_limits<float>::infinity();
    int best_axis = -1, best_bin = 0;
    for (int axis = 0; axis < 3; ++axis) {
        if (!(centers.upper[axis] > centers.lower[axis])) continue;
        std::array<Cluster, bins> binned{};
        for (const Emitter& emitter : emitters) binned[bin_of(emitter, axis)].include(cluster_of(emitter));
        std::array<Cluster, bins> above = binned;
        for (int bin = bins - 2; bin > 0; --bin) above[bin].include(above[bin + 1]);
        Cluster below;
        for (int bin = 1; bin < bins; ++bin) {
            below.include(binned[bin - 1]);
            if (const float cost = below.cost() + above[bin].cost(); cost < least) {
                least = cost;
                best_axis = axis;
                best_bin = bin;
            }
        }
    }
    if (best_axis < 0) return emitters.size() / 2;
    return std::partition(emitters.begin(), emitters.end(),
                          [&](const Emitter& e) { return bin_of(e, best_axis) < best_bin; }) -
           emitters.begin();
}

LightNode bound(std::span<const Emitter> emitters) {
    Cluster all;
    for (const Emitter& emitter : emitters) all.include(cluster_of(emitter));
    LightNode node{.center = all.box.center(), .axis = normalize_or(all.heading, emitters[0].axis), .power = all.power};
    float spread = 0;
    for (const Emitter& emitter : emitters) node.both_sides = node.both_sides || emitter.both_sides;
    for (const Emitter& emitter : emitters) {
        const float cosine = glm::dot(emitter.axis, node.axis);
        spread = std::max(
            spread, std::acos(std::clamp(node.both_sides ? std::abs(cosine) : cosine, -1.0f, 1.0f)) + emitter.spread);
        node.radius = std::max(node.radius, glm::distance(emitter.box.center(), node.center) +
                                                glm::distance(emitter.box.lower, emitter.box.upper) / 2);
    }
    node.cos_spread = std::cos(std::min(spread, pi));
    node.sin_spread = safe_sqrt(1 - square(node.cos_spread));
    return node;
}

/// The two halves of a quadrilateral, say, face one way from much the same place, so only their powers matter.
uint16_t fixed_odds_between(const LightNode& first, const LightNode& second, const LightNode& parent) {
    const bool alike = parent.cos_spread > 0.999f && first.both_sides == second.both_sides &&
                       std::min(first.radius, second.radius) > 0.7f * parent.radius;
    return alike ? static_cast<uint16_t>(std::clamp(first.power / parent.power * 65536, 1.0f, 65535.0f)) : 0;
}

struct TreeBuilder {
    static constexpr int max_depth = 31;  // a trail has a bit for each level

    std::span<LightRecord> lights;
    std::vector<LightNode> nodes;

    /// The descendants of n emitters take the 2 n - 2 places from `first_free` on.
    void build(std::span<Emitter> emitters, size_t index, size_t first_free, uint32_t trail, int depth) {
        LightNode& node = nodes[index] = bound(emitters);
        node.is_leaf = emitters.size() == 1;
        node.index = node.is_leaf ? emitters[0].light : static_cast<uint32_t>(first_free);
        if (node.is_leaf) {
            lights[node.index].trail = trail;
            return;
        }
        Box centers;
        for (const Emitter& emitter : emitters) centers = centers.merged({emitter.box.center(), emitter.box.center()});
        const bool must_halve = depth + static_cast<int>(std::bit_width(emitters.size())) >= max_depth;
        const size_t split = must_halve ? emitters.size() / 2 : split_by_cost(emitters, centers);

        const auto first = [&] { build(emitters.first(split), first_free, first_free + 2, trail, depth + 1); };
        const auto second = [&] {
            build(emitters.subspan(split), first_free + 1, first_free + 2 * split, trail | 1U << depth, depth + 1);
        };
        if (emitters.size() > 4096) {
            tbb::parallel_invoke(first, second);
        } else {
            first();
            second();
        }
        node.fixed_odds = fixed_odds_between(nodes[first_free], nodes[first_free + 1], node);
    }
};

}  // namespace

std::vector<LightNode> build_light_tree(std::span<LightRecord> lights, std::span<const double> powers, uint32_t first,
                                        std::span<const ObjectRecord> objects) {
    std::vector<Emitter> emitters;
    for (uint32_t i = first; i < lights.size(); ++i) {
        lights[i].trail = none;
        const auto power = static_cast<float>(std::fmin(powers[i], 1e25));
        if (!(power > 1e-30f)) continue;
        if (lights[i].kind == LightRecord::Kind::triangle) measure_triangle_light(lights[i], objects[lights[i].object]);
        Emitter& emitter = emitters.emplace_back(emitter_of(lights[i]));
        emitter.power = power;
        emitter.light = i;
    }
    if (emitters.empty()) return {};
    TreeBuilder builder{lights, std::vector<LightNode>(2 * emitters.size() - 1)};
    builder.build(emitters, 0, 1, 0, 0);
    return std::move(builder.nodes);
}

}  // namespace tintype
