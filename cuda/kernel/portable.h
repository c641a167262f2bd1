#pragma once

#include <bit>
#include <chrono>
#include <cmath>
#include <cstdint>

// The few operations that are spelled differently for nvcc and for the host's compiler.

#ifdef __CUDACC__
#define TT_INLINE __host__ __device__ __forceinline__
#define TT_OUTLINE inline __host__ __device__ __noinline__  // keeps a rare or large path out of its callers' registers
#else
#define TT_INLINE inline
#define TT_OUTLINE [[gnu::noinline]] inline
#endif

#ifdef __CUDA_ARCH__
#define TT_GPU_OR_CPU(on_gpu, on_cpu) on_gpu
#else
#define TT_GPU_OR_CPU(on_gpu, on_cpu) on_cpu
#endif

#if defined(__CUDA_ARCH__)
#define TT_UNROLL _Pragma("unroll")
#elif defined(__CUDACC__)
#define TT_UNROLL
#else
#define TT_UNROLL _Pragma("GCC unroll 16")
#endif

// Lets a kernel take the address of its parameter without copying it for each thread. Cards before Volta must copy.
#if defined(__CUDA_ARCH__) && __CUDA_ARCH__ >= 700
#define TT_GRID_CONSTANT __grid_constant__
#else
#define TT_GRID_CONSTANT
#endif

namespace tintype::kernel {

/// A record that is about to be read. A GPU copies it to registers in a few wide loads; the CPU, with few registers and
/// a quick cache, leaves it where it is.
template <class Record>
using Loaded = TT_GPU_OR_CPU(const Record, const Record&);

TT_INLINE uint32_t bits_of(float value) {
    return TT_GPU_OR_CPU(__float_as_uint(value), std::bit_cast<uint32_t>(value));
}

TT_INLINE float float_from(uint32_t bits) { return TT_GPU_OR_CPU(__uint_as_float(bits), std::bit_cast<float>(bits)); }

TT_INLINE int count_bits(uint32_t bits) { return TT_GPU_OR_CPU(__popc(bits), std::popcount(bits)); }

/// The position of the highest set bit, of which there must be one.
TT_INLINE int highest_bit(uint32_t bits) { return TT_GPU_OR_CPU(31 - __clz(bits), 31 - std::countl_zero(bits)); }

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
TT_INLINE float multiply_add(float a, float b, float c) { return TT_GPU_OR_CPU(__fmaf_rn(a, b, c), a * b + c); }

/// Returns the old value. Atomic on a GPU; on the CPU every thread has counters of its own.
TT_INLINE uint32_t increment(uint32_t* counter) { return TT_GPU_OR_CPU(atomicAdd(counter, 1U), (*counter)++); }

/// The same, for a counter that threads share on either device.
TT_INLINE uint32_t increment_shared(uint32_t* counter) {
    return TT_GPU_OR_CPU(atomicAdd(counter, 1U), __atomic_fetch_add(counter, 1U, __ATOMIC_RELAXED));
}

TT_INLINE void add_shared(int64_t* sum, int64_t value) {
    TT_GPU_OR_CPU(atomicAdd(reinterpret_cast<unsigned long long*>(sum), value),
                  __atomic_fetch_add(sum, value, __ATOMIC_RELAXED));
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
