#include "render/renderer.h"

#include <fmt/core.h>

#include <mutex>

#include "core/error.h"
#include "core/stopwatch.h"
#include "render/backend.h"
#include "render/batching.h"
#include "render/camera_setup.h"
#include "render/film/explain.h"
#include "render/film/film.h"
#include "render/film/schedule.h"
#include "render/memory_use.h"

namespace tintype {
namespace {

constexpr double batch_seconds = 0.1;
constexpr double catch_up_seconds = 0.03;  // shorter, because readers of the film wait for it
constexpr uint32_t catch_up_samples = 32;

void check_resolution(glm::ivec2 size) {
    if (std::min(size.x, size.y) >= 1 && std::max(size.x, size.y) <= max_image_side &&
        static_cast<uint64_t>(size.x) * size.y <= max_image_pixels) {
        return;
    }
    throw Error({"", fmt::format("a resolution of {}x{} is out of range", size.x, size.y),
                 fmt::format("give a --resolution of 1 to {} pixels a side and at most {} in all", max_image_side,
                             max_image_pixels)});
}

/// Passes that surface layers take by themselves after a late start.
struct CatchUp {
    SampleRange samples;
    Cursor cursor;

    bool pending() const { return cursor.samples < samples.count; }
};

CatchUp plan_catch_up(const SampleSet& held, const FilmLayers& layers) {
    if (held.ranges.empty()) return {};
    SampleRange longest = std::ranges::max(held.ranges, {}, &SampleRange::count);
    longest.count = std::min({longest.count, catch_up_samples, layers.surface_samples});
    return {longest};
}

struct MeasuredNoise {
    uint32_t samples, region_samples;  // the progress at the time
    std::optional<double> percent;
};

}  // namespace

struct Renderer::State {
    State(const Scene& scene, SceneData&& data, const Device& chosen, Tracer tracer)
        : device(chosen),
          origin(data.origin),
          objects(scene.media.empty() ? std::vector<kernel::ObjectRecord>() : data.geometry.objects),
          camera_medium(scene.camera_medium),
          backend(device.cuda_index ? make_cuda_backend(std::move(data), device)
                                    : make_cpu_backend(std::move(data), tracer)) {}

    Device device;
    glm::dvec3 origin;
    std::vector<kernel::ObjectRecord> objects;  // kept only to find the media around the camera
    std::optional<MediumId> camera_medium;
    std::unique_ptr<Backend> backend;
    kernel::Job job{};  // without a batch or a seed
    Pacer pacer{batch_seconds, backend->smallest_batch(), backend->largest_batch()};
    Pacer catch_up_pacer{catch_up_seconds, backend->smallest_batch(), backend->largest_batch()};
    FilmBuffer<kernel::ListedPixel> list{backend->film_device()};
    uint64_t list_number = 0;

    std::mutex film_mutex;  // guards what follows. Other threads change only the noise, and the film's scratch memory
    Film film{*backend};
    RenderSettings settings;
    Schedule schedule;
    CatchUp catch_up;
    Progress progress;
    std::optional<MeasuredNoise> noise;

    uint32_t pixels() const { return job.resolution.x * job.resolution.y; }

    bool contains(glm::ivec2 pixel) const {
        return pixel.x >= 0 && pixel.y >= 0 && pixel.x < settings.resolution.x && pixel.y < settings.resolution.y;
    }

    bool shows(glm::ivec2 size, FilmLayer layer) const {
        kernel::FilmView view = film.view();
        if (catch_up.pending() && catch_up.cursor.samples == 0) view.surface = nullptr;
        return size == settings.resolution && whole_passes(schedule.held()) > 0 && kernel::has_layer(view, layer);
    }

    void require_start() const {
        if (pixels() == 0) throw Error({"", "the renderer has not been started", "call restart first"});
    }

    void update_progress() {
        schedule.describe(progress);
        progress.catching_up = catch_up.pending();
    }

    kernel::MediumStack media_at(const kernel::CameraRecord& camera) const {
        if (camera_medium) return {kernel::MediumStack::entry_for(*camera_medium)};
        return objects.empty() ? kernel::MediumStack{} : media_around(camera, objects, *backend);
    }

    /// With the samples of `from`, unless that is null.
    void start(const RenderSettings& wanted, const FilmLayers& layers, const Accumulation* from) {
        check_resolution(wanted.resolution);
        const kernel::CameraRecord camera = compile_camera(wanted.camera, wanted.resolution, origin);
        const kernel::MediumStack media = media_at(camera);

        const std::scoped_lock lock(film_mutex);
        schedule = {};
        catch_up = {};
        progress = {};
        noise.reset();
        job = {};
        list_number = 0;
        film.reset(wanted.resolution, layers);
        if (from != nullptr) film.load(*from);
        settings = wanted;
        schedule = Schedule(settings, from != nullptr ? from->held : SampleSet{});
        if (from != nullptr && layers.surface && from->surface.pixels.empty())
            catch_up = plan_catch_up(from->held, layers);
        job = {.camera = camera,
               .camera_media = media,
               .resolution = settings.resolution,
               .max_bounces = settings.max_bounces.value_or(kernel::Path::max_segments),
               .sampler = settings.sampler,
               .filter = settings.filter,
               .transparent = settings.transparent,
               .repair_normals = settings.repair_normals};
        update_progress();
    }

    kernel::Job job_for(uint64_t seed, const kernel::Batch& batch) const {
        kernel::Job whole = job;
        whole.seed = seed;
        whole.batch = batch;
        return whole;
    }

    Schedule::Task next_task(uint32_t sample_limit) {
        const std::scoped_lock lock(film_mutex);
        Schedule::Task task = schedule.next(sample_limit, pacer.paths(), [&] { return film.survey(); });
        if (task.list.empty()) return task;
        if (task.kind == Schedule::Task::Kind::adaptive) list.reserve(pixels());  // growing would stall a GPU
        if (task.list_number != list_number) list.upload(task.list);
        list_number = task.list_number;
        task.batch.list = list.data();
        return task;
    }

    void add_batch(uint32_t sample_limit, const std::function<bool()>& cancelled) {
        const Stopwatch whole;
        const Schedule::Task task = next_task(sample_limit);
        const Stopwatch tracing;
        const kernel::Job traced = job_for(task.seed, task.batch);
        const std::optional<kernel::Tally> tally = backend->trace(traced, cancelled);
        if (!tally) return;

        const std::scoped_lock lock(film_mutex);
        progress.rejected_samples += film.add(traced);
        schedule.finish(task);
        progress.paths += task.batch.size();
        progress.rays += tally->closest_hit_rays + tally->shadow_rays;
        progress.work += *tally;
        progress.seconds += whole.seconds();
        update_progress();
        pacer.observe(task.batch, tracing.seconds());
    }

    void add_surfaces() {
        const std::scoped_lock lock(film_mutex);
        const Stopwatch stopwatch;
        kernel::Batch batch = next_batch(catch_up.cursor, pixels(), catch_up.samples.count, catch_up_pacer.paths());
        batch.first_sample += catch_up.samples.first;
        film.add_surfaces(job_for(catch_up.samples.seed, batch));
        catch_up.cursor = catch_up.cursor.after(batch, pixels());
        update_progress();
        catch_up_pacer.observe(batch, stopwatch.seconds());
    }
};

Renderer::Renderer(const Scene& scene, const Device& device, Tracer tracer) {
    require_host_memory(scene);
    try {
        state_ = std::make_unique<State>(scene, compile_scene(scene), device, tracer);
    } catch (const OutOfGpuMemory& error) {
        throw error.in_view_of(estimate_memory(scene, {0, 0}));
    }
}

Renderer::~Renderer() = default;

void Renderer::update(const Scene& scene, const SceneChanges& changes) {
    ResidentScene& resident = state_->backend->scene();
    try {
        std::vector<kernel::ObjectRecord> objects = resident.update(scene, changes);
        if (!scene.media.empty()) state_->objects = std::move(objects);
    } catch (const OutOfGpuMemory& error) {
        throw error.in_view_of(estimate_memory(scene, state_->job.resolution, state_->film.layers()));
    }
    state_->origin = resident.origin();
}

void Renderer::restart(const RenderSettings& settings, const FilmLayers& layers) {
    state_->start(settings, layers, nullptr);
}

void Renderer::resume(const Accumulation& from, const FilmLayers& layers) {
    check_accumulation(from);
    FilmLayers all = layers;
    all.surface = layers.surface || has_layer(from, FilmLayer::albedo);
    all.variance = layers.variance || has_layer(from, FilmLayer::variance);
    state_->start(from.settings, all, from.held.ranges.empty() ? nullptr : &from);
}

void Renderer::seek(uint32_t first_sample) {
    const std::scoped_lock lock(state_->film_mutex);
    state_->schedule.seek(first_sample);
}

void Renderer::set_layers(const FilmLayers& layers) {
    State& state = *state_;
    const std::scoped_lock lock(state.film_mutex);
    const bool starts_surface = layers.surface && !state.film.layers().surface;
    if (!layers.surface) state.catch_up = {};
    state.update_progress();  // in case there is no room for a new layer
    state.film.set_layers(layers);
    if (starts_surface) state.catch_up = plan_catch_up(state.schedule.held(), layers);
    state.update_progress();
}

void Renderer::set_adaptive(bool adaptive) {
    const std::scoped_lock lock(state_->film_mutex);
    state_->settings.adaptive = adaptive;
    state_->schedule.set_adaptive(adaptive);
}

void Renderer::set_region(const std::optional<PixelRegion>& region) {
    const std::scoped_lock lock(state_->film_mutex);
    state_->schedule.set_region(region);
    state_->noise.reset();
    state_->update_progress();
}

void Renderer::advance(uint32_t sample_limit, const std::function<bool()>& cancelled) {
    State& state = *state_;
    state.require_start();
    if (state.catch_up.pending()) {
        if (!cancelled || !cancelled()) state.add_surfaces();
    } else if (sample_limit = std::min(sample_limit, max_samples_per_pixel); !state.progress.reached(sample_limit)) {
        state.add_batch(sample_limit, [&] { return cancelled && cancelled(); });
    }
}

std::optional<PickedPoint> Renderer::pick(glm::vec2 position) {
    if (state_->pixels() == 0) return std::nullopt;
    const kernel::Probe found = state_->backend->probe(kernel::camera_ray(state_->job.camera, position, {0, 0}));
    if (found.object == none) return std::nullopt;
    return PickedPoint{state_->origin + glm::dvec3(found.position), found.object, found.material};
}

std::optional<LightPath> Renderer::brightest_path(glm::ivec2 pixel, const std::function<bool()>& cancelled) {
    State& state = *state_;
    if (state.pixels() == 0 || !state.contains(pixel)) return std::nullopt;
    const uint32_t count = read_pixel(pixel).value_or(PixelReading{}).samples;
    return explain_brightest(*state.backend, state.job, state.origin, pixel.y * state.job.resolution.x + pixel.x,
                             state.schedule.samples_of(pixel, count), [&] { return cancelled && cancelled(); });
}

const Device& Renderer::device() const { return state_->device; }

Progress Renderer::progress() const {
    const std::scoped_lock lock(state_->film_mutex);
    return state_->progress;
}

Accumulation Renderer::accumulation() const {
    const std::scoped_lock lock(state_->film_mutex);
    Accumulation copy{
        .settings = state_->settings, .samples = state_->progress.samples, .held = state_->schedule.held()};
    state_->film.store(copy);
    return copy;
}

std::optional<double> Renderer::noise_percent() const {
    State& state = *state_;
    const std::scoped_lock lock(state.film_mutex);
    const Progress& now = state.progress;
    if (whole_passes(state.schedule.held()) < 2) return std::nullopt;
    if (!state.noise || state.noise->samples != now.samples || state.noise->region_samples != now.region_samples) {
        state.noise = {now.samples, now.region_samples, state.film.noise_percent()};
    }
    return state.noise->percent;
}

std::optional<PixelReading> Renderer::read_pixel(glm::ivec2 pixel) const {
    const std::scoped_lock lock(state_->film_mutex);
    if (!state_->contains(pixel) || whole_passes(state_->schedule.held()) == 0) return std::nullopt;
    return state_->film.read(pixel);
}

std::optional<Progress> Renderer::resolve(glm::ivec2 size, std::span<glm::vec4> pixels, FilmLayer layer) const {
    const std::scoped_lock lock(state_->film_mutex);
    if (!state_->shows(size, layer) || pixels.size() < state_->pixels()) return std::nullopt;
    state_->film.resolve(layer, pixels.data());
    return state_->progress;
}

std::optional<Progress> Renderer::resolve_on_gpu(glm::ivec2 size, glm::vec4* pixels, CUstream_st* stream,
                                                 FilmLayer layer) const {
    const std::scoped_lock lock(state_->film_mutex);
    if (!state_->shows(size, layer)) return std::nullopt;
    state_->film.resolve_on_gpu(layer, pixels, stream);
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
