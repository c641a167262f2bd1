#pragma once

#include "kernel/records.h"
#include "trace/lanes/lanes.h"
#include "trace/lanes/walks.h"

// The steps of kernel::Traversal, with a ray in each lane. As in lanes.h, nothing here may call a shared inline
// function.

namespace tintype {
namespace {

/// As kernel::intersect_children, along one axis.
struct Slabs {
    Ints near[2], far[2];
    Floats step, early, late;

    Slabs(Floats corner, Ints cell, const Floats (&lower)[2], const Floats (&upper)[2], Floats origin,
          Floats direction) {
        using kernel::byte_bias, kernel::unit_roundoff;
        const Ints sign = Ints(direction) & INT32_MIN;
        const Floats inverse = 1 / Floats(greater(Ints(magnitude(direction)), Ints(Floats{} + 1e-18f)) | sign);
        for (const int half : {0, 1}) {
            near[half] = Ints(sign != 0 ? upper[half] : lower[half]);
            far[half] = Ints(sign != 0 ? lower[half] : upper[half]);
        }
        step = Floats(cell) * inverse;
        const Floats to_grid = (corner - origin) * inverse, start = to_grid - byte_bias * step;
        const Floats slack = 16 * unit_roundoff * magnitude(to_grid) + 4 * unit_roundoff * byte_bias * magnitude(step);
        early = start - slack;
        late = start + slack;
    }

    // Positive floats order as integers do.
    Ints enter(int slot) const { return Ints(multiply_add(biased_byte(near, slot), step, early)); }
    Ints leave(int slot) const { return Ints(multiply_add(biased_byte(far, slot), step, late)); }

    static Floats biased_byte(const Ints (&words)[2], int slot) {
        const Ints word = words[slot / 4], placed = slot % 4 == 0 ? word << 8 : word >> (8 * (slot % 4 - 1));
        return Floats((placed & 0xff00) | 0x47000000);
    }
};

/// What rays meet in their nodes.
struct Met {
    Ints first_child, slots;           // as kernel::NodeGroup
    Ints first_primitive, primitives;  // a bit for each from the first on
};

inline Ints reorder_slots(Ints slots, Ints octant) {
    slots = (octant & 1) != 0 ? (slots & 0x55) << 1 | (slots >> 1 & 0x55) : slots;
    slots = (octant & 2) != 0 ? (slots & 0x33) << 2 | (slots >> 2 & 0x33) : slots;
    return (octant & 4) != 0 ? (slots & 0x0f) << 4 | slots >> 4 : slots;
}

/// `origin.w` is the reach.
inline Met visit_nodes(const auto& node_of, const Quad& origin, const Vectors& direction, Ints octant) {
    const Quad corner = load_quad(node_of, 0), links = load_quad(node_of, 1);
    const Quad first = load_quad(node_of, 2), second = load_quad(node_of, 3), third = load_quad(node_of, 4);
    const Slabs x(corner.x, Ints(links.z) << 16, {first.x, first.y}, {second.z, second.w}, origin.x, direction.x);
    const Slabs y(corner.y, Ints(links.z) & ~0xffff, {first.z, first.w}, {third.x, third.y}, origin.y, direction.y);
    const Slabs z(corner.z, Ints(links.w), {second.x, second.y}, {third.z, third.w}, origin.z, direction.z);

    const auto contents = Ints(corner.w);
    Ints slots{}, primitives{};
    TT_UNROLL
    for (int slot = 7; slot >= 0; --slot) {
        const Ints enter = greater(greater(x.enter(slot), y.enter(slot)), greater(z.enter(slot), Ints{}));
        const Ints leave = lesser(lesser(x.leave(slot), y.leave(slot)), lesser(z.leave(slot), Ints(origin.w)));
        const Ints own = contents >> (3 * slot) & 7;
        primitives *= own + 1;  // which shifts it by as many bits as `own` has
        primitives = enter <= leave ? primitives | own : primitives;
        slots = enter <= leave ? slots | 1 << slot : slots;
    }
    const Ints children = contents >> 24 & 0xff;
    return {Ints(links.x), reorder_slots(slots & children, octant) << 8 | children, Ints(links.y), primitives};
}

/// Gives the walks from `first` on their next nodes: the nearest that they have just met, or else one from their
/// stacks.
inline void choose_next(Walks& walks, uint32_t first, Ints first_child, Ints slots, Ints octant) {
    Ints depth = load(walks.depth + first);
    const Ints popped = slots < 0x100 && depth > load(walks.floor + first) ? depth - 1 : Ints{} - 1;
    depth = popped >= 0 ? popped : depth;
    for (int level = 0; level < static_cast<int>(walks.height); ++level) {
        first_child = popped == level ? load(walks.stack[level].first_child + first) : first_child;
        slots = popped == level ? load(walks.stack[level].slots + first) : slots;
    }
    const Ints one = Ints{} + 1, bit = highest_bit(slots | 1), slot = (bit ^ octant) & 7;
    store(walks.next + first, slots < 0x100 ? Ints{} - 1 : first_child + count_bits(slots & ((one << slot) - 1)));

    slots ^= one << bit;
    const Ints pushed = slots >= 0x100 ? depth : Ints{} - 1;
    if (bit_mask(pushed == static_cast<int>(walks.height)) != 0) ++walks.height;
    for (int level = static_cast<int>(walks.height) - 1; level >= 0; --level) {
        uint32_t *children = walks.stack[level].first_child + first, *left = walks.stack[level].slots + first;
        store(children, pushed == level ? first_child : load(children));
        store(left, pushed == level ? slots : load(left));
    }
    store(walks.depth + first, pushed >= 0 ? depth + 1 : depth);
}

/// As kernel::intersect_triangle. Returns where the distance is within the reach, which is `origin.w`.
inline Ints intersect_triangles(const Quad (&corners)[3], const Quad& origin, const Vectors& direction, Pairs& pairs,
                                uint32_t first) {
    const Vectors size{magnitude(direction.x), magnitude(direction.y), magnitude(direction.z)};
    const Floats across = greater(size.y, size.z);
    const auto axis_last = [&](const Vectors& v) {
        const auto pick = [&](Floats if_x, Floats if_y, Floats if_z) {
            return size.x > across ? if_x : size.y > size.z ? if_y : if_z;
        };
        return Vectors{pick(v.y, v.z, v.x), pick(v.z, v.x, v.y), pick(v.x, v.y, v.z)};
    };
    const Vectors along = axis_last(direction), shear = along * (-1 / along.z);
    const auto project = [&](const Vectors& corner) {
        const Vectors v = axis_last(corner - origin);
        return Vectors{multiply_add(shear.x, v.z, v.x), multiply_add(shear.y, v.z, v.y), v.z};
    };
    const Vectors a = project(corners[0]), b = project(corners[1]), c = project(corners[2]);
    const Floats u = difference_of_products(b.x, c.y, b.y, c.x), v = difference_of_products(c.x, a.y, c.y, a.x),
                 w = difference_of_products(a.x, b.y, a.y, b.x), area = u + v + w;
    const Vectors normal = accurate_cross(corners[1] - corners[0], corners[2] - corners[0]);
    const Floats distance = dot(corners[0] - origin, normal) / dot(direction, normal);
    store(pairs.distance + first, distance);
    store(pairs.weights[0] + first, v / area);
    store(pairs.weights[1] + first, w / area);
    return (lesser(u, lesser(v, w)) >= 0 || greater(u, greater(v, w)) <= 0) && area != 0 && distance > 0 &&
           distance < origin.w;
}

/// Where kernel::intersect_sphere, which rounds as this does, gives a distance within the reach.
inline Ints meets_spheres(const Vectors& center, Floats radius, const Quad& origin, const Vectors& direction) {
    const Vectors to_center = center - origin;
    const Floats along = dot(to_center, direction);
    const Vectors nearest = to_center - direction * along;
    const Floats half_chord_squared = radius * radius - dot(nearest, nearest);
    const Floats first = along + Floats(Ints(square_root(half_chord_squared)) | (Ints(along) & INT32_MIN));
    const Floats second = (dot(to_center, to_center) - radius * radius) / first;
    return half_chord_squared > 0 && ((first > 0 && first < origin.w) || (second > 0 && second < origin.w));
}

inline void test_pairs(const kernel::Primitive* primitives, const Walks& walks, Pairs& pairs) {
    using kernel::ObjectFlags;
    const uint32_t count = pairs.count;
    uint32_t found_count = 0;
    store(pairs.walk + count, Ints{});
    store(pairs.primitive + count, Ints{});
    for (uint32_t first = 0; first < count; first += width) {
        const auto primitive_of = [&](int lane) { return primitives + pairs.primitive[first + lane]; };
        const auto ray_of = [&](int lane) { return walks.rays + pairs.walk[first + lane]; };
        const Quad corners[3] = {load_quad(primitive_of, 0), load_quad(primitive_of, 1), load_quad(primitive_of, 2)};
        const Quad origin = load_quad(ray_of, 0), direction = load_quad(ray_of, 1);

        uint32_t found = bit_mask(intersect_triangles(corners, origin, direction, pairs, first));
        const auto flags = Ints(corners[2].w);
        if (const uint32_t others =
                bit_mask((flags & (ObjectFlags::sphere | ObjectFlags::instance | ObjectFlags::beads)) != 0)) {
            const Ints may_hit =
                (flags & ObjectFlags::sphere) == 0 || meets_spheres(corners[0], corners[1].x, origin, direction);
            found = (found & ~others) | (bit_mask(may_hit) & others);
        }
        found &= (1U << lesser(count - first, width)) - 1;
        found_count += list_bits(found, first, pairs.found + found_count);
    }
    pairs.found_count = found_count;
}

[[gnu::flatten]] inline WalkSet step_walks(const kernel::WideBvhView& bvh, WalkSet active, Walks& walks, Pairs& pairs) {
    WalkSet ended = 0, at_leaves = 0;
    alignas(64) Walks::Column first_primitive, primitives, nodes;
    for (uint32_t first = 0; first < Walks::count; first += width) {
        if ((active >> first & ((1U << width) - 1)) == 0) continue;
        const auto ray_of = [&](int lane) { return walks.rays + first + lane; };
        const Quad origin = load_quad(ray_of, 0), direction = load_quad(ray_of, 1);
        const Ints octant =
            7 ^ ((Ints(direction.x) >> 31 & 1) | (Ints(direction.y) >> 31 & 2) | (Ints(direction.z) >> 31 & 4));
        const auto node_of = [&](int lane) {
            return bvh.nodes + greater(static_cast<int32_t>(walks.next[first + lane]), 0);
        };
        const Met met = visit_nodes(node_of, origin, direction, octant);
        store(first_primitive + first, met.first_primitive);
        store(primitives + first, met.primitives);
        at_leaves |= WalkSet{bit_mask(met.primitives != 0)} << first;

        choose_next(walks, first, met.first_child, met.slots, octant);
        ended |= WalkSet{bit_mask(load(walks.next + first) < 0)} << first;
        store(nodes + first, greater(load(walks.next + first), Ints{}));
        TT_UNROLL
        for (uint32_t lane = 0; lane < width; ++lane) {
            __builtin_prefetch(bvh.nodes + nodes[first + lane]);
            __builtin_prefetch(&bvh.nodes[nodes[first + lane]].upper[2]);
        }
    }

    uint32_t count = 0;
    for (; at_leaves != 0; at_leaves &= at_leaves - 1) {
        const int walk = __builtin_ctzll(at_leaves);
        uint32_t left = primitives[walk], first = first_primitive[walk];
        do {
            store(pairs.walk + count, Ints{} + walk);
            count += list_bits(left, first, pairs.primitive + count);
            first += width;
        } while ((left >>= width) != 0);
    }
    pairs.count = count;
    test_pairs(bvh.primitives, walks, pairs);
    return ended & active;
}

}  // namespace
}  // namespace tintype
