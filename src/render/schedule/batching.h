#pragma once

#include <algorithm>

#include "kernel/stages/state.h"

namespace tintype {

/// How far an accumulation has come: every pixel has `samples`, and those before `next_pixel` one more.
struct Cursor {
    uint32_t samples = 0, next_pixel = 0;

    Cursor after(const kernel::Batch& batch, uint32_t pixels) const {
        const uint32_t end = batch.first_pixel + batch.pixel_count;
        return end == pixels ? Cursor{samples + batch.sample_count, 0} : Cursor{samples, end};
    }
};

/// A batch of at most `paths`: whole passes where they fit, otherwise an even part of one. `cursor.samples` is below
/// `sample_limit`.
inline kernel::Batch largest_batch_from(Cursor cursor, uint32_t pixels, uint32_t sample_limit, uint32_t paths) {
    constexpr uint32_t most_passes = 4096;  // one thread sums each pixel's
    if (cursor.next_pixel == 0 && paths >= pixels) {
        return {0, pixels, cursor.samples, std::min({paths / pixels, sample_limit - cursor.samples, most_passes})};
    }
    const uint32_t left = pixels - cursor.next_pixel, parts = (left + paths - 1) / paths;
    return {cursor.next_pixel, (left + parts - 1) / parts, cursor.samples, 1};
}

/// The same, but the passes so far are at most doubled, so the first pictures come quickly.
inline kernel::Batch next_batch(Cursor cursor, uint32_t pixels, uint32_t sample_limit, uint32_t paths) {
    return largest_batch_from(cursor, pixels, std::clamp(2 * cursor.samples, 1U, sample_limit), paths);
}

/// Sizes batches to last a given time.
class Pacer {
public:
    Pacer(double seconds, uint32_t fewest_paths, uint32_t most_paths)
        : seconds_(seconds), fewest_(fewest_paths), most_(most_paths), paths_(fewest_paths) {}

    uint32_t paths() const { return paths_; }

    /// A small batch says little about a large one, so the size at most quadruples.
    void observe(const kernel::Batch& batch, double seconds) {
        const double fitting = batch.size() * seconds_ / std::max(seconds, 1e-6);
        const double wanted =
            seconds < seconds_ ? std::max<double>(paths_, std::min(fitting, 4.0 * batch.size())) : fitting;
        paths_ = static_cast<uint32_t>(std::clamp<double>(wanted, fewest_, most_));
    }

private:
    double seconds_;
    uint32_t fewest_, most_, paths_;
};

}  // namespace tintype
