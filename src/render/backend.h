#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <vector>

#include "kernel/stages/film.h"
#include "kernel/stages/notes.h"
#include "kernel/stages/probe.h"
#include "kernel/stages/state.h"
#include "render/compile/scene_data.h"
#include "render/live/resident_scene.h"
#include "render/renderer.h"

namespace tintype {

class FilmDevice;

/// A device with a scene on it, for the driving thread. Every call has finished when it returns, and fills in the
/// pointers of the job that it is given.
class Backend {
public:
    virtual ~Backend() = default;

    /// In paths: enough to keep the device busy, and the most that there is room for.
    virtual uint32_t smallest_batch() const = 0;
    virtual uint32_t largest_batch() const = 0;

    virtual ResidentScene& scene() = 0;

    /// Where the film is kept. Unlike the rest, this is for any thread.
    virtual FilmDevice& film_device() = 0;

    /// Throws Error unless a film can grow from `held_bytes` to `bytes`.
    virtual void require_film_memory(uint64_t bytes, uint64_t held_bytes) = 0;

    /// Traces `job.batch` and returns the work that took, or nothing if cancelled.
    virtual std::optional<kernel::Tally> trace(const kernel::Job& job, const std::function<bool()>& cancelled) = 0;

    /// Of the batch last traced, on the device.
    virtual const kernel::Aligned4* results() const = 0;

    virtual void gather_surfaces(const kernel::Job& job, const kernel::SurfaceTarget& target) = 0;

    /// Traces a batch of one path, and overwrites the results.
    virtual std::vector<kernel::PathNote> replay(const kernel::Job& job) = 0;

    virtual kernel::Probe probe(const kernel::Ray& ray) = 0;
};

std::unique_ptr<Backend> make_cpu_backend(SceneData&& data, Tracer tracer);
std::unique_ptr<Backend> make_cuda_backend(SceneData&& data, const Device& device);

}  // namespace tintype
