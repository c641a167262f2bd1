#pragma once

#include <vector>

#include "core/stopwatch.h"
#include "mpi/load_balancer.h"
#include "mpi/worker.h"
#include "render/engine.h"

namespace tintype::mpi {

/// All the ranks as one Engine, for rank 0. They render in short rounds, each of which takes the next run of sample
/// numbers, so between rounds their films add up to what one device would have rendered. The films stay where they are
/// until the sum is needed.
class Cluster final : public Engine {
public:
    /// The other ranks `serve`, with the settings and layers that this will be given, until it is destroyed.
    Cluster(const World& world, Renderer& renderer) : world_(world), renderer_(renderer), balancer_(world.size()) {}
    Cluster(const Cluster&) = delete;
    Cluster& operator=(const Cluster&) = delete;
    ~Cluster() override;

    void restart(const RenderSettings& settings, const FilmLayers& layers) override;
    void resume(const Accumulation& from, const FilmLayers& layers) override;
    void seek(uint32_t first_sample) override { next_number_ = first_sample; }

    /// One round. Only a signal cuts it short, and one that any rank catches is raised here.
    void advance(uint32_t sample_limit, const Cancelled& cancelled) override;

    Progress progress() const override { return progress_; }
    Accumulation accumulation() const override;
    std::optional<Noise> noise() const override;

private:
    std::vector<Order> plan_round(uint32_t samples);
    void take_in(const std::vector<RoundReport>& reports);

    const World& world_;
    Renderer& renderer_;  // holds rank 0's samples, the resumed ones, and all that the others have handed in
    LoadBalancer balancer_;

    uint64_t seed_ = 0;
    FilmLayers layers_;
    SampleSet resumed_;
    uint32_t partial_passes_ = 0;  // of the resumed film, which only rank 0 can finish
    uint32_t next_number_ = 0;

    Progress progress_;
    bool at_limit_ = false;
    mutable double seconds_to_add_up_ = 0;
    mutable Stopwatch since_added_up_;
};

}  // namespace tintype::mpi
