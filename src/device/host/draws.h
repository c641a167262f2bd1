#pragma once

#include <array>

#include "kernel/sampling/sampler.h"

namespace tintype {

/// Blocks of random numbers that are asked for one by one and drawn together, across the lanes of the processor's
/// vector registers. They have the bits that Sampler::draw gives, at a third of the cost.
class Draws {
public:
    static constexpr uint32_t capacity = 128;

    /// Every sampler that asks must be `like` but for its pixel and sample.
    explicit Draws(const kernel::Sampler& like) : shared_(like) {}

    void ask(const kernel::Sampler& sampler, uint32_t block) {
        pixels_[count_] = sampler.pixel;
        samples_[count_] = sampler.sample;
        blocks_[count_++] = block;
    }

    /// Answers what has been asked since the last drawing.
    void draw();

    uint32_t pixel(uint32_t i) const { return pixels_[i]; }
    uint32_t sample(uint32_t i) const { return samples_[i]; }
    glm::vec4 operator[](uint32_t i) const { return {numbers_[0][i], numbers_[1][i], numbers_[2][i], numbers_[3][i]}; }

private:
    template <class Value>
    using Column = std::array<Value, capacity>;

    kernel::Sampler shared_;
    uint32_t count_ = 0;
    Column<uint32_t> pixels_{}, samples_{}, blocks_{};
    std::array<Column<float>, 4> numbers_{};
};

}  // namespace tintype
