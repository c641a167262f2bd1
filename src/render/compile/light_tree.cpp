#include "render/compile/light_tree.h"

#include <tbb/parallel_invoke.h>
#include <tbb/parallel_reduce.h>

#include <algorithm>
#include <array>
#include <bit>

#include "core/parallel.h"
#include "trace/box.h"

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

/// Calls `add(sum, emitter)` for each, on all cores if there are many. The order, and so the rounding, is fixed.
template <class Sum, class Add>
Sum sum_over(std::span<const Emitter> emitters, const Add& add) {
    constexpr size_t grain = 2048;
    const auto add_range = [&](const tbb::blocked_range<size_t>& range, Sum sum) {
        for (const Emitter& emitter : emitters.subspan(range.begin(), range.size())) add(sum, emitter);
        return sum;
    };
    const tbb::blocked_range<size_t> all(0, emitters.size(), grain);
    if (!all.is_divisible()) return add_range(all, Sum{});
    return tbb::parallel_deterministic_reduce(all, Sum{}, add_range, [](Sum first, const Sum& second) {
        first.include(second);
        return first;
    });
}

struct Bins {
    static constexpr int count = 12;

    std::array<Cluster, count> clusters{};

    void include(const Bins& other) {
        for (int bin = 0; bin < count; ++bin) clusters[bin].include(other.clusters[bin]);
    }
};

/// Reorders the emitters and returns how many go to the first child: the cheapest of some planes along each axis.
size_t split_by_cost(std::span<Emitter> emitters, const Box& centers) {
    const auto bin_of = [&](const Emitter& emitter, int axis) {
        const float center = (emitter.box.lower[axis] + emitter.box.upper[axis]) / 2;
        const float share = (center - centers.lower[axis]) / (centers.upper[axis] - centers.lower[axis]);
        return std::min(static_cast<int>(share * Bins::count), Bins::count - 1);
    };
    float least = std::numeric_limits<float>::infinity();
    int best_axis = -1, best_bin = 0;
    for (int axis = 0; axis < 3; ++axis) {
        if (!(centers.upper[axis] > centers.lower[axis])) continue;
        const auto add = [&](Bins& bins, const Emitter& e) { bins.clusters[bin_of(e, axis)].include(cluster_of(e)); };
        const std::array<Cluster, Bins::count> binned = sum_over<Bins>(emitters, add).clusters;
        std::array<Cluster, Bins::count> above = binned;
        for (int bin = Bins::count - 2; bin > 0; --bin) above[bin].include(above[bin + 1]);
        Cluster below;
        for (int bin = 1; bin < Bins::count; ++bin) {
            if (binned[bin - 1].power == 0) continue;  // the same split as the last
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

/// Reorders the emitters so that each half lies together.
size_t split_in_half(std::span<Emitter> emitters, const Box& centers) {
    const vec3 size = centers.upper - centers.lower;
    const int axis = size.x > size.y && size.x > size.z ? 0 : size.y > size.z ? 1 : 2;
    const auto place = [&](const Emitter& emitter) { return emitter.box.lower[axis] + emitter.box.upper[axis]; };
    std::ranges::nth_element(emitters, emitters.begin() + std::ssize(emitters) / 2, {}, place);
    return emitters.size() / 2;
}

struct Survey {
    Cluster all;
    Box centers;
    bool both_sides = false;

    void include(const Survey& other) {
        all.include(other.all);
        centers = centers.merged(other.centers);
        both_sides = both_sides || other.both_sides;
    }
};

Survey survey(std::span<const Emitter> emitters) {
    return sum_over<Survey>(emitters, [](Survey& sum, const Emitter& emitter) {
        const vec3 center = emitter.box.center();
        sum.include({cluster_of(emitter), {center, center}, emitter.both_sides});
    });
}

/// How far emitters stray from a node's centre and axis.
struct Reach {
    float radius = 0;
    float least_cosine = 1;  // of the axes, which spares an arc cosine for each triangle
    float spread = 0;        // of those that have some of their own

    void include(const Reach& other) {
        *this = {std::max(radius, other.radius), std::min(least_cosine, other.least_cosine),
                 std::max(spread, other.spread)};
    }
};

LightNode bound(std::span<const Emitter> emitters, const Survey& found) {
    const Cluster& all = found.all;
    LightNode node{.center = all.box.center(), .axis = normalize_or(all.heading, emitters[0].axis), .power = all.power};
    node.both_sides = found.both_sides;
    const Reach reach = sum_over<Reach>(emitters, [&](Reach& sum, const Emitter& emitter) {
        const float along = glm::dot(emitter.axis, node.axis);
        const float cosine = std::clamp(node.both_sides ? std::abs(along) : along, -1.0f, 1.0f);
        const float radius =
            glm::distance(emitter.box.center(), node.center) + glm::distance(emitter.box.lower, emitter.box.upper) / 2;
        sum.include({radius, cosine, emitter.spread > 0 ? std::acos(cosine) + emitter.spread : 0});
    });
    node.radius = reach.radius;
    node.cos_spread = std::cos(std::min(std::max(reach.spread, std::acos(reach.least_cosine)), pi));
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
    static constexpr int max_depth = 31;  // a bit_trail has a bit for each level

    std::vector<uint32_t> bit_trails;
    std::vector<LightNode> nodes;

    /// The last levels of a fine mesh are most of a large tree's nodes, and how they are split hardly matters.
    bool is_small_patch(const LightNode& node, size_t count) const {
        return bit_trails.size() > 16384 && count <= 256 && node.radius < nodes[0].radius / 16;
    }

    /// The descendants of n emitters take the 2 n - 2 places from `first_free` on.
    void build(std::span<Emitter> emitters, size_t index, size_t first_free, uint32_t bit_trail, int depth) {
        const Survey found = survey(emitters);
        LightNode& node = nodes[index] = bound(emitters, found);
        node.is_leaf = emitters.size() == 1;
        node.index = node.is_leaf ? emitters[0].light : static_cast<uint32_t>(first_free);
        if (node.is_leaf) {
            bit_trails[node.index] = bit_trail;
            return;
        }
        const bool must_halve = depth + static_cast<int>(std::bit_width(emitters.size())) >= max_depth;
        const size_t split = must_halve || is_small_patch(node, emitters.size())
                                 ? split_in_half(emitters, found.centers)
                                 : split_by_cost(emitters, found.centers);

        const auto first = [&] { build(emitters.first(split), first_free, first_free + 2, bit_trail, depth + 1); };
        const auto second = [&] {
            build(emitters.subspan(split), first_free + 1, first_free + 2 * split, bit_trail | 1U << depth, depth + 1);
        };
        if (emitters.size() > 256) {
            tbb::parallel_invoke(first, second);
        } else {
            first();
            second();
        }
        node.fixed_odds = fixed_odds_between(nodes[first_free], nodes[first_free + 1], node);
    }
};

}  // namespace

LightTree build_light_tree(std::span<const double> powers, uint32_t first,
                           const std::function<LightBounds(uint32_t)>& bounds_of) {
    std::vector<Emitter> emitters(powers.size() - first);
    const auto describe = [&](size_t place) {
        const auto i = static_cast<uint32_t>(first + place);
        const auto power = static_cast<float>(std::fmin(powers[i], 1e25));
        if (!(power > 1e-30f)) return;
        const LightBounds bounds = bounds_of(i);
        emitters[place] = {{bounds.lower, bounds.upper}, bounds.axis, bounds.spread, power, bounds.both_sides, i};
    };
    for_each_index(emitters.size(), describe, 1024);
    std::erase_if(emitters, [](const Emitter& emitter) { return emitter.power == 0; });
    if (emitters.empty()) return {{}, std::vector(powers.size(), none)};
    TreeBuilder builder{std::vector(powers.size(), none), std::vector<LightNode>(2 * emitters.size() - 1)};
    builder.build(emitters, 0, 1, 0, 0);
    return {std::move(builder.nodes), std::move(builder.bit_trails)};
}

}  // namespace tintype
