#include "render/renderer.h"

#include <bit>
#include <mutex>
#include <utility>

#include "backend/optix/support.h"
#include "core/error.h"
#include "core/stopwatch.h"
#include "render/batch_plan.h"
#include "render/camera_setup.h"
#include "render/center_layers.h"
#include "render/explain.h"
#include "render/light_sorter.h"
#include "render/lighting_reach.h"
#include "render/relighter.h"
#include "render/schedule/batching.h"
#include "render/schedule/schedule.h"
#include "render/staging.h"

namespace tintype {
namespace {

constexpr double batch_seconds = 0.1;
constexpr double catch_up_seconds = 0.03;  // shorter, because readers of the film wait for it
constexpr uint32_t catch_up_samples = 32;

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

bool has_photons(const RenderSettings& settings, const kernel::LaunchParams& view) {
    return settings.caustics != CausticsMode::off && view.lighting_reach == kernel::far_away;
}

/// How a film begins.
struct Beginning {
    const Accumulation* from = nullptr;  // whose samples it has
    bool is_preview = false;
    std::span<const Camera> cameras;  // that it is to hold as many of as it can, up to so many `samples`
    uint32_t samples = 0;
};

struct MeasuredNoise {
    uint32_t samples, region_samples;  // the progress at the time
    std::optional<Noise> figures;
};

}  // namespace

struct Renderer::State {
    State(const Scene& source, const DeviceInfo& chosen, TracerKind kind, const MemoryUse& needed)
        : info(chosen),
          tracer_kind(kind),
          memory(needed),
          camera_medium(source.camera_medium),
          scene(compile_first(source)) {}

    DeviceInfo info;  // whose tracer is settled by the first scene
    const TracerKind tracer_kind;
    const std::shared_ptr<Device> device = open_device(info);
    MemoryUse memory;  // an estimate, for messages
    std::optional<MediumId> camera_medium;
    std::unique_ptr<ResidentScene> scene;  // null after an edit that failed
    Wavefront wavefront{*device};
    Caustics caustics{wavefront};
    Guiding guiding{wavefront, caustics};
    kernel::LaunchParams params{};                                             // without a batch or a seed
    Pacer pacer{batch_seconds, wavefront.sizes().smallest_batch, UINT32_MAX};  // the pool sets a limit that varies
    Pacer catch_up_pacer{catch_up_seconds, wavefront.sizes().smallest_batch, wavefront.sizes().largest_batch};
    std::optional<uint32_t> paths_ahead;  // that the batch which has been begun was sized for
    Buffer<kernel::ListedPixel> list{*device};
    uint64_t list_number = 0;
    Staging staging{*device};
    LightSorter sorter{*device};
    Relighter relighter{*device};
    ViewStack stack{*device}, thumbnails{*device};
    bool shows_early = true;         // someone is waiting for the first pass
    bool has_saved_centers = false;  // which are traced again once the scene has proved to be the film's own

    std::mutex film_mutex;  // guards what follows. Other threads change only the noise, and the film's scratch memory
    Film film{*device};
    uint64_t largest_film = 0;  // in bytes, that is known to fit
    RenderSettings settings;
    std::vector<Camera> cameras;  // of its views, from the top down
    FilmLegend legend;
    Schedule schedule;
    CatchUp catch_up;
    Progress progress;
    std::optional<MeasuredNoise> noise;

    uint32_t pixels() const { return params.resolution.x * params.resolution.y * cameras.size(); }
    glm::ivec2 film_size() const { return {params.resolution.x, params.resolution.y * cameras.size()}; }

    bool contains(glm::ivec2 pixel) const {
        return pixel.x >= 0 && pixel.y >= 0 && pixel.x < settings.resolution.x && pixel.y < settings.resolution.y;
    }

    bool shows(glm::ivec2 size, FilmLayer layer) const {
        const bool has_started = info_of(sum_of(layer)).source != SumInfo::Source::first_surfaces ||
                                 !catch_up.pending() || catch_up.cursor.samples > 0;
        return size == film_size() && whole_passes(schedule.held()) > 0 && film.layers().has(sum_of(layer)) &&
               has_started;
    }

    std::unique_ptr<ResidentScene> compile(const Scene& source) const {
        if (info.uses_optix && tracer_kind == TracerKind::fastest)
            return std::make_unique<ResidentScene>(source, *device, make_optix_tracer(*device, info));
        return std::make_unique<ResidentScene>(source, *device, make_tracer(*device, tracer_kind));
    }

    std::unique_ptr<ResidentScene> compile_first(const Scene& source) {
        try {
            return compile(source);
        } catch (const OutOfGpuMemory&) {
            if (!info.uses_optix || info.insists_on_tracer) throw;
        }
        info.uses_optix = false;
        return compile(source);
    }

    const ResidentScene& resident() const {
        if (!scene) throw Error({"", "the last edit could not be rendered", "undo it"});
        return *scene;
    }

    /// Calls `allocate`, which gives the film that size and those layers.
    void make_film(glm::ivec2 size, const FilmLayers& layers, const std::function<void()>& allocate) {
        memory.film = layers.bytes_per_pixel() * size.x * size.y;
        try {
            if (memory.film > largest_film) require_room_to_save(memory.film, device->is_host());
            largest_film = std::max(largest_film, memory.film);
            wavefront.make_room_for(allocate);
        } catch (const OutOfGpuMemory& refusal) {
            throw with_figures(refusal, memory);
        }
    }

    void require_start() const {
        if (pixels() == 0) throw Error({"", "the renderer has not been started", "call restart first"});
    }

    void update_progress() {
        schedule.describe(progress);
        progress.catching_up = catch_up.pending();
    }

    kernel::MediumStack media_at(const kernel::CameraRecord& camera) {
        if (camera_medium) return {kernel::MediumStack::entry_for(*camera_medium)};
        return resident().view().has_interiors ? media_around(camera, resident(), wavefront) : kernel::MediumStack{};
    }

    kernel::LaunchParams params_of(const RenderSettings& wanted) {
        const kernel::CameraRecord camera = compile_camera(wanted.camera, wanted.resolution, resident().origin());
        const kernel::SceneView& view = resident().view();
        kernel::LaunchParams made{.camera = camera,
                                  .camera_media = media_at(camera),
                                  .resolution = wanted.resolution,
                                  .max_bounces = wanted.max_bounces.value_or(kernel::Path::max_segments),
                                  .sampler = wanted.sampler,
                                  .filter = wanted.filter,
                                  .transparent = wanted.transparent || backing_of(wanted).color,
                                  .repair_normals = wanted.repair_normals,
                                  .lights_through_glass = wanted.caustics != CausticsMode::off &&
                                                          view.flat_glass.radius > 0 && view.distant_count > 0};
        made.lighting_reach = choose_lighting_reach(resident(), wavefront, made);
        return made;
    }

    /// The cameras of as many views as can share a film with `view`, which is the first. Pilots fly for one view alone.
    std::vector<kernel::CameraRecord> choose_views(const kernel::LaunchParams& view, bool is_adaptive,
                                                   const FilmLayers& layers, const Beginning& how) {
        constexpr uint64_t most_views = 4096, most_pixels_of_a_thread = 32 << 10;
        std::vector<kernel::CameraRecord> records{view.camera};
        const uint32_t unpiloted =
            std::min(guiding.first_trained_sample(), caustics.first_sample_with_photons(resident(), view));
        if (how.cameras.size() < 2 || how.samples > unpiloted || is_adaptive || view.lighting_reach != kernel::far_away)
            return records;
        const uint64_t pixels = uint64_t{view.resolution.x} * view.resolution.y;
        // A taller film has fewer idle tails, but each is copied, and its copy is kept for as long as any view is.
        const uint64_t most_bytes = std::min<uint64_t>(std::bit_floor(device->free_bytes() / 16), 1 << 30);
        const uint64_t room = std::min({most_views, most_bytes / (pixels * layers.bytes_per_pixel()),
                                        most_pixels_of_a_thread * device->threads() / pixels});
        for (size_t i = 1; i < std::min(how.cameras.size(), room); ++i) {
            const kernel::CameraRecord camera = compile_camera(how.cameras[i], view.resolution, resident().origin());
            if (media_at(camera).entries != view.camera_media.entries) break;
            records.push_back(camera);
        }
        if (records.size() > 1)
            records.resize(std::max<size_t>(1, count_lit_views(resident(), wavefront, view, records, thumbnails)));
        return records;
    }

    /// With a sum for each of the scene's light groups, if it wants them, and for any more that it `had`.
    FilmLayers fitted(const FilmLayers& layers, const FilmLayers& had) const {
        return layers.with_light_groups(std::max<size_t>(resident().legend().light_groups->size(), had.light_groups()));
    }

    kernel::LaunchParams for_surface_layers(kernel::LaunchParams view) const {
        view.floor = staging.solid_floor();
        return view;
    }

    void trace_centers() {
        has_saved_centers = false;
        legend = staging.legend();
        const kernel::LaunchParams surfaces = for_surface_layers(params);
        wavefront.make_room_for([&] { trace_center_layers(resident(), wavefront, {surfaces, stack, cameras}, film); });
    }

    void start(const RenderSettings& wanted, FilmLayers layers, const Beginning& how) {
        check_resolution(wanted.resolution);
        wavefront.drop_head_start();
        paths_ahead.reset();
        const Accumulation* from = how.from;
        const FilmLayers had = from != nullptr ? from->film.layers() : FilmLayers{};
        const kernel::LaunchParams view = params_of(wanted);
        caustics.restart(has_photons(wanted, view), how.is_preview);
        guiding.restart(wanted);
        layers = fitted(layers, had);
        const std::vector<kernel::CameraRecord> records = choose_views(view, wanted.adaptive, layers, how);
        wavefront.make_room_for([&] { staging.prepare(*scene, wanted); });

        const std::scoped_lock lock(film_mutex);
        schedule = {};
        catch_up = {};
        progress = {};
        noise.reset();
        params = {};
        list_number = 0;
        RenderSettings tall = wanted;
        tall.resolution.y *= static_cast<int>(records.size());
        // The next view is likely to have photons if the last one had, and allocating would stall a GPU.
        layers = layers.with(FilmSum::blur, (from != nullptr ? had : film.layers()).has(FilmSum::blur));
        make_film(tall.resolution, layers, [&] {
            film.reset(tall.resolution, layers, backing_of(wanted));
            relighter.start(film, wanted, from != nullptr);
            stack.set(records, view.resolution);
        });
        wavefront.grow_for(tall.resolution.x * tall.resolution.y);
        if (from != nullptr) film.load(from->film);
        if (from == nullptr && layers.has(FilmSum::motion)) film.clear(FilmSum::motion);
        settings = wanted;
        cameras = {wanted.camera};
        if (records.size() > 1) cameras.assign(how.cameras.data(), how.cameras.data() + records.size());
        shows_early = how.cameras.empty();
        schedule = Schedule(tall, from != nullptr ? from->held : SampleSet{}, shows_early);
        if (from != nullptr && layers.needs(SumInfo::Source::first_surfaces, had))
            catch_up = plan_catch_up(from->held, layers);
        params = view;
        params.floor = staging.floor();
        has_saved_centers = from != nullptr;
        legend = from != nullptr ? joined(from->legend, staging.legend()) : staging.legend();
        if (layers.needs(SumInfo::Source::centers, had) || layers.motion_to) trace_centers();
        progress.misses_light = resident().needs_photons() && view.allows_caustics() &&
                                (!has_photons(wanted, view) || resident().has_scattering_media());
        update_progress();
    }

    void relight(std::span<const glm::vec3> gains) {
        paths_ahead.reset();
        kernel::LaunchParams view = params_of(settings);
        caustics.restart(has_photons(settings, view), false);
        guiding.restart(settings);
        const kernel::Backdrop before = staging.backdrop();
        wavefront.make_room_for([&] { staging.prepare(*scene, settings); });
        view.floor = staging.floor();

        const std::scoped_lock lock(film_mutex);
        params = view;
        relighter.relight(film, gains, before, staging.backdrop(), resident().view().backdrop_group);
        noise.reset();
        progress = {.misses_light = progress.misses_light};
        update_progress();
    }

    kernel::LaunchParams params_for(uint64_t seed, const kernel::Batch& batch) const {
        kernel::LaunchParams whole = params;
        whole.seed = seed;
        whole.batch = batch;
        return whole;
    }

    uint32_t batch_paths() const {
        return std::min({pacer.paths(), wavefront.sizes().largest_batch,
                         LightSorter::most_paths(film.layers(), relighter.planes_for(film))});
    }

    Schedule::Task next_task(uint32_t sample_limit, uint32_t paths) {
        const std::scoped_lock lock(film_mutex);
        Schedule::Task task = schedule.next(sample_limit, paths, [&] { return film.survey(); });
        if (task.list.empty()) return task;
        if (task.kind == Schedule::Task::Kind::adaptive) list.resize(pixels());  // growing would stall a GPU
        if (task.list_number != list_number) list.upload(task.list);
        list_number = task.list_number;
        task.batch.list = list.data();
        return task;
    }

    /// In parts, since a surface takes more memory than a path's radiance does.
    void add_first_surfaces(kernel::LaunchParams part) {
        const uint32_t end = part.batch.first_pixel + part.batch.pixel_count;
        const uint32_t most_pixels =
            std::max(std::min(wavefront.sizes().largest_batch / 9, 1U << 20) / part.batch.sample_count, 1U);
        for (; part.batch.first_pixel < end; part.batch.first_pixel += part.batch.pixel_count) {
            part.batch.pixel_count = std::min(most_pixels, end - part.batch.first_pixel);
            kernel::BatchSamples samples = film.prepare(part.batch);
            kernel::LaunchParams bound = for_surface_layers(part);
            stack.bind(bound);
            samples.surfaces = wavefront.trace_first_surfaces(resident(), bound, film.view(), samples);
            film.add_first_surfaces(samples);
        }
    }

    /// More paths do nothing for the noise of photons, and pixels with different sample numbers cannot share them.
    /// Returns false if it is cancelled.
    bool stop_adapting_for_photons(const Cancelled& cancelled) {
        if (!schedule.adapts()) return true;
        const PhotonPlan* plan = caustics.plan_for(resident(), params, std::nullopt, passes_before_adapting, cancelled);
        if (plan != nullptr && plan->photons_per_pass > 0) schedule.stop_adapting();
        return plan != nullptr;
    }

    std::optional<BatchPlan> plan_for(const Schedule::Task& task, uint32_t paths, const Cancelled& cancelled) {
        std::optional<BatchPlan> plan = plan_batch(task, paths, params, resident(), caustics, guiding, cancelled);
        if (!plan) return std::nullopt;
        stack.bind(plan->params);
        plan->params.backdrop = staging.backdrop();
        return plan;
    }

    /// The paths that will follow those of `task`, if they can be begun at the same time.
    std::optional<kernel::LaunchParams> paths_after(const Schedule::Task& task, uint32_t sample_limit,
                                                    const Cancelled& cancelled) {
        const uint32_t paths = batch_paths();
        const std::optional<Schedule::Task> next = [&] {
            const std::scoped_lock lock(film_mutex);
            return schedule.pass_after(task, sample_limit, paths);
        }();
        const std::optional<BatchPlan> plan = next ? plan_for(*next, paths, cancelled) : std::nullopt;
        if (!plan || plan->photons != nullptr) return std::nullopt;
        paths_ahead = paths;
        return plan->params;
    }

    /// The film measures blur from the first batch that has photons.
    void follow_photons(bool has_any) {
        const std::scoped_lock lock(film_mutex);
        if (!has_any && progress.mean_samples > 0) return;
        const FilmLayers layers = film.layers().with(FilmSum::blur, has_any);
        if (layers != film.layers()) make_film(film_size(), layers, [&] { film.set_layers(layers); });
    }

    void add_batch(uint32_t sample_limit, const Cancelled& cancelled) {
        const Stopwatch whole;
        if (!stop_adapting_for_photons(cancelled)) return;
        const uint32_t paths = std::exchange(paths_ahead, std::nullopt).value_or(batch_paths());
        Schedule::Task task = next_task(sample_limit, paths);
        std::optional<BatchPlan> plan;
        std::optional<kernel::LaunchParams> next;
        std::optional<Caustics::Photons> photons;
        Stopwatch tracing;
        const uint32_t room = wavefront.sizes().largest_batch;
        const auto overlaps = [&] {
            return wavefront.sizes().looks_ahead && plan->photons == nullptr && !LightSorter::is_wanted(film.layers());
        };
        wavefront.make_room_for([&] {
            plan = plan_for(task, std::min(paths, wavefront.sizes().largest_batch), cancelled);
            if (!plan) return;
            task.batch = plan->samples;
            // A moving camera wants the first pass soon, and nothing after it.
            if (overlaps() && (progress.samples > 0 || !shows_early)) next = paths_after(task, sample_limit, cancelled);
            tracing = {};
            photons = plan->photons != nullptr ? caustics.trace(resident(), plan->params, *plan->photons, cancelled)
                                               : Caustics::Photons{};
            if (photons)
                sorter.prepare(film.layers(), relighter.planes_for(film), plan->params.batch.size(),
                               photons->gathering);
        });
        if (!photons) return;
        follow_photons(photons->gathering.map.has_value());
        if (wavefront.sizes().largest_batch < std::max(room, paths)) return;  // the pool has had to shrink
        if (task.batch.sample_count == 1) tracing = {};  // a smaller batch would need the same photons
        std::optional<kernel::Tally> tally =
            overlaps() ? wavefront.trace_and_begin(resident(), plan->params, next, cancelled)
                       : wavefront.trace_paths(resident(), plan->params, cancelled, photons->gathering);
        if (!tally) return;
        *tally += photons->work;

        const std::scoped_lock lock(film_mutex);
        if (film.layers().has(FilmSum::surface)) add_first_surfaces(params_for(task.seed, task.batch));
        kernel::BatchSamples samples = film.prepare(task.batch);
        samples.radiance = wavefront.radiance().data();
        samples.splits = plan->splits;
        samples.planes = photons->gathering.planes;
        relighter.add(film, samples);
        progress.rejected_samples += film.add_radiance(samples);
        schedule.finish(task);
        if (has_saved_centers) trace_centers();
        progress.paths += task.batch.size();

        progress.work += *tally;
        progress.guided = progress.guided || plan->params.guiding != nullptr;
        progress.split = progress.split || plan->splits.splits();
        progress.seconds += whole.seconds();
        update_progress();
        pacer.observe(plan->params.batch, tracing.seconds());
    }

    void catch_up_surfaces() {
        const std::scoped_lock lock(film_mutex);
        const Stopwatch stopwatch;
        kernel::Batch batch = next_batch(catch_up.cursor, pixels(), catch_up.samples.count, catch_up_pacer.paths());
        batch.first_sample += catch_up.samples.first;
        add_first_surfaces(params_for(catch_up.samples.seed, batch));
        catch_up.cursor = catch_up.cursor.after(batch, pixels());
        update_progress();
        catch_up_pacer.observe(batch, stopwatch.seconds());
    }
};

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
        state.catch_up = plan_catch_up(state.schedule.held(), layers);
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
