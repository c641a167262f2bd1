#pragma once

#include <cstdint>

// What a small file may expand to. Each is checked before the memory is taken.

namespace tintype::gltf {

inline constexpr uint64_t max_objects = uint64_t{1} << 24;
inline constexpr uint64_t max_unstored_elements = uint64_t{1} << 24;   // in an accessor that has no buffer view
inline constexpr uint64_t max_decompressed_bytes = uint64_t{1} << 31;  // in one buffer view

/// Coordinates and factors stay below this, so that their squares fit a float.
inline constexpr double max_magnitude = 1e18;

}  // namespace tintype::gltf
