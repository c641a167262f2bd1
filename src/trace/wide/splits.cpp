#include "trace/wide/splits.h"

#include <tbb/blocked_range.h>
#include <tbb/parallel_reduce.h>
#include <tbb/parallel_scan.h>

#include <algorithm>
#include <optional>

namespace tintype {
namespace {

using kernel::Primitive;
using Range = tbb::blocked_range<const Reference*>;
using Indices [[gnu::vector_size(16)]] = int;

constexpr size_t many_references = 64;

/// In parts that are worth a task.
Range range_of(std::span<const Reference> all) { return {all.data(), all.data() + all.size(), 4096}; }

/// Even slices of an extent along each axis.
struct Slices {
    int count;
    Lanes start, width, scale;

    Slices(const Extent& extent, int slices)
        : count(slices),
          start(extent.lower),
          width((extent.upper - start) / static_cast<float>(count)),
          scale(1 / greater(width, Lanes{} + 1e-20f)) {}

    Indices at(Lanes point) const {
        const Lanes last = Lanes{} + static_cast<float>(count - 1);
        return __builtin_convertvector(lesser(greater((point - start) * scale, Lanes{}), last), Indices);
    }
    float start_of(int axis, int slice) const { return start[axis] + width[axis] * static_cast<float>(slice); }
};

Lanes magnitudes(Lanes lanes) { return greater(lanes, -lanes); }

/// The parts on either side of a plane, rounded outwards. One of them may be empty.
std::array<Extent, 2> cut(const Primitive& primitive, const Extent& whole, int axis, float position) {
    const Indices along = Indices{0, 1, 2, 3} == axis;
    const Lanes plane = Lanes{} + position;
    const Extent below{whole.lower, along != 0 ? lesser(plane, whole.upper) : whole.upper},
        above{along != 0 ? greater(plane, whole.lower) : whole.lower, whole.upper};
    if (!is_triangle(primitive)) return {below, above};

    const std::array corners{primitive.a, primitive.b, primitive.c, primitive.a};
    std::array<Extent, 2> exact;
    for (int i = 0; i < 3; ++i) {
        const Lanes from = lanes_of(corners[i]), edge = lanes_of(corners[i + 1]) - from;
        const float first = corners[i][axis], second = corners[i + 1][axis];
        if (first <= position) exact[0] = exact[0].merged({from, from});
        if (first >= position) exact[1] = exact[1].merged({from, from});
        if ((first < position) == (second < position)) continue;
        const Lanes crossing = from + edge * ((position - first) / (second - first));
        const Lanes error = 8 * kernel::unit_roundoff * (magnitudes(crossing) + magnitudes(edge));
        for (Extent& side : exact) side = side.merged({crossing - error, crossing + error});
    }
    return {below.clipped(exact[0]), above.clipped(exact[1])};
}

/// What some references amount to.
struct Cluster {
    Extent extent;
    uint32_t count = 0;

    Cluster merged(const Cluster& other) const { return {extent.merged(other.extent), count + other.count}; }
    float cost() const { return extent.half_area() * static_cast<float>(count); }
};

struct Plane {
    Slices slices;
    int axis, first_above;
    std::array<Cluster, 2> sides;
    float cost;
};

/// What lies in each slice of each axis.
template <int count>
struct Bins {
    struct Bin {
        Extent extent;
        uint32_t entries = 0, exits = 0;  // the references that start in it, and those that end in it
    };

    Bin at[3][count];

    /// Calls `add(bins, reference)` for each reference.
    template <class Add>
    static Bins of(std::span<const Reference> references, const Add& add) {
        const auto fill = [&](const Range& range) {
            Bins bins;
            for (const Reference& reference : range) add(bins, reference);
            return bins;
        };
        const Range all = range_of(references);
        if (!all.is_divisible()) return fill(all);
        const auto extend = [&](const Range& range, const Bins& bins) { return merged(bins, fill(range)); };
        return tbb::parallel_reduce(all, Bins{}, extend, &merged);
    }

    static Bins merged(Bins bins, const Bins& more) {
        for (int i = 0; i < 3 * count; ++i) {
            Bin& own = bins.at[i / count][i % count];
            const Bin& other = more.at[i / count][i % count];
            own = {own.extent.merged(other.extent), own.entries + other.entries, own.exits + other.exits};
        }
        return bins;
    }

    /// Among those that make at most `room` references.
    std::optional<Plane> cheapest_plane(const Slices& slices, size_t room) const {
        std::optional<Plane> best;
        std::array<Cluster, count + 1> above;
        for (int axis = 0; axis < 3; ++axis) {
            for (int i = count - 1; i > 0; --i) above[i] = above[i + 1].merged({at[axis][i].extent, at[axis][i].exits});
            Cluster below;
            for (int i = 1; i < count; ++i) {
                below = below.merged({at[axis][i - 1].extent, at[axis][i - 1].entries});
                if (below.count == 0 || above[i].count == 0 || below.count + above[i].count > room) continue;
                const float cost = below.cost() + above[i].cost();
                if (!best || cost < best->cost) best = {slices, axis, i, {below, above[i]}, cost};
            }
        }
        return best;
    }
};

/// One that leaves each reference whole, on the side of its centre.
template <int count>
std::optional<Plane> find_object_plane(const Group& group) {
    const Slices slices(group.centers, count);
    const auto add = [&](Bins<count>& bins, const Reference& reference) {
        const Indices slice = slices.at(reference.center());
        TT_UNROLL
        for (int axis = 0; axis < 3; ++axis) {
            auto& bin = bins.at[axis][slice[axis]];
            bin = {bin.extent.merged(reference), bin.entries + 1, bin.exits + 1};
        }
    };
    return Bins<count>::of(group.references, add).cheapest_plane(slices, group.references.size());
}

/// The first and the last slice that a reference is in. An instance stays whole, or a ray would walk its tree once for
/// each part.
std::array<Indices, 2> slices_under(const Reference& reference, const Slices& slices,
                                    std::span<const Primitive> primitives) {
    const Indices first = slices.at(reference.lower), last = slices.at(reference.upper);
    const bool crosses = first[0] != last[0] || first[1] != last[1] || first[2] != last[2];
    if (!crosses || !is_box(primitives[reference.primitive()])) return {first, last};
    return {slices.at(reference.center()), slices.at(reference.center())};
}

template <int count>
std::optional<Plane> find_spatial_plane(const Group& group, std::span<const Primitive> primitives, size_t room) {
    const Slices slices(group.extent, count);
    const auto add = [&](Bins<count>& bins, const Reference& reference) {
        const auto [first, last] = slices_under(reference, slices, primitives);
        TT_UNROLL
        for (int axis = 0; axis < 3; ++axis) {
            auto* row = bins.at[axis];
            Extent rest = reference;
            for (int i = first[axis]; i < last[axis]; ++i) {
                const auto [below, above] =
                    cut(primitives[reference.primitive()], rest, axis, slices.start_of(axis, i + 1));
                if (!below.is_empty()) row[i].extent = row[i].extent.merged(below);
                rest = above.is_empty() ? Extent{} : above;
            }
            row[last[axis]].extent = row[last[axis]].extent.merged(rest);
            ++row[first[axis]].entries;
            ++row[last[axis]].exits;
        }
    };
    return Bins<count>::of(group.references, add).cheapest_plane(slices, room);
}

/// Calls `choose(reference, send)` for each reference, which calls `send(side, part)` at most once for each side.
template <class Choose>
std::array<Group, 2> deal(std::span<const Reference> references, std::span<Reference> room, float least_area,
                          const Choose& choose) {
    constexpr float most_cuts = 32;  // or a few walls would take all the room
    struct Dealt {
        Cluster cluster;
        Extent centers;
        uint64_t cuts = 0;

        Dealt merged(const Dealt& more) const {
            return {cluster.merged(more.cluster), centers.merged(more.centers), cuts + more.cuts};
        }
        Group in(std::span<const Reference> written) const { return {written, cluster.extent, centers, cuts}; }
    };
    using Sides = std::array<Dealt, 2>;
    const auto scan = [&, per_area = 1 / least_area](const Range& range, Sides sides, bool writes) {
        const auto send = [&](int side, const Reference& part) {
            const uint32_t before = sides[side].cluster.count;
            if (writes) room[side == 0 ? before : room.size() - 1 - before] = part;
            const auto cuts = static_cast<uint32_t>(std::min(most_cuts, part.half_area() * per_area));
            sides[side] = sides[side].merged({{part, 1}, {part.center(), part.center()}, cuts});
        };
        for (const Reference& reference : range) choose(reference, send);
        return sides;
    };
    const auto join = [](const Sides& a, const Sides& b) { return Sides{a[0].merged(b[0]), a[1].merged(b[1])}; };
    const Range all = range_of(references);
    const auto [below, above] = all.is_divisible() ? tbb::parallel_scan(all, Sides{}, scan, join) : scan(all, {}, true);
    return {below.in(room.first(below.cluster.count)), above.in(room.last(above.cluster.count))};
}

}  // namespace

Group gather(std::span<const Reference> references, std::span<Reference> room) {
    const auto keep = [](const Reference& reference, const auto& send) {
        if (!reference.is_empty()) send(0, reference);
    };
    return deal(references, room, 1, keep)[0];
}

Splitter::Splitter(std::span<const Primitive> primitives, const Extent& all)
    : primitives_(primitives), least_area_(std::max(1e-5f * all.half_area(), 1e-30f)) {}

std::array<Group, 2> Splitter::split(const Group& group, std::span<Reference> room) const {
    const size_t count = group.references.size();
    if (room.size() == 2) return halve(group, room);
    if (count > many_references) return split_with<32, 16>(group, room);
    return count > 8 ? split_with<8, 8>(group, room) : split_with<4, 4>(group, room);
}

std::array<Group, 2> Splitter::halve(const Group& group, std::span<Reference> room) const {
    const Reference* middle = &group.references[group.references.size() / 2];
    return deal(group.references, room, least_area_,
                [&](const Reference& reference, const auto& send) { send(&reference < middle ? 0 : 1, reference); });
}

template <int object_bins, int spatial_bins>
std::array<Group, 2> Splitter::split_with(const Group& group, std::span<Reference> room) const {
    constexpr float least_overlap = 0.02f;  // of the group's area
    // The heuristic cannot see that many references divide better further down once they are cut, nor that a few would
    // have shared one wide node anyway.
    const float later_gains = group.references.size() > many_references ? 1.1f : 0.9f;

    const std::optional<Plane> object = find_object_plane<object_bins>(group);
    const Extent overlap = object ? object->sides[0].extent.clipped(object->sides[1].extent) : group.extent;
    const Cluster whole{group.extent, static_cast<uint32_t>(group.references.size())};
    const bool may_cut = room.size() > whole.count && !overlap.is_empty() &&
                         overlap.half_area() > std::max(least_area_, least_overlap * group.extent.half_area());
    const std::optional<Plane> spatial =
        may_cut ? find_spatial_plane<spatial_bins>(group, primitives_, room.size()) : std::nullopt;

    if (spatial && spatial->cost < later_gains * (object ? object->cost : whole.cost())) {
        const auto by_parts = [&](const Reference& reference, const auto& send) {
            const auto [first, last] = slices_under(reference, spatial->slices, primitives_);
            if (last[spatial->axis] < spatial->first_above) return send(0, reference);
            if (first[spatial->axis] >= spatial->first_above) return send(1, reference);
            const std::array<Extent, 2> parts = cut(primitives_[reference.primitive()], reference, spatial->axis,
                                                    spatial->slices.start_of(spatial->axis, spatial->first_above));
            for (const int side : {0, 1}) {
                if (!parts[side].is_empty()) send(side, {parts[side].box(), reference.primitive()});
            }
        };
        const std::array<Group, 2> sides = deal(group.references, room, least_area_, by_parts);
        if (!sides[0].references.empty() && !sides[1].references.empty()) return sides;
    }
    if (!object) return halve(group, room);
    return deal(group.references, room, least_area_, [&](const Reference& reference, const auto& send) {
        send(object->slices.at(reference.center())[object->axis] < object->first_above ? 0 : 1, reference);
    });
}

}  // namespace tintype
