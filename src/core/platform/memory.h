#pragma once

#include <cstddef>
#include <cstdint>

namespace tintype {

/// The most main memory that this process could have: the computer's with its swap, or less under `ulimit` or in a
/// container or a batch job. Linux grants requests beyond it, and kills the process when the pages are first written.
uint64_t memory_limit_bytes();

/// Quick for amounts that any computer has, so it can be asked of every file.
inline bool fits_in_memory(uint64_t bytes) { return bytes <= uint64_t{64} << 20 || bytes <= memory_limit_bytes(); }

uint64_t physical_memory_bytes();

/// Asks that a large block be mapped in huge pages, which makes reading all over it quicker.
void prefer_huge_pages(void* block, size_t bytes);

/// Hands memory that has been freed back to the system. The allocator would keep it, in a pool for each thread.
void release_free_memory();

/// From now on, a large block goes back to the system as soon as it is freed. Otherwise glibc learns to keep ever
/// larger ones, up to 64 MiB a thread, where release_free_memory cannot reach them.
void return_large_blocks_when_freed();

}  // namespace tintype
