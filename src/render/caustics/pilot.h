#pragma once

#include <optional>

#include "film/sample_set.h"
#include "render/caustics/beams.h"
#include "render/caustics/guide.h"
#include "render/wavefront.h"

namespace tintype {

inline constexpr uint32_t max_photons_at_once = 3 << 19;

/// How photons are emitted and gathered for some samples. With no photons, the rest does not matter.
struct PhotonPlan {
    uint32_t photons_per_pass = 0;
    kernel::Ceilings ceilings;
    kernel::PhotonRadii radii{};
    Beams beams;
    Guide guide;
};

/// A plan's beams and guide in a device's memory.
class Emitter {
public:
    explicit Emitter(Device& device) : beams_(device), boxes_(device), beam_chances_(device), box_chances_(device) {}

    /// The view lasts until the next call.
    kernel::EmissionView upload(const PhotonPlan& plan, kernel::Sphere scene_bounds);

private:
    Buffer<kernel::Beam> beams_;
    Buffer<kernel::GuideBox> boxes_;
    Buffer<float> beam_chances_, box_chances_;
};

/// The batch of the photons of some sample numbers, whose random numbers are no pixel's.
inline kernel::Batch photon_batch(uint32_t first_sample, uint32_t passes, uint32_t photons_per_pass) {
    return {0x80000000U + first_sample, passes, 0, photons_per_pass};
}

/// How much a pilot may trace, and for what.
struct PilotBrief {
    PixelRegion region;
    uint32_t typical_sample;  // the number of one that the plan is for
    uint32_t pixels;          // each takes two paths
    uint32_t photons;         // in each round of training
    int most_rounds;
};

/// Traces a few paths and photons, with a seed of its own, and plans from those. It depends on nothing else, so every
/// shard of a render makes the same plans.
class Pilot {
public:
    explicit Pilot(Wavefront& wavefront) : wavefront_(wavefront) {}

    /// `view` has the camera and the settings. Unset if it is cancelled.
    std::optional<PhotonPlan> plan(const ResidentScene& scene, const kernel::LaunchParams& view,
                                   const PilotBrief& brief, const MediaOfSource& media_of, const Cancelled& cancelled);

private:
    class Flight;

    Wavefront& wavefront_;
    Emitter emitter_{wavefront_.device()};
    Buffer<kernel::ListedPixel> pixels_{wavefront_.device()};
    Buffer<kernel::GatherPoint> points_{wavefront_.device()};
    Buffer<kernel::Photon> photons_{wavefront_.device()};
    Buffer<kernel::PhotonDraw> draws_{wavefront_.device()};
};

}  // namespace tintype
