#pragma once

/// Inlines everything that a function calls, and compiles it a second time for x86 processors that have `extension`.
/// The loader chooses between the two.
#if defined(__x86_64__) && !defined(__clang__)
#define TT_TUNED_FOR(extension) [[gnu::flatten, gnu::target_clones(extension, "default")]]
#else
#define TT_TUNED_FOR(extension) [[gnu::flatten]]
#endif

namespace tintype {

inline void prefetch(const void* address) {
    __builtin_prefetch(address);
    asm volatile("");  // or GCC finds that the caller does nothing, and removes it
}

}  // namespace tintype
