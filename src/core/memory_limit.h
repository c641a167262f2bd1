#pragma once

#include <cstdint>

namespace tintype {

/// The most main memory that this process could have: the computer's with its swap, or less under `ulimit` or in a
/// container or a batch job. Linux grants requests beyond it, and kills the process when the pages are first written.
uint64_t memory_limit_bytes();

/// Quick for amounts that any computer has, so it can be asked of every file.
inline bool fits_in_memory(uint64_t bytes) { return bytes <= uint64_t{64} << 20 || bytes <= memory_limit_bytes(); }

}  // namespace tintype
