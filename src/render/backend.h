#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <span>

#include "kernel/film_pixel.h"
#include "kernel/stages/probe.h"
#include "kernel/stages/state.h"
#include "render/compile/scene_data.h"
#include "render/renderer.h"

namespace tintype {

/// A device with a scene on it. Every call has finished when it returns. The Renderer keeps the calls that use the
/// film from overlapping one another; they may overlap `trace`.
class Backend {
public:
    virtual ~Backend() = default;

    /// In paths: enough to keep the device busy, and the most that there is room for.
    virtual uint32_t smallest_batch() const = 0;
    virtual uint32_t largest_batch() const = 0;

    /// Makes room for at least `pixels`. Their values are undefined until their first sample.
    virtual void reserve_film(size_t pixels) = 0;

    /// Traces `job.batch` and returns the work that took, or nothing if cancelled. The job's pointers are filled in
    /// here.
    virtual std::optional<kernel::Tally> trace(kernel::Job job, const std::function<bool()>& cancelled) = 0;

    /// Adds the batch last traced to the film, and returns how many samples were rejected.
    virtual uint64_t accumulate(const kernel::Batch& batch) = 0;

    virtual kernel::Probe probe(const kernel::Ray& ray) = 0;

    virtual void read_film(std::span<kernel::FilmPixel> film) = 0;
    virtual void resolve(std::span<glm::vec4> pixels) = 0;
    virtual void resolve_on_gpu(std::span<glm::vec4> pixels, CUstream_st* stream) = 0;
};

std::unique_ptr<Backend> make_cpu_backend(SceneData&& data, Tracer tracer);
std::unique_ptr<Backend> make_cuda_backend(SceneData&& data, const Device& device);

}  // namespace tintype
