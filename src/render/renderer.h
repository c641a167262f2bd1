#pragma once

#include <memory>
#include <optional>
#include <span>

#include "film/device_image.h"
#include "film/snapshot.h"
#include "render/choose_device.h"
#include "render/engine.h"
#include "render/light_path.h"
#include "render/memory_use.h"
#include "scene/scene.h"
#include "scene/settings.h"
#include "trace/tracer_kind.h"

namespace tintype {

struct SceneChanges;

struct PickedPoint {
    glm::dvec3 position;
    uint32_t object;           // index into Scene::objects
    uint32_t material = none;  // index into Scene::materials
    glm::dvec3 normal{0};      // interpolated, on the surface's front
};

/// Accumulates samples of one scene on one device. One thread drives it; the const members may be called from any
/// other at any time, and never wait for paths to be traced. Failures throw Error.
class Renderer final : public Engine {
public:
    /// Copies what it needs, so `scene` may be destroyed afterwards.
    Renderer(const Scene& scene, const DeviceInfo& device, TracerKind tracer = TracerKind::fastest);
    ~Renderer() override;

    /// Follows edits of the scene that it was made from, far sooner than a new Renderer could be made. `changes` lists
    /// what is new since then, or since the last update. `restart` must follow. After a failure, only another update
    /// makes it fit for use.
    void update(const Scene& scene, const SceneChanges& changes);

    /// As `update`, for edits that only multiply the light of each group by its gain, and keeps the samples, which it
    /// changes to match. Returns false, and does nothing, unless the film's light groups have every sample and the
    /// picture is their sum. The time and the paths in its progress start again.
    bool relight(const Scene& scene, const SceneChanges& changes, std::span<const glm::vec3> gains);

    // These clear any region. Buffers are kept when the resolution shrinks.
    void restart(const RenderSettings& settings, const FilmLayers& layers = {}) override;
    void resume(const Accumulation& from, const FilmLayers& layers = {}) override;

    /// As `restart`, for one of a quick series of pictures that nobody keeps. Its photons may be planned for an earlier
    /// one of them, so it is not repeatable.
    void preview(const RenderSettings& settings, const FilmLayers& layers = {});

    /// As `restart`, for the first of `cameras` and as many of the next as can be traced together with it, up to a
    /// limit of so many `samples`. Returns how many that makes. Each gets the picture that it would get alone, but only
    /// `snapshot` can read several, and no picture is hurried.
    size_t restart_views(RenderSettings settings, std::span<const Camera> cameras, const FilmLayers& layers,
                         uint32_t samples);

    void seek(uint32_t first_sample) override;

    /// Switches layers on or off and keeps the colour. The variance, the passes and the light groups take the samples
    /// from now on. The surface layers first catch up on as many as 32 of the earlier ones, in `advance`.
    void set_layers(const FilmLayers& wanted);

    /// Gives all further samples to the part of `region` that is inside the image, once every pixel has two. Unset or
    /// empty, it gives them to the whole image again; the region keeps its lead.
    void set_region(const std::optional<PixelRegion>& region);

    /// A batch is sized to last about a tenth of a second: several passes over the image, or part of one.
    void advance(uint32_t sample_limit, const Cancelled& cancelled = {}) override;

    /// The surface seen at `position`, which runs from (0, 0) at the image's top left to (1, 1), through the camera
    /// of the last restart. For the driving thread.
    std::optional<PickedPoint> pick(glm::vec2 position);

    /// Traces the pixel's samples again, which takes its share of the render's time, and tells the path of the one
    /// with most luminance. Unset if it has none, is outside the image, or `cancelled`. For the driving thread.
    std::optional<LightPath> brightest_path(glm::ivec2 pixel, const Cancelled& cancelled = {});

    const DeviceInfo& device() const;
    FilmLegend legend() const;
    Progress progress() const override;
    Accumulation accumulation() const override;

    /// Of all its views. Null until every pixel has a sample.
    std::shared_ptr<const FilmSnapshot> snapshot();

    /// The noise of the film, reduced on the device. It is measured again only when a pass has ended.
    std::optional<Noise> noise() const override;

    /// Reads a few kilobytes of the film. Unset outside the image, and until every pixel has a sample.
    std::optional<PixelReading> read_pixel(glm::ivec2 pixel) const;

    /// Writes a layer, top row first, to host memory. Returns the progress that it shows, or nothing, and leaves
    /// `pixels` alone, unless the film is `size`, gathers that layer, and every pixel has a sample of it.
    std::optional<Progress> resolve(glm::ivec2 size, std::span<glm::vec4> pixels,
                                    FilmLayer layer = FilmLayer::color) const;

    /// As `resolve`, into an image of `memory()`, which is left empty if there is nothing to write.
    std::optional<Progress> resolve(DeviceImage& image, glm::ivec2 size, FilmLayer layer) const;
    const std::shared_ptr<Device>& memory() const;

    /// As `resolve`, but a kernel in `stream` writes to memory on this renderer's GPU. It has finished on return.
    std::optional<Progress> resolve_on_gpu(glm::ivec2 size, glm::vec4* pixels, CUstream_st* stream,
                                           FilmLayer layer = FilmLayer::color) const;

private:
    struct State;
    std::unique_ptr<State> state_;
};

}  // namespace tintype
