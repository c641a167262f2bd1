#include "render/renderer.h"

#include <fmt/core.h>

#include <mutex>

#include "core/error.h"
#include "core/stopwatch.h"
#include "render/backend.h"
#include "render/batching.h"

namespace tintype {
namespace {

constexpr double batch_seconds = 0.1;

kernel::CameraRecord compile_camera(const Camera& camera, glm::ivec2 resolution, glm::dvec3 origin) {
    const CameraAxes axes = axes_of(camera);
    const double focus = camera.focus_distance.value_or(glm::distance(camera.eye, camera.target));
    const kernel::CameraRecord record{
        .eye = camera.eye - origin,
        .right = axes.right,
        .up = axes.up,
        .forward = axes.forward,
        .half_extent = half_extent(camera, static_cast<double>(resolution.x) / resolution.y),
        .aperture_radius = static_cast<float>(camera.aperture_radius),
        .focus_distance = camera.aperture_radius > 0 ? static_cast<float>(focus) : 1,
        .near_clip = static_cast<float>(camera.near_clip),
        .orthographic = camera.projection == Projection::orthographic};
    const kernel::Ray corner = kernel::camera_ray(record, {0, 0}, {1, 0});
    if (!(glm::length(corner.origin) < 1e15f && std::abs(glm::length(corner.direction) - 1) < 1e-3f)) {
        throw Error({"", "the camera has no view: it is on its target, out of range, or focused at zero",
                     "check its position, target, field of view and focus"});
    }
    return record;
}

void check_resolution(glm::ivec2 size) {
    if (std::min(size.x, size.y) >= 1 && std::max(size.x, size.y) <= max_image_side &&
        static_cast<uint64_t>(size.x) * size.y <= max_image_pixels) {
        return;
    }
    throw Error({"", fmt::format("a resolution of {}x{} is out of range", size.x, size.y),
                 fmt::format("use 1 to {} pixels a side and at most {} in all", max_image_side, max_image_pixels)});
}

}  // namespace

struct Renderer::State {
    Device device;
    glm::dvec3 origin{0};
    std::vector<kernel::ObjectRecord> objects;  // kept only to find the media around the camera
    std::optional<MediumId> camera_medium;
    std::unique_ptr<Backend> backend;
    kernel::Job job{};
    uint32_t batch_paths = 0;

    std::mutex film_mutex;  // guards the film and what follows, which only the driving thread changes
    RenderSettings settings;
    Cursor cursor;
    Progress progress;

    uint32_t pixels() const { return job.resolution.x * job.resolution.y; }
    bool shows(glm::ivec2 size) const { return size == settings.resolution && cursor.samples > 0; }

    /// Follows a ray from the camera out of the scene, and replays its crossings from the outside in.
    kernel::MediumStack media_around(const kernel::CameraRecord& camera) const {
        if (camera_medium) return {kernel::MediumStack::entry_for(*camera_medium)};
        if (objects.empty()) return {};
        constexpr int max_crossings = 1024;
        kernel::Ray ray = kernel::camera_ray(camera, {0.5013f, 0.4971f}, {0, 0});  // off any plane of symmetry
        ray.from_camera = false;
        std::vector<kernel::Probe> crossings;
        for (kernel::Probe found = backend->probe(ray); found.object != none && crossings.size() < max_crossings;
             found = backend->probe(ray)) {
            crossings.push_back(found);
            ray.origin = found.beyond;
        }
        kernel::MediumStack media;
        for (; !crossings.empty(); crossings.pop_back()) {
            const kernel::Probe& crossing = crossings.back();
            media = kernel::media_after(media, objects[crossing.object], !crossing.from_front, crossing.from_front);
        }
        return media;
    }

    /// Aims at `batch_seconds`. A small batch says little about a large one, so the size at most quadruples.
    void pace(const kernel::Batch& batch, double seconds) {
        const double fitting = batch.size() * batch_seconds / std::max(seconds, 1e-6);
        const double wanted =
            seconds < batch_seconds ? std::max<double>(batch_paths, std::min(fitting, 4.0 * batch.size())) : fitting;
        batch_paths =
            static_cast<uint32_t>(std::clamp<double>(wanted, backend->smallest_batch(), backend->largest_batch()));
    }
};

Renderer::Renderer(const Scene& scene, const Device& device, Tracer tracer) : state_(std::make_unique<State>()) {
    SceneData data = compile_scene(scene);
    State& state = *state_;
    state.device = device;
    state.origin = data.origin;
    state.camera_medium = scene.camera_medium;
    if (!scene.media.empty() && !scene.camera_medium) state.objects = data.geometry.objects;
    state.backend =
        device.cuda_index ? make_cuda_backend(std::move(data), device) : make_cpu_backend(std::move(data), tracer);
    state.batch_paths = state.backend->smallest_batch();
}

Renderer::~Renderer() = default;

void Renderer::restart(const RenderSettings& settings, const FilmLayers& /*layers*/) {
    State& state = *state_;
    check_resolution(settings.resolution);
    const kernel::CameraRecord camera = compile_camera(settings.camera, settings.resolution, state.origin);
    const kernel::MediumStack media = state.media_around(camera);

    const std::scoped_lock lock(state.film_mutex);
    state.cursor = {};
    state.progress = {};
    state.job = {};
    state.backend->reserve_film(static_cast<size_t>(settings.resolution.x) * settings.resolution.y);
    state.settings = settings;
    state.job = {.camera = camera,
                 .camera_media = media,
                 .resolution = settings.resolution,
                 .max_bounces = settings.max_bounces.value_or(kernel::Path::max_segments),
                 .seed = settings.seed,
                 .sampler = settings.sampler,
                 .filter = settings.filter,
                 .transparent = settings.transparent,
                 .repair_normals = settings.repair_normals};
}

void Renderer::advance(uint32_t sample_limit, const std::function<bool()>& cancelled) {
    State& state = *state_;
    sample_limit = std::min(sample_limit, max_samples_per_pixel);
    if (state.pixels() == 0) throw Error({"", "the renderer has not been started", "call restart first"});
    if (state.cursor.samples >= sample_limit) return;

    const Stopwatch stopwatch;
    const kernel::Batch batch = next_batch(state.cursor, state.pixels(), sample_limit, state.batch_paths);
    state.job.batch = batch;
    const std::optional<kernel::Tally> tally =
        state.backend->trace(state.job, [&] { return cancelled && cancelled(); });
    if (!tally) return;

    const std::scoped_lock lock(state.film_mutex);
    Progress& progress = state.progress;
    progress.rejected_samples += state.backend->accumulate(batch);
    state.cursor = state.cursor.after(batch, state.pixels());
    progress.samples = progress.region_samples = state.cursor.samples;
    progress.paths += batch.size();
    progress.rays += tally->closest_hit_rays + tally->shadow_rays;
    progress.work += *tally;
    progress.seconds += stopwatch.seconds();
    state.pace(batch, stopwatch.seconds());
}

std::optional<PickedPoint> Renderer::pick(glm::vec2 position) {
    if (state_->pixels() == 0) return std::nullopt;
    const kernel::Probe found = state_->backend->probe(kernel::camera_ray(state_->job.camera, position, {0, 0}));
    if (found.object == none) return std::nullopt;
    return PickedPoint{state_->origin + glm::dvec3(found.position), found.object};
}

const Device& Renderer::device() const { return state_->device; }

Progress Renderer::progress() const {
    const std::scoped_lock lock(state_->film_mutex);
    return state_->progress;
}

Accumulation Renderer::accumulation() const {
    State& state = *state_;
    const std::scoped_lock lock(state.film_mutex);
    Accumulation copy{state.settings, state.cursor.samples, Raster<kernel::FilmPixel>(state.settings.resolution)};
    const size_t sampled = state.cursor.samples > 0 ? copy.film.pixels.size() : state.cursor.next_pixel;
    if (sampled > 0) state.backend->read_film(std::span(copy.film.pixels).first(sampled));
    return copy;
}

std::optional<Progress> Renderer::resolve(glm::ivec2 size, std::span<glm::vec4> pixels, FilmLayer /*layer*/) const {
    const std::scoped_lock lock(state_->film_mutex);
    if (!state_->shows(size) || pixels.size() < state_->pixels()) return std::nullopt;
    state_->backend->resolve(pixels.first(state_->pixels()));
    return state_->progress;
}

std::optional<Progress> Renderer::resolve_on_gpu(glm::ivec2 size, glm::vec4* pixels, CUstream_st* stream,
                                                 FilmLayer /*layer*/) const {
    const std::scoped_lock lock(state_->film_mutex);
    if (!state_->shows(size)) return std::nullopt;
    state_->backend->resolve_on_gpu({pixels, state_->pixels()}, stream);
    return state_->progress;
}

Accumulation render(const Scene& scene, const RenderSettings& settings, uint32_t samples, const Device& device,
                    Tracer tracer) {
    Renderer renderer(scene, device, tracer);
    renderer.restart(settings);
    while (renderer.progress().samples < std::min(samples, max_samples_per_pixel)) renderer.advance(samples);
    return renderer.accumulation();
}

}  // namespace tintype
