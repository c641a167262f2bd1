#include "render/renderer.h"

#include <utility>

#include "render/explain.h"
#include "render/renderer_state.h"

namespace tintype {

Renderer::Renderer(const Scene& scene, const DeviceInfo& device, TracerKind tracer) {
    const MemoryUse needed = estimate_memory(scene, {0, 0});
    require_host_memory(needed);
    try {
        state_ = std::make_unique<State>(scene, device, tracer, needed);
    } catch (const OutOfGpuMemory& refusal) {
        throw with_figures(refusal, needed);
    }
}

Renderer::~Renderer() = default;

void Renderer::update(const Scene& scene, const SceneChanges& changes) {
    State& state = *state_;
    state.wavefront.drop_head_start();
    state.caustics.forget_lights();
    state.guiding.forget();
    state.staging.forget(changes);
    try {
        state.wavefront.make_room_for([&] {
            std::unique_ptr<ResidentScene> resident = std::move(state.scene);
            if (resident && !resident->follow(scene, changes)) resident.reset();
            state.scene = resident ? std::move(resident) : state.compile(scene);
        });
    } catch (const OutOfGpuMemory& refusal) {
        throw with_figures(refusal, estimate_memory(scene, state.params.resolution, state.film.layers()));
    }
}

bool Renderer::relight(const Scene& scene, const SceneChanges& changes, std::span<const glm::vec3> gains) {
    if (whole_passes(state_->schedule.held()) == 0 || !state_->relighter.can_relight(state_->film, gains)) return false;
    update(scene, changes);
    state_->relight(gains);
    return true;
}

void Renderer::restart(const RenderSettings& settings, const FilmLayers& layers) {
    state_->start(settings, layers, {});
}

void Renderer::preview(const RenderSettings& settings, const FilmLayers& layers) {
    state_->start(settings, layers, {.is_preview = true});
}

size_t Renderer::restart_views(RenderSettings settings, std::span<const Camera> cameras, const FilmLayers& layers,
                               uint32_t samples) {
    settings.camera = cameras.front();
    state_->start(settings, layers, {.cameras = cameras, .samples = samples});
    return state_->cameras.size();
}

void Renderer::resume(const Accumulation& from, const FilmLayers& layers) {
    check_accumulation(from);
    FilmLayers all = layers;
    all.sums.merge(from.film.layers().sums);
    state_->start(from.settings, all, {.from = from.held.ranges.empty() ? nullptr : &from});
}

void Renderer::seek(uint32_t first_sample) {
    const std::scoped_lock lock(state_->film_mutex);
    state_->schedule.seek(first_sample);
}

void Renderer::set_layers(const FilmLayers& wanted) {
    State& state = *state_;
    const std::scoped_lock lock(state.film_mutex);
    const FilmLayers had = state.film.layers(),
                     layers = state.fitted(wanted, had).with(FilmSum::blur, had.has(FilmSum::blur));
    state.paths_ahead.reset();
    if (!layers.has(FilmSum::surface)) state.catch_up = {};
    state.update_progress();  // in case there is no room for a new layer
    state.make_film(state.film_size(), layers, [&] { state.film.set_layers(layers); });
    if (layers.needs(SumInfo::Source::first_surfaces, had))
        state.catch_up = State::plan_catch_up(state.schedule.held(), layers);
    if (layers.needs(SumInfo::Source::centers, had) && state.pixels() > 0) state.trace_centers();
    state.update_progress();
}

void Renderer::set_region(const std::optional<PixelRegion>& region) {
    const std::scoped_lock lock(state_->film_mutex);
    state_->schedule.set_region(region);
    state_->noise.reset();
    state_->update_progress();
}

void Renderer::advance(uint32_t sample_limit, const Cancelled& cancelled) {
    State& state = *state_;
    state.require_start();
    if (state.catch_up.pending()) {
        if (!cancelled || !cancelled()) state.catch_up_surfaces();
    } else if (sample_limit = std::min(sample_limit, max_samples_per_pixel); !state.progress.reached(sample_limit)) {
        state.add_batch(sample_limit, cancelled);
    }
}

std::optional<PickedPoint> Renderer::pick(glm::vec2 position) {
    if (state_->pixels() == 0) return std::nullopt;
    const kernel::Probe found =
        state_->wavefront.probe(state_->resident(), kernel::camera_ray(state_->params.camera, position, {0, 0}));
    if (found.object == none) return std::nullopt;
    return PickedPoint{state_->resident().origin() + glm::dvec3(found.position), found.object, found.material,
                       found.normal};
}

std::optional<LightPath> Renderer::brightest_path(glm::ivec2 pixel, const Cancelled& cancelled) {
    State& state = *state_;
    if (state.pixels() == 0 || !state.contains(pixel)) return std::nullopt;
    const uint32_t count = read_pixel(pixel).value_or(PixelReading{}).samples;
    return explain_brightest({state.wavefront, state.caustics, state.guiding, state.resident(), state.schedule.held()},
                             state.params, pixel.y * state.params.resolution.x + pixel.x,
                             state.schedule.samples_of(pixel, count), cancelled);
}

const DeviceInfo& Renderer::device() const { return state_->info; }

FilmLegend Renderer::legend() const {
    const std::scoped_lock lock(state_->film_mutex);
    return state_->legend;
}

Progress Renderer::progress() const {
    const std::scoped_lock lock(state_->film_mutex);
    return state_->progress;
}

Accumulation Renderer::accumulation() const {
    const std::scoped_lock lock(state_->film_mutex);
    return {state_->settings, state_->progress.samples, state_->film.download(), state_->schedule.held(),
            state_->legend};
}

std::shared_ptr<const FilmSnapshot> Renderer::snapshot() {
    State& state = *state_;
    if (whole_passes(state.schedule.held()) == 0) return nullptr;
    const Accumulation first{.settings = state.settings,
                             .samples = state.progress.samples,
                             .held = state.schedule.held(),
                             .legend = state.legend};
    std::shared_ptr<const FilmSnapshot> copy;
    state.wavefront.make_room_for(
        [&] { copy = std::make_shared<FilmSnapshot>(state.device, state.film, first, state.cameras); });
    return copy;
}

std::optional<Noise> Renderer::noise() const {
    State& state = *state_;
    const std::scoped_lock lock(state.film_mutex);
    const Progress& now = state.progress;
    if (whole_passes(state.schedule.held()) < 2) return std::nullopt;
    if (!state.noise || state.noise->samples != now.samples || state.noise->region_samples != now.region_samples) {
        state.noise = {now.samples, now.region_samples, state.film.noise()};
    }
    return state.noise->figures;
}

std::optional<PixelReading> Renderer::read_pixel(glm::ivec2 pixel) const {
    const std::scoped_lock lock(state_->film_mutex);
    if (!state_->contains(pixel) || whole_passes(state_->schedule.held()) == 0) return std::nullopt;
    return state_->film.read(pixel);
}

std::optional<Progress> Renderer::resolve(glm::ivec2 size, std::span<glm::vec4> pixels, FilmLayer layer) const {
    const std::scoped_lock lock(state_->film_mutex);
    if (!state_->shows(size, layer) || pixels.size() < state_->pixels()) return std::nullopt;
    state_->film.resolve(layer, pixels.data(), nullptr);
    return state_->progress;
}

std::optional<Progress> Renderer::resolve(DeviceImage& image, glm::ivec2 size, FilmLayer layer) const {
    const std::scoped_lock lock(state_->film_mutex);
    image.resize(state_->shows(size, layer) ? size : glm::ivec2(0));
    if (image.pixel_count() == 0) return std::nullopt;
    state_->film.resolve(layer, image);
    return state_->progress;
}

const std::shared_ptr<Device>& Renderer::memory() const { return state_->device; }

std::optional<Progress> Renderer::resolve_on_gpu(glm::ivec2 size, glm::vec4* pixels, CUstream_st* stream,
                                                 FilmLayer layer) const {
    const std::scoped_lock lock(state_->film_mutex);
    if (!state_->shows(size, layer)) return std::nullopt;
    state_->film.resolve(layer, pixels, stream);
    return state_->progress;
}

}  // namespace tintype
