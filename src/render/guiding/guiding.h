#pragma once

#include "render/caustics/caustics.h"
#include "render/guiding/learner.h"
#include "render/guiding/splitting.h"
#include "scene/settings.h"

namespace tintype {

/// Trains the fields that guide paths, and plans where samples are split, on pilot paths with seeds of their own. Both
/// therefore depend only on the scene, the settings and the epoch, and every shard of a render makes the same. It is
/// for the thread that drives the wavefront.
class Guiding {
public:
    Guiding(Wavefront& wavefront, Caustics& caustics);

    /// What has been learnt is kept if the settings are the same.
    void restart(const RenderSettings& settings);

    /// For an edited scene, before `restart`.
    void forget() { settings_.reset(); }

    /// No sample with a lower number waits for a pilot, whatever the camera. It is UINT32_MAX if none does.
    uint32_t first_trained_sample() const;

    /// Trains all that the samples up to number `last_sample` need, and points `params` at it. Returns false if it is
    /// cancelled, and goes on from there the next time.
    bool prepare(const ResidentScene& scene, kernel::LaunchParams& params, uint32_t last_sample,
                 const Cancelled& cancelled);

    /// For the samples that have been prepared.
    Splitting& splitting() { return splitting_; }

private:
    enum class Verdict : uint8_t { open, pays, does_not_pay };

    /// A batch of pilot paths.
    struct Round {
        uint32_t number, paths;
        bool trains;  // it is guided by the latest field, and leaves its vertices in the store
    };

    struct Lessons {
        uint32_t epoch = 1, round = 0;  // the next to be trained
        Verdict verdict = Verdict::open;
        bool pays_well = false;
        Gain gain;                    // of all trials together
        Trial trial;                  // of the last round
        kernel::GuidingField latest;  // which guides the next round, whatever the verdict
        kernel::GuidingEpochs epochs;
        std::vector<Trial::Pixel> pixels;  // of all rounds, until there are enough to plan splitting
        bool has_planned_splitting = false;
    };

    // These two return nothing, or false, if they are cancelled.
    std::optional<Trial> trace(const ResidentScene& scene, kernel::LaunchParams params, Round round,
                               const Cancelled& cancelled);
    bool train_epoch(const ResidentScene& scene, kernel::LaunchParams params, const Cancelled& cancelled);

    std::vector<uint32_t> rounds_for(uint32_t epoch, bool pays_well) const;
    uint32_t first_epoch() const;
    void judge(const Trial& plain, uint32_t paths);
    void start_over();
    void consider_splitting(glm::uvec2 size);
    void learn(const Trial& trial);

    Wavefront& wavefront_;
    Caustics& caustics_;
    Device& device_ = wavefront_.device();
    std::optional<RenderSettings> settings_;
    Lessons lessons_;

    Learner learner_{device_};
    Splitting splitting_{device_};
    std::vector<OwnedField> fields_;  // by epoch
    Buffer<kernel::GuidingEpochs> for_samples_{device_}, for_pilot_{device_};
    Buffer<kernel::ListedPixel> pixels_{device_};
    TrainingStore store_{device_};
};

}  // namespace tintype
