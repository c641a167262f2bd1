#pragma once

#include <array>

#include "kernel/guiding/mixture.h"

// Finds the cell of a point on a surface. Each of the six sides that a surface can face has a kd-tree of its own, so
// that the two faces of a wall share nothing.

namespace tintype::kernel {

inline constexpr uint32_t side_count = 6;

/// The axis that `normal` is nearest to, times two, plus one if it points backwards.
TT_INLINE uint32_t side_of(vec3 normal) {
    const vec3 size = magnitudes(normal);
    if (size.x > size.y && size.x > size.z) return normal.x < 0 ? 1 : 0;
    if (size.y > size.z) return normal.y < 0 ? 3 : 2;
    return normal.z < 0 ? 5 : 4;
}

/// A plane, as a float whose two lowest bits name the axis.
struct KdSplit {
    uint32_t bits = 0;

    TT_INLINE static KdSplit across(uint32_t axis, float position) { return {(bits_of(position) & ~3U) | axis}; }

    TT_INLINE uint32_t axis() const { return bits & 3; }
    TT_INLINE float position() const { return float_from(bits); }

    TT_INLINE bool is_below(vec3 point) const {
        // A GPU cannot index its registers, and a processor cannot predict the axis.
        return float_from(bits) <= TT_GPU_OR_CPU(((bits & 2) != 0   ? point.z
                                                  : (bits & 1) != 0 ? point.y
                                                                    : point.x),
                                                 (std::array{point.x, point.y, point.z}[bits & 3]));
    }
};

/// A complete binary tree. It has 2^`depth` cells from `first` on, and as many splits, which are a heap from the
/// second.
struct alignas(8) KdTree {
    uint32_t first = 0, depth = 0;

    TT_INLINE uint32_t cell_at(const KdSplit* splits, vec3 position) const {
        uint32_t node = 1;
        for (uint32_t level = 0; level < depth; ++level)
            node = 2 * node + (splits[first + node].is_below(position) ? 1 : 0);
        return cell_of(node);
    }

    TT_INLINE uint32_t cell_of(uint32_t leaf) const { return first + leaf - (1U << depth); }
};

/// Noise is relative to a pixel's brightness, but to no less than this share of the image's mean, so that near-black
/// parts do not decide.
inline constexpr float darkest_level = 0.4f;

/// One state of training.
struct GuidingField {
    KdTree trees[side_count];
    const KdSplit* splits = nullptr;
    const GuidingCell* cells = nullptr;  // null if paths are not guided
    float mean = 1;                      // luminance, of the image
    float noise = 1;                     // of one sample, as a relative standard deviation

    TT_INLINE uint32_t cell_at(vec3 position, uint32_t side) const { return trees[side].cell_at(splits, position); }
};

/// The field is trained further before samples 4, 16, 64 and 256. A path is guided by the state that its own sample's
/// number has, so it is the same whichever batch it is in.
struct GuidingEpochs {
    static constexpr uint32_t count = 5;

    GuidingField fields[count];

    TT_INLINE static uint32_t epoch_of(uint32_t sample) { return glm::min(highest_bit(sample | 1) / 2U, count - 1); }
    TT_INLINE static uint32_t first_sample_of(uint32_t epoch) { return 1U << 2 * epoch; }
};

}  // namespace tintype::kernel
