#pragma once

#include <cstdint>

// What a small file may expand to. Each is checked before the memory is taken.

namespace tintype::gltf {

inline constexpr uint64_t max_objects = uint64_t{1} << 24;
inline constexpr uint64_t max_decompressed_bytes = uint64_t{1} << 33;  // of all meshopt buffer views together
inline constexpr uint64_t max_morph_targets = uint64_t{1} << 16;       // that one animation channel moves

// An accessor with no buffer view is zeros. That suits a morph target, but hardly corners, instances or key times.
inline constexpr uint64_t max_unstored_elements = uint64_t{1} << 24;
inline constexpr uint64_t max_unstored_items = uint64_t{1} << 16;

/// Draco data may hold the larger of these. A flat, even grid compresses to almost nothing.
inline constexpr uint64_t always_allowed_draco_triangles = uint64_t{1} << 22, max_draco_triangles_per_byte = 1000;

/// Coordinates and factors stay below this, so that their squares fit a float.
inline constexpr double max_magnitude = 1e18;

}  // namespace tintype::gltf
