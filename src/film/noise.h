#pragma once

#include <algorithm>

namespace tintype {

/// How wrong a typical pixel is, in percent, as docs/noise.md defines it.
struct Noise {
    double percent = 0;       // by chance
    double blur_percent = 0;  // because photons are spread

    bool is_mostly_blur() const { return blur_percent > percent; }

    /// What a limit on noise is compared with.
    double greater_percent() const { return std::max(percent, blur_percent); }
    const char* greater_name() const { return is_mostly_blur() ? "blur" : "noise"; }

    bool operator==(const Noise&) const = default;
};

}  // namespace tintype
