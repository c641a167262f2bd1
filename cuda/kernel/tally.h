#pragma once

#include <cstdint>

namespace tintype::kernel {

/// `other` is the time between rounds, when the device may be waiting for the host.
enum class Phase : uint32_t { generate, closest_hit, shade, shadow, other };
inline constexpr int phase_count = 5;

/// The work that the wavefront has done.
struct Tally {
    uint64_t closest_hit_rays, shadow_rays;
    uint64_t nanoseconds[phase_count];  // on the CPU, summed over the threads

    Tally& operator+=(const Tally& more) {
        closest_hit_rays += more.closest_hit_rays;
        shadow_rays += more.shadow_rays;
        for (int phase = 0; phase < phase_count; ++phase) nanoseconds[phase] += more.nanoseconds[phase];
        return *this;
    }
};

}  // namespace tintype::kernel
