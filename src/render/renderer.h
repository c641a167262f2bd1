#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <span>

#include "kernel/tally.h"
#include "render/accumulation.h"
#include "render/device.h"
#include "render/light_path.h"
#include "render/settings.h"
#include "scene/scene.h"

struct CUstream_st;  // what a cudaStream_t points to

namespace tintype {

struct SceneChanges;

/// Counts whole batches only.
struct Progress {
    uint32_t samples = 0;  // that every pixel has, resumed ones included; if adaptive, that they have on average

    // Since the last restart or resume.
    uint64_t paths = 0;             // over all pixels; includes a pass that has covered only part of the image
    uint64_t rays = 0;              // closest-hit and shadow
    uint64_t rejected_samples = 0;  // not finite, so dropped
    double seconds = 0;             // spent in `advance`
    kernel::Tally work{};           // where the rays and the time went

    double mean_samples = 0;      // all that the film holds, over its pixels
    uint32_t region_samples = 0;  // what `advance` compares its limit with: `samples`, plus the passes over a region
    bool mid_pass = false;        // a limit of `samples` + 1 would finish a pass that has begun
    bool catching_up = false;     // surface layers were switched on late, and `advance` has work whatever its limit

    /// Whether `advance` has nothing left to do.
    bool reached(uint32_t sample_limit) const { return region_samples >= sample_limit && !catching_up; }
};

struct MemoryUse {
    uint64_t geometry = 0, textures = 0, lights = 0, film = 0, paths = 0;  // bytes

    uint64_t total() const { return geometry + textures + lights + film + paths; }
};

/// What rendering `scene` on a GPU takes, without building anything; the geometry's share is an estimate.
MemoryUse estimate_memory(const Scene& scene, glm::ivec2 resolution, const FilmLayers& layers = {});

enum class Tracer {
    fastest,   // Embree on the CPU, the wide BVH on a GPU
    wide_bvh,  // the GPU's structure and traversal on either device
};

struct PickedPoint {
    glm::dvec3 position;
    uint32_t object;           // index into Scene::objects
    uint32_t material = none;  // index into Scene::materials
};

/// One pixel of the film.
struct PixelReading {
    glm::vec4 color{0};
    uint32_t samples = 0;

    /// Of the colour; unset below two samples. It is good to about a fifth with the variance layer. Without, it comes
    /// from the pixel's two halves alone, and is right only on average.
    std::optional<glm::vec3> standard_error;

    std::optional<glm::vec3> albedo, normal, position, variance;  // see FilmLayer; unset unless they are gathered
};

/// Accumulates samples of one scene on one device. One thread drives it; the const members may be called from any
/// other at any time, and never wait for paths to be traced. Failures throw Error.
class Renderer {
public:
    /// Copies what it needs, so `scene` may be destroyed afterwards.
    Renderer(const Scene& scene, const Device& device, Tracer tracer = Tracer::fastest);
    ~Renderer();

    /// Follows edits of the scene that it was made from, far sooner than a new Renderer could be made. `changes` lists
    /// what is new since then, or since the last update. `restart` must follow. After a failure, only another update
    /// makes it fit for use.
    void update(const Scene& scene, const SceneChanges& changes);

    /// Empties the film, and clears any region. This or `resume` must precede the first `advance`. Buffers are kept
    /// when the resolution shrinks.
    void restart(const RenderSettings& settings, const FilmLayers& layers = {});

    /// As `restart`, but with the settings, samples and layers of `from`, and those of `layers` besides. Passes that
    /// were stopped are finished first; new ones take the lowest numbers of the settings' seed that the film lacks.
    void resume(const Accumulation& from, const FilmLayers& layers = {});

    /// Until the next restart or resume, new passes take no number below `first_sample`. A shard is this, then
    /// `advance` up to the shard's count.
    void seek(uint32_t first_sample);

    /// Switches layers on or off and keeps the colour. The variance takes the samples from now on. The surface layers
    /// first catch up on as many as 32 of the earlier ones, in `advance`.
    void set_layers(const FilmLayers& layers);

    /// Changes RenderSettings::adaptive and keeps the film, which records what was spent adaptively.
    void set_adaptive(bool adaptive);

    /// Gives all further samples to the part of `region` that is inside the image, once every pixel has two. Unset or
    /// empty, it gives them to the whole image again; the region keeps its lead.
    void set_region(const std::optional<PixelRegion>& region);

    /// Adds one batch, unless Progress::reached(`sample_limit`), which it does not overshoot. A batch is sized to last
    /// about a tenth of a second: several passes over the image, or part of one. If `cancelled`, which is polled every
    /// few milliseconds and from any thread, returns true, the batch is dropped and the film stays as it was.
    void advance(uint32_t sample_limit, const std::function<bool()>& cancelled = {});

    /// The surface seen at `position`, which runs from (0, 0) at the image's top left to (1, 1), through the camera
    /// of the last restart. For the driving thread.
    std::optional<PickedPoint> pick(glm::vec2 position);

    /// Traces the pixel's samples again, which takes its share of the render's time, and tells the path of the one
    /// with most luminance. Unset if it has none, is outside the image, or `cancelled`. For the driving thread.
    std::optional<LightPath> brightest_path(glm::ivec2 pixel, const std::function<bool()>& cancelled = {});

    const Device& device() const;
    Progress progress() const;
    Accumulation accumulation() const;

    /// The noise_percent of the film, reduced on the device. It is measured again only when a pass has ended.
    std::optional<double> noise_percent() const;

    /// Reads a few kilobytes of the film. Unset outside the image, and until every pixel has a sample.
    std::optional<PixelReading> read_pixel(glm::ivec2 pixel) const;

    /// Writes a layer, top row first, to host memory. Returns the progress that it shows, or nothing, and leaves
    /// `pixels` alone, unless the film is `size`, gathers that layer, and every pixel has a sample of it.
    std::optional<Progress> resolve(glm::ivec2 size, std::span<glm::vec4> pixels,
                                    FilmLayer layer = FilmLayer::color) const;

    /// As `resolve`, but a kernel in `stream` writes to memory on this renderer's GPU. It has finished on return.
    std::optional<Progress> resolve_on_gpu(glm::ivec2 size, glm::vec4* pixels, CUstream_st* stream,
                                           FilmLayer layer = FilmLayer::color) const;

private:
    struct State;
    std::unique_ptr<State> state_;
};

/// Renders `samples` a pixel and returns the film.
Accumulation render(const Scene& scene, const RenderSettings& settings, uint32_t samples, const Device& device,
                    Tracer tracer = Tracer::fastest);

}  // namespace tintype
