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

/// The next batch of at most `paths`: whole passes where they fit, otherwise an even part of one. The passes so far
/// are at most doubled, so the first pictures come quickly. `cursor.samples` is below `sample_limit`.
inline kernel::Batch next_batch(Cursor cursor, uint32_t pixels, uint32_t sample_limit, uint32_t paths) {
    constexpr uint32_t most_passes = 4096;  // one thread sums each pixel's
    if (cursor.next_pixel == 0 && paths >= pixels) {
        return {0, pixels, cursor.samples,
                std::min({paths / pixels, sample_limit - cursor.samples, std::clamp(cursor.samples, 1U, most_passes)})};
    }
    const uint32_t left = pixels - cursor.next_pixel, parts = (left + paths - 1) / paths;
    return {cursor.next_pixel, (left + parts - 1) / parts, cursor.samples, 1};
}

}  // namespace tintype
