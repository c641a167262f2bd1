#pragma once

#include <bit>
#include <chrono>
#include <cmath>
#include <cstdint>

// The few operations that are spelled differently for nvcc and for the host's compiler.

#ifdef __CUDACC__

#define TT_INLINE __host__ __device__ __forceinline__
#define TT_OUTLINE inline __host__ __device__ __noinline__  // keeps a rare or large path out of its callers' registers
#define TT_UNROLL _Pragma("unroll")
#else
#define TT_INLINE inline
#define TT_OUTLINE [[gnu::noinline]] inline
#define TT_UNROLL _Pragma("GCC unroll 16")
#endif
#if defined(__CUDACC__) && !defined(__CUDA_ARCH__)
#undef TT_UNROLL
#define TT_UNROLL
#endif

namespace tintype::kernel {

/// A record that is about to be read. A GPU copies it to registers in a few wide loads; the CPU, with few registers and
/// a quick cache, leaves it where it is.
template <class Record>
#ifdef __CUDA_ARCH__
using Loaded = const Record;
#else
using Loaded = const Record&;
#endif

TT_INLINE uint32_t bits_of(float value) {
#ifdef __CUDA_ARCH__
    return __float_as_uint(value);
#else
    return std::bit_cast<uint32_t>(value);
#endif
}

TT_INLINE float float_from(uint32_t bits) {
#ifdef __CUDA_ARCH__
    return __uint_as_float(bits);
#else
    return std::bit_cast<float>(bits);
#endif
}

TT_INLINE int count_bits(uint32_t bits) {
#ifdef __CUDA_ARCH__
    return __popc(bits);
#else
    return std::popcount(bits);
#endif
}

/// The position of the highest set bit, of which there must be one.
TT_INLINE int highest_bit(uint32_t bits) {
#ifdef __CUDA_ARCH__
    return 31 - __clz(bits);
#else
    return 31 - std::countl_zero(bits);
#endif
}

TT_INLINE uint32_t reverse_bits(uint32_t bits) {
#ifdef __CUDA_ARCH__
    return __brev(bits);
#else
    bits = __builtin_bswap32(bits);
    bits = (bits & 0x0f0f0f0fU) << 4 | (bits >> 4 & 0x0f0f0f0fU);
    bits = (bits & 0x33333333U) << 2 | (bits >> 2 & 0x33333333U);
    return (bits & 0x55555555U) << 1 | (bits >> 1 & 0x55555555U);
#endif
}

/// a * b - c * d to within two units in the last place however much cancels, so its sign is exact (Kahan).
TT_INLINE float difference_of_products(float a, float b, float c, float d) {
#ifdef __CUDA_ARCH__
    const float cd = __fmul_rn(c, d);
    return __fadd_rn(__fmaf_rn(a, b, -cd), __fmaf_rn(-c, d, cd));
#else
    return static_cast<float>(static_cast<double>(a) * b - static_cast<double>(c) * d);
#endif
}

/// a * b + c, rounded the same way at every call site, which an expression that the compiler may fuse is not.
TT_INLINE float multiply_add(float a, float b, float c) {
#ifdef __CUDA_ARCH__
    return __fmaf_rn(a, b, c);
#else
    return a * b + c;
#endif
}

/// Returns the old value. Atomic on a GPU; on the CPU every thread has counters of its own.
TT_INLINE uint32_t increment(uint32_t* counter) {
#ifdef __CUDA_ARCH__
    return atomicAdd(counter, 1U);
#else
    return (*counter)++;
#endif
}

TT_INLINE uint64_t nanoseconds_now() {
#ifdef __CUDA_ARCH__
    uint64_t now;
    asm volatile("mov.u64 %0, %%globaltimer;" : "=l"(now));
    return now;
#else
    return std::chrono::nanoseconds(std::chrono::steady_clock::now().time_since_epoch()).count();
#endif
}

}  // namespace tintype::kernel
