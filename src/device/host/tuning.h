#pragma once

/// Inlines everything that a function calls, and compiles it again for x86 processors that have AVX2, and for those
/// that have AVX-512. The loader chooses among the three.
#if defined(__x86_64__) && !defined(__clang__)
#define TT_TUNED [[gnu::flatten, gnu::target_clones("arch=x86-64-v4", "arch=x86-64-v3", "default")]]
#else
#define TT_TUNED [[gnu::flatten]]
#endif

namespace tintype {

inline void prefetch(const void* address) {
    __builtin_prefetch(address);
    asm volatile("");  // or GCC finds that the caller does nothing, and removes it
}

}  // namespace tintype
