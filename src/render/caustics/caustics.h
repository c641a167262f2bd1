#pragma once

#include <list>
#include <map>

#include "render/caustics/pilot.h"

namespace tintype {

/// Gives each batch of paths the photons that it gathers. Like a path, a sample's photons depend only on the scene, the
/// settings, its seed and its number. It is for the thread that drives the wavefront.
class Caustics {
public:
    explicit Caustics(Wavefront& wavefront) : wavefront_(wavefront) {}

    /// For a new view or new settings. Unless it `is_on`, there are no photons. A few previews in a row share their
    /// first plan, which takes longer to make than they do.
    void restart(bool is_on, bool is_preview);

    /// For an edited scene, before `restart`.
    void forget_lights() {
        media_of_sources_.clear();
        previews_ = 0;
    }

    /// No sample with a lower number has photons, whatever the camera. It is UINT32_MAX if none has.
    uint32_t first_sample_with_photons(const ResidentScene& scene, const kernel::LaunchParams& view) const;

    /// For the samples of a region, or of the whole image, that have this number. Null if it is cancelled.
    const PhotonPlan* plan_for(const ResidentScene& scene, const kernel::LaunchParams& view,
                               const std::optional<PixelRegion>& region, uint32_t sample, const Cancelled& cancelled);

    /// Cuts `params.batch` short, to the samples that one plan serves and whose photons fit in memory together, and
    /// gives `params` the plan's ceilings. Returns the plan, or null if it is cancelled.
    const PhotonPlan* fit(const ResidentScene& scene, kernel::LaunchParams& params,
                          const std::optional<PixelRegion>& region, const Cancelled& cancelled);

    struct Photons {
        Gathering gathering;  // which lasts until the next call
        kernel::Tally work{};
    };

    /// Traces the photons of a batch that has been fitted to `plan`, unless it has them still. Unset if it is
    /// cancelled.
    std::optional<Photons> trace(const ResidentScene& scene, const kernel::LaunchParams& params, const PhotonPlan& plan,
                                 const Cancelled& cancelled);

private:
    struct MadePlan {
        std::optional<PixelRegion> region;
        size_t epoch;
        PhotonPlan plan;
    };

    struct Passes {
        const PhotonPlan* plan;
        uint64_t seed;
        uint32_t first, count;

        bool operator==(const Passes&) const = default;
    };

    std::optional<kernel::MediumStack> media_of(const ResidentScene& scene, kernel::MediumStack outside,
                                                const CausticLight& light);

    /// Sorts the photons that have landed into the map. Unset if none has.
    std::optional<kernel::PhotonMap> index(kernel::PhotonMap map, uint32_t passes);

    Wavefront& wavefront_;
    Device& device_ = wavefront_.device();
    Pilot pilot_{wavefront_};
    bool is_on_ = false;
    uint32_t previews_ = 0;  // in a row, since their plan was made
    const PhotonPlan no_photons_;
    std::list<MadePlan> plans_;

    // By the source's first light, and by whether the scene lies in an endless medium.
    std::map<std::pair<uint32_t, bool>, kernel::MediumStack> media_of_sources_;

    Emitter emitter_{device_};
    const PhotonPlan* uploaded_ = nullptr;
    kernel::EmissionView emission_{};

    std::optional<Passes> held_;  // in the buffers
    Gathering gathering_;
    Buffer<kernel::Photon> photons_{device_};
    Buffer<uint64_t> keys_{device_}, sorted_keys_{device_};
    Buffer<kernel::LandedCounts> landed_{device_};
    Buffer<kernel::PhotonSite> sites_{device_};
    Buffer<kernel::Bucket> buckets_{device_};
};

}  // namespace tintype
