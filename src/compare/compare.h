#pragma once

#include <array>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "compare/picture.h"
#include "core/atomic_file.h"

// How far an image is from a reference, and whether noise explains it. docs/comparing.md gives the method.

namespace tintype {

enum class Verdict {
    identical,  // within the files' precision
    noise,      // no bias is found, and the variances account for the difference
    bias,       // more samples would not remove the difference
    undecided,  // no bias is found, but too little is known of the noise to blame it
};

/// In the order of the enumeration.
inline constexpr std::array<std::string_view, 4> verdict_names{"identical", "noise", "bias", "undecided"};

/// Two renders of the same thing are called biased no more often than this.
inline constexpr double false_alarm_rate = 0.001;

struct Comparison {
    glm::ivec2 size{0};           // at which they were compared
    double relative_mse = 0;      // the mean of the error image's R, G and B
    double brightness_ratio = 1;  // of the mean luminances, the image's over the reference's
    double relative_error = 0;    // the mean of |image - reference| / (reference + 0.01), in luminance
    uint64_t skipped_pixels = 0;  // not finite in one or the other, and left out of every figure

    std::optional<double> noise_mse;  // the relative MSE that the variances predict; unset if neither has any
    Verdict verdict = Verdict::undecided;
    double p_value = 1;                 // the chance that noise would look this much like bias somewhere
    std::optional<PixelRegion> region;  // where the bias is plainest; unset if it is in the image as a whole
    std::string explanation;            // the verdict as one sentence
    std::vector<std::string> notes;     // whatever weakens it, a sentence each
};

/// If the size of one is a whole multiple of the other's, it is averaged down. Throws Error for any other two sizes.
Comparison compare(const Picture& image, const Picture& reference);

/// Averages the larger down as compare does, for figures that need one size. Throws the same Error.
void match_sizes(Picture& image, Picture& reference);

/// (image - reference)^2 / (reference^2 + 0.01) by channel, and 0 where that is not finite. Alpha is 1.
FloatImage error_image(const Picture& image, const Picture& reference);

/// Writes the error image to a linear format. A PNG or JPEG gets a map of it instead: red where the image is brighter
/// than the reference and blue where it is darker, on a scale from black for none to white for 100%. Throws Error.
void save_error_image(const fs::path& file, const Picture& image, const Picture& reference,
                      const AtomicFile::Guard& guard = {});

}  // namespace tintype
