#pragma once

#include <algorithm>
#include <cstring>

#include "backend/optix/plate.h"
#include "kernel/stages/trace.h"

// What the host and the programs that OptiX runs agree on.

namespace tintype::optix {

enum class Program : uint32_t { closest_hits, visibilities, survey };

// The place of a hit group in the binding table is the sum of these two. Objects share them, so the table is tiny.
enum class Search : uint32_t { nearest, ties, shadow };
enum class Primitives : uint32_t { triangles = 0, spheres = 3, plates = 6 };

inline constexpr int payload_words = 6;

/// Settled triangles are in world space, and have not moved since they were surveyed. Everything else is loose.
struct Mask {
    static constexpr uint32_t settled = 1, loose = 2, all = settled | loose;
};

/// An object, as the structures list it. An instance's id is the place of its first.
struct alignas(8) Part {
    uint32_t object;
    uint32_t first_mark;  // `none` if it is loose
};

struct World {
    uint64_t root;  // zero if there is nothing to hit
    const Part* parts;
    const Mark* marks;  // of where each settled triangle may coincide with another; null if that may be anywhere
    bool is_flat;       // nothing is loose, and the root is the settled triangles' own structure
};

template <class Queue>
struct Drain {
    World world;
    kernel::Work work;
    Queue queue;
};

struct Survey {
    /// A mesh whose triangles' boxes nearly all overlap would take time that grows as their number squared.
    static constexpr uint32_t most_visits = 1 << 15;

    uint64_t root;
    const Plate* plates;
    Mark* marks;
    Mark* is_abandoned;
};

inline constexpr size_t launch_bytes =
    std::max({sizeof(Drain<kernel::ClosestHitQueue>), sizeof(Drain<kernel::ShadowQueue>), sizeof(Survey)});

/// Holds any of those three.
struct alignas(16) LaunchBlock {
    unsigned char bytes[launch_bytes];
};

template <class Launch>
LaunchBlock block_of(const Launch& launch) {
    LaunchBlock block{};
    std::memcpy(block.bytes, &launch, sizeof launch);
    return block;
}

}  // namespace tintype::optix
