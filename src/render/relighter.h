#pragma once

#include "film/film.h"
#include "kernel/film/relight.h"

namespace tintype {

/// Changes the light in a film that has light groups. A shadow over a backdrop is a ratio of lights, so for a staged
/// film it keeps the sums of StagedLight beside the film's own. They are not saved.
class Relighter {
public:
    explicit Relighter(Device& device) : device_(device) {}

    /// For a film that has just been reset. If it `is_resumed`, its earlier samples have no such sums.
    void start(const Film& film, const RenderSettings& settings, bool is_resumed);

    /// How many planes of StagedLight a batch needs.
    uint32_t planes_for(const Film& film) const;

    void add(const Film& film, const kernel::BatchSamples& samples);

    bool can_relight(const Film& film, std::span<const glm::vec3> gains) const;

    /// Makes the film what it would be had the light of each group been multiplied by its gain. `before` and `after`
    /// are the backdrop under the old light and under the new.
    void relight(Film& film, std::span<const glm::vec3> gains, const kernel::Backdrop& before,
                 const kernel::Backdrop& after, uint32_t backdrop_group);

private:
    Device& device_;
    bool has_ratios_ = false;
    Buffer<kernel::Aligned4> sums_{device_};  // empty unless they have every sample
};

}  // namespace tintype
