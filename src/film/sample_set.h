#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "scene/settings.h"

namespace tintype {

/// The pixels from `low` up to but not including `high`, counted from the top left.
struct PixelRegion {
    glm::ivec2 low{0}, high{0};

    bool operator==(const PixelRegion&) const = default;
};

/// The samples numbered [first, first + count) of one seed. A pass gives one sample to each pixel.
struct SampleRange {
    static constexpr uint32_t every_pixel = 0xffffffffU;

    uint64_t seed = 0;
    uint32_t first = 0, count = 0;
    uint32_t pixels = every_pixel;  // or, for one partial pass, how many from the top left have taken it

    uint32_t end() const { return first + count; }
    bool whole() const { return pixels == every_pixel; }
    bool operator==(const SampleRange&) const = default;
};

/// What one run gave to some pixels and not to others, in a region or adaptively. Each pixel has taken the first so
/// many samples of a seed that serves nothing else, so these never stand in the way of a pass.
struct ExtraSamples {
    uint64_t seed = 0;
    uint32_t most = 0;                  // no pixel has taken more
    uint64_t paths = 0;                 // over all pixels
    std::optional<PixelRegion> region;  // whose pixels took them in passes; unset if they were spent adaptively

    bool operator==(const ExtraSamples&) const = default;
};

/// Which samples a film holds.
struct SampleSet {
    std::vector<SampleRange> ranges;  // in order of seed and number; whole ranges that touch are joined
    std::vector<ExtraSamples> extras;

    bool operator==(const SampleSet&) const = default;
};

/// How many samples every pixel has from whole passes.
uint32_t whole_passes(const SampleSet& set);

/// All the samples of an image of `pixels`.
uint64_t count_paths(const SampleSet& set, uint32_t pixels);

/// Those that were spent adaptively.
uint64_t adaptive_paths(const SampleSet& set);

/// The figure that a sample limit is compared with: the whole passes, plus the mean of the adaptive samples rounded
/// down.
uint32_t samples_reached(const SampleSet& set, uint32_t pixels);

/// Throws Error if the set cannot be that of an image of `pixels`: it is out of order or out of range, or has a sample
/// twice. The other functions trust their sets.
void check_samples(const SampleSet& set, uint32_t pixels);

/// Some samples that both hold, if there are any.
std::optional<SampleRange> first_repeat(const SampleSet& a, const SampleSet& b);

/// Whether `all` holds every sample that `some` does.
bool includes(const SampleSet& all, const SampleSet& some);

/// Throws Error, naming them, if both hold the same samples, or if there would be more than a pixel can count.
SampleSet joined(const SampleSet& a, const SampleSet& b);

/// The lowest `count` numbers of `seed`, from `first` on, that no pixel has taken; fewer if the numbers run out.
std::vector<SampleRange> missing_samples(const SampleSet& set, uint64_t seed, uint32_t first, uint32_t count);

/// Part `index` of `parts` of the first `samples`. Parts differ by one sample at most, and may be empty.
SampleRange shard_of(uint64_t seed, uint32_t samples, uint32_t index, uint32_t parts);

}  // namespace tintype
