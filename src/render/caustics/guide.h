#pragma once

#include <vector>

#include "kernel/caustics/emission.h"

namespace tintype {

/// The density with which photons draw their random numbers. See kernel::EmissionView.
struct Guide {
    std::vector<kernel::GuideBox> boxes{{{}, {{1, 1, 1, 1, 1, 1}}}};
    std::vector<float> chances{0, 1};  // cumulative
};

/// A photon of a pilot that has landed.
struct GuideSample {
    kernel::GuidedNumbers drawn;
    double noise;      // the standard deviation that it adds to the image, in any unit
    float beam_width;  // the range of first numbers that choose its beam
};

enum class Training : uint8_t {
    bold,     // closes in on even a single photon, so that the next round finds more like it
    careful,  // for a render, where a photon from a neglected box would be a firefly
};

/// The guide that would have made that noise least, where `emitted` photons gave those samples. A tenth of its photons
/// are drawn evenly, so it misses nothing.
Guide train_guide(std::vector<GuideSample> samples, uint32_t emitted, Training training);

}  // namespace tintype
