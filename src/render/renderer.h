#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <span>

#include "kernel/tally.h"
#include "render/accumulation.h"
#include "render/device.h"
#include "render/settings.h"
#include "scene/scene.h"

struct CUstream_st;  // what a cudaStream_t points to

namespace tintype {

/// Since the last restart, counting whole batches only.
struct Progress {
    uint32_t samples = 0;           // that every pixel has taken
    uint64_t paths = 0;             // over all pixels; includes a pass that has covered only part of the image
    uint64_t rays = 0;              // closest-hit and shadow
    uint64_t rejected_samples = 0;  // not finite, so dropped
    double seconds = 0;             // spent in `advance`
    kernel::Tally work{};           // where the rays and the time went
};

struct MemoryUse {
    uint64_t geometry = 0, textures = 0, lights = 0, film = 0, paths = 0;  // bytes

    uint64_t total() const { return geometry + textures + lights + film + paths; }
};

/// What rendering `scene` on a GPU takes, without building anything; the geometry's share is an estimate.
MemoryUse estimate_memory(const Scene& scene, glm::ivec2 resolution);

enum class Tracer {
    fastest,   // Embree on the CPU, the wide BVH on a GPU
    wide_bvh,  // the GPU's structure and traversal on either device
};

struct PickedPoint {
    glm::dvec3 position;
    uint32_t object;  // index into Scene::objects
};

/// Accumulates samples of one scene on one device. One thread drives it; the const members may be called from any
/// other at any time, and never wait for paths to be traced. Failures throw Error.
class Renderer {
public:
    /// Copies what it needs, so `scene` may be destroyed afterwards.
    Renderer(const Scene& scene, const Device& device, Tracer tracer = Tracer::fastest);
    ~Renderer();

    /// Empties the film. Must precede the first `advance`. Buffers are kept when the resolution shrinks.
    void restart(const RenderSettings& settings);

    /// Adds one batch, taking no pixel beyond `sample_limit`. A batch is sized to last about a tenth of a second:
    /// several passes over the image, or part of one. If `cancelled`, which is polled every few milliseconds and from
    /// any thread, returns true, the batch is dropped and the film stays as it was.
    void advance(uint32_t sample_limit, const std::function<bool()>& cancelled = {});

    /// The surface seen at `position`, which runs from (0, 0) at the image's top left to (1, 1), through the camera
    /// of the last restart. For the driving thread.
    std::optional<PickedPoint> pick(glm::vec2 position);

    const Device& device() const;
    Progress progress() const;
    Accumulation accumulation() const;

    /// Writes the running average, top row first, to host memory. Returns the progress that it shows, or nothing, and
    /// leaves `pixels` alone, unless the film is `size` and every pixel has a sample.
    std::optional<Progress> resolve(glm::ivec2 size, std::span<glm::vec4> pixels) const;

    /// As `resolve`, but a kernel in `stream` writes to memory on this renderer's GPU. It has finished on return.
    std::optional<Progress> resolve_on_gpu(glm::ivec2 size, glm::vec4* pixels, CUstream_st* stream) const;

private:
    struct State;
    std::unique_ptr<State> state_;
};

/// Renders `samples` a pixel and returns the film.
Accumulation render(const Scene& scene, const RenderSettings& settings, uint32_t samples, const Device& device,
                    Tracer tracer = Tracer::fastest);

}  // namespace tintype
