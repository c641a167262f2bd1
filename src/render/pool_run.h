#pragma once

#include "kernel/stages/catch_shadows.h"
#include "kernel/stages/gather_photons.h"
#include "kernel/stages/trace_photons.h"
#include "render/engine.h"
#include "render/pool_sizes.h"
#include "trace/tracer.h"

namespace tintype {

/// What paths do besides being shaded.
struct Gathering {
    std::optional<kernel::PhotonMap> map;   // where photons may land, they gather from this
    kernel::GatherPoint* points = nullptr;  // and they note the place here
    kernel::LightPlanes planes{};           // their light is sorted into these,
    kernel::LightTrail* trails = nullptr;   // if they have these to keep track with
};

/// One pool working through some of a batch's slots. An iteration takes every path in flight one segment further.
class PoolRun {
public:
    struct Slots {
        uint32_t first, end;
    };

    PoolRun(Device& device, const Tracer& tracer, const kernel::LaunchParams& launch, const kernel::Pool& paths,
            Slots slots, kernel::Lane lane = kernel::Lane::current);

    const kernel::LaunchParams& params;
    kernel::Pool pool;

    /// Repeats `iterate`, and returns all the work that the run has taken. If it is cancelled it returns nothing, and
    /// the next call goes on from there.
    std::optional<kernel::Tally> finish(const PoolSizes& sizes, const Cancelled& cancelled,
                                        const std::function<void(PoolRun&)>& iterate);

    /// Leaves the lane ahead. The time that it has spent there belonged to another batch.
    void become_current();

    // Whole iterations.
    void advance_paths(const Gathering& gathering);
    void advance_photons(const kernel::PhotonLaunch& launch);

    // The steps of the first. Those after `intersect` each pick their own paths out of the pool.
    void generate();
    void intersect();
    void cross_media();
    void gather(const Gathering& gathering);
    void shade();
    void lift_rays();

    /// Those that cross panes, flat glass or the boundaries of media are then followed a surface at a time.
    void trace_shadows();

    /// The survivors become the next iteration's paths.
    void plan(bool starts_paths = true);

    /// Waits for all that has been enqueued.
    kernel::Counters read();

    /// `size` is on the device.
    void enqueue(const kernel::QueueStage& stage, kernel::Phase phase, const uint32_t* size);
    void enqueue_once(const kernel::QueueStage& stage, kernel::Phase phase);

private:
    template <uint32_t index = 0>
    void shade_surfaces();
    void catch_shadows(kernel::CatchShadows::Moment moment);

    kernel::Work work(kernel::Phase phase, const uint32_t* size) const {
        return {size, most_paths_, pool.counters, phase, lane_};
    }

    Device& device_;
    const Tracer& tracer_;
    kernel::Lane lane_;
    uint32_t most_paths_;  // that any queue can hold from here on
};

}  // namespace tintype
