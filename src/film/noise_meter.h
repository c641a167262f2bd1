#pragma once

#include <optional>
#include <vector>

#include "device/buffer.h"
#include "film/noise.h"
#include "kernel/film/noise.h"

namespace tintype {

/// What adaptive sampling needs to know of a block.
struct BlockSurvey {
    uint32_t pixels;
    float samples;   // that they have on average
    float variance;  // relative, of their averages; a firefly counts for no more than the noise estimate lets it
};

/// Reduces a film to its noise on the film's own device. Under 1% of its bytes come to the host.
class NoiseMeter {
public:
    explicit NoiseMeter(Device& device)
        : device_(device), levels_(device), noise_(device), chosen_(device), variances_(device), blurs_(device) {}

    /// Valid until the next call of any member.
    kernel::NoiseScale scale_of(const kernel::FilmView& film);

    /// Unset if most pixels lack an even or an odd sample.
    std::optional<Noise> read(const kernel::FilmView& film);

    std::vector<BlockSurvey> survey(const kernel::FilmView& film);

private:
    struct Trimmed {
        double mean;    // of the relative variances that are kept
        float ceiling;  // the least of the outliers
    };

    std::vector<kernel::BlockLevel> level(const kernel::FilmView& film);
    kernel::NoiseScale scale_from(const std::vector<kernel::BlockLevel>& levels) const;
    std::vector<kernel::BlockNoise> measure(const kernel::FilmView& film, kernel::NoiseScale scale, float ceiling);
    Trimmed trim(const kernel::FilmView& film, const std::vector<kernel::BlockLevel>& levels);
    double squared_blur(const kernel::FilmView& film, kernel::NoiseScale scale);

    Device& device_;
    Buffer<kernel::BlockLevel> levels_;
    Buffer<kernel::BlockNoise> noise_;
    Buffer<uint32_t> chosen_;
    Buffer<float> variances_, blurs_;
};

}  // namespace tintype
