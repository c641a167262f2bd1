#pragma once

#include <array>
#include <cstdint>

namespace tintype {

/// Turns `count` of Philox's counters, a multiple of eight, into the bits that kernel::philox gives. Each of a
/// counter's four words has an array: the block, zero, and the low and high halves of the subsequence.
void philox_in_lanes(const std::array<uint32_t*, 4>& words, uint32_t count, uint64_t seed);

}  // namespace tintype
