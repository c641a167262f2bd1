#pragma once

#include "kernel/film/layers.h"
#include "kernel/stages/gather_photons.h"
#include "kernel/stages/notes.h"
#include "kernel/stages/probe.h"
#include "kernel/stages/trace_photons.h"
#include "render/engine.h"
#include "render/pool_sizes.h"
#include "render/resident_scene.h"

namespace tintype {

/// What paths do where photons may land, besides being shaded.
struct Gathering {
    std::optional<kernel::PhotonMap> map;   // they gather from this
    kernel::GatherPoint* points = nullptr;  // and they note the place here
};

/// The paths in flight on a device, and the loop that takes them through the stages. It is for one driving thread.
/// Every call has finished when it returns, and fills in the scene and the pointers of the `params` that it is given.
class Wavefront {
public:
    explicit Wavefront(Device& device);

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

    /// The same for a batch of photons.
    std::optional<kernel::Tally> trace_photons(const ResidentScene& scene, const kernel::LaunchParams& params,
                                               const kernel::PhotonLaunch& launch, const Cancelled& cancelled);

    /// Of the batch that was traced last, by slot.
    const Buffer<kernel::Aligned4>& radiance() const { return radiance_; }

    /// Finds what the camera rays of `samples.batch` meet first, for those pixels of `film` that want more. The answer
    /// is on the device, and lasts until the next call.
    const kernel::FirstSurface* trace_first_surfaces(const ResidentScene& scene, const kernel::LaunchParams& params,
                                                     const kernel::FilmView& film, const kernel::BatchSamples& samples);

    /// Traces a batch of one path, and returns a note for each of its segments.
    std::vector<kernel::PathNote> replay(const ResidentScene& scene, const kernel::LaunchParams& params,
                                         const Gathering& gathering);

    /// `media` are those that the ray starts in.
    kernel::Probe probe(const ResidentScene& scene, const kernel::Ray& ray, kernel::MediumStack media = {});

private:
    class PoolRun;

    void allocate(const PoolSizes& sizes);
    kernel::LaunchParams bind(const ResidentScene& scene, kernel::LaunchParams params);

    /// Shares out the batch's slots among the pools, until `trace` returns false for one of the shares.
    void share_out(const ResidentScene& scene, const kernel::LaunchParams& params,
                   const std::function<bool(PoolRun&)>& trace);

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
    Buffer<kernel::FirstSurface> first_surfaces_{device_};
    Buffer<kernel::PathNote> note_{device_};
    Buffer<kernel::Probe> probe_{device_};
};

}  // namespace tintype
