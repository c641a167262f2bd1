#pragma once

#include "kernel/film/center.h"
#include "kernel/stages/notes.h"
#include "kernel/stages/probe.h"
#include "render/engine.h"
#include "render/pool_run.h"
#include "render/resident_scene.h"

namespace tintype {

/// The paths in flight on a device, and the loop that takes them through the stages. It is for one driving thread.
/// Every call has finished when it returns, and fills in the scene and the pointers of the `params` that it is given.
class Wavefront {
public:
    explicit Wavefront(Device& device);
    Wavefront(Device& device, const PoolSizes& sizes);
    ~Wavefront();

    Device& device() const { return device_; }
    const PoolSizes& sizes() const { return sizes_; }

    /// Enlarges a GPU's pool for an image of that size, as far as there is memory to spare.
    void grow_for(uint32_t pixels);

    /// The pool has taken a GPU's memory because that was spare. This calls `request` again with a smaller pool for as
    /// long as it runs out of memory. The radiance of the last batch may be lost.
    void make_room_for(const std::function<void()>& request);

    /// Traces `params.batch` and returns the work that took, or nothing if it is cancelled.
    std::optional<kernel::Tally> trace_paths(const ResidentScene& scene, const kernel::LaunchParams& params,
                                             const Cancelled& cancelled, const Gathering& gathering = {});

    /// The same without photons, for a wavefront that `looks_ahead`. Whenever the batch leaves the device idle, as its
    /// last long paths do, that works on `next`. If the next call asks for that batch, it goes on from there.
    std::optional<kernel::Tally> trace_and_begin(const ResidentScene& scene, const kernel::LaunchParams& params,
                                                 const std::optional<kernel::LaunchParams>& next,
                                                 const Cancelled& cancelled);

    /// Before anything changes what the paths of that batch are worth.
    void drop_head_start();

    /// As `trace_paths`, for a batch of photons.
    std::optional<kernel::Tally> trace_photons(const ResidentScene& scene, const kernel::LaunchParams& params,
                                               const kernel::PhotonLaunch& launch, const Cancelled& cancelled);

    /// Of the batch that was traced last, by slot.
    const Buffer<kernel::Aligned4>& radiance() const { return radiance_; }

    /// Finds what the camera rays of `samples.batch` meet first, for those pixels of `film` that want more. The answer
    /// is on the device, and lasts until the next call.
    const kernel::FirstSurface* trace_first_surfaces(const ResidentScene& scene, const kernel::LaunchParams& params,
                                                     const kernel::FilmView& film, const kernel::BatchSamples& samples);

    /// Writes to `film` what is seen at the centres of the batch's pixels, and to `points` too unless that is null.
    void trace_centers(const ResidentScene& scene, const kernel::LaunchParams& params, const kernel::FilmView& film,
                       kernel::CenterPoint* points);

    /// Traces a batch of one path, and returns a note for each of its segments.
    std::vector<kernel::PathNote> replay(const ResidentScene& scene, const kernel::LaunchParams& params,
                                         const Gathering& gathering);

    /// `media` are those that the ray starts in.
    kernel::Probe probe(const ResidentScene& scene, const kernel::Ray& ray, kernel::MediumStack media = {});

private:
    struct Flight;

    void allocate(const PoolSizes& sizes);
    kernel::LaunchParams bind(const ResidentScene& scene, kernel::LaunchParams params);

    /// Shares out the batch's slots among the pools, until `trace` returns false for one of the shares.
    void share_out(const ResidentScene& scene, const kernel::LaunchParams& params,
                   const std::function<bool(PoolRun&)>& trace);

    /// Traces the rays that the stage from `generate` queues, and those that the one from `record` sends on.
    using StageFor = std::function<kernel::QueueStage(const PoolRun&)>;
    void trace_camera_rays(const ResidentScene& scene, const kernel::LaunchParams& params, const StageFor& generate,
                           const StageFor& record);

    /// Repeats `iterate` on each pool until the batch is finished.
    std::optional<kernel::Tally> run_to_end(const ResidentScene& scene, const kernel::LaunchParams& params,
                                            const Cancelled& cancelled, const std::function<void(PoolRun&)>& iterate);

    Device& device_;
    PoolSizes sizes_{};
    uint32_t grown_for_ = 0;  // pixels
    std::vector<Buffer<std::byte>> pool_memory_;
    std::vector<kernel::Pool> pools_;
    Buffer<kernel::SobolTable> sobol_;
    Buffer<kernel::Aligned4> radiance_{device_};
    kernel::Pool pool_ahead_{};
    Buffer<kernel::Aligned4> radiance_ahead_{device_};
    std::unique_ptr<Flight> head_start_;  // in those two; it stands still between calls
    Buffer<kernel::FirstSurface> first_surfaces_{device_};
    Buffer<kernel::PathNote> note_{device_};
    Buffer<kernel::Probe> probe_{device_};
};

}  // namespace tintype
