// How a Renderer takes in a scene, and begins a film of it.

#include <bit>

#include "backend/optix/support.h"
#include "render/camera_setup.h"
#include "render/center_layers.h"
#include "render/lighting_reach.h"
#include "render/renderer_state.h"

namespace tintype {
namespace {

bool has_photons(const RenderSettings& settings, const kernel::LaunchParams& view) {
    return settings.caustics != CausticsMode::off && view.lighting_reach == kernel::far_away;
}

}  // namespace

Renderer::State::CatchUp Renderer::State::plan_catch_up(const SampleSet& held, const FilmLayers& layers) {
    constexpr uint32_t most_samples = 32;
    if (held.ranges.empty()) return {};
    SampleRange longest = std::ranges::max(held.ranges, {}, &SampleRange::count);
    longest.count = std::min({longest.count, most_samples, layers.surface_samples});
    return {longest};
}

std::unique_ptr<ResidentScene> Renderer::State::compile(const Scene& source) const {
    if (info.uses_optix && tracer_kind == TracerKind::fastest)
        return std::make_unique<ResidentScene>(source, *device, make_optix_tracer(*device, info));
    return std::make_unique<ResidentScene>(source, *device, make_tracer(*device, tracer_kind));
}

std::unique_ptr<ResidentScene> Renderer::State::compile_first(const Scene& source) {
    try {
        return compile(source);
    } catch (const OutOfGpuMemory&) {
        if (!info.uses_optix || info.insists_on_tracer) throw;
    }
    info.uses_optix = false;
    return compile(source);
}

void Renderer::State::make_film(glm::ivec2 size, const FilmLayers& layers, const std::function<void()>& allocate) {
    memory.film = layers.bytes_per_pixel() * size.x * size.y;
    try {
        if (memory.film > largest_film) require_room_to_save(memory.film, device->is_host());
        largest_film = std::max(largest_film, memory.film);
        wavefront.make_room_for(allocate);
    } catch (const OutOfGpuMemory& refusal) {
        throw with_figures(refusal, memory);
    }
}

kernel::MediumStack Renderer::State::media_at(const kernel::CameraRecord& camera) {
    if (camera_medium) return {kernel::MediumStack::entry_for(*camera_medium)};
    return resident().view().has_interiors ? media_around(camera, resident(), wavefront) : kernel::MediumStack{};
}

kernel::LaunchParams Renderer::State::params_of(const RenderSettings& wanted) {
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

std::vector<kernel::CameraRecord> Renderer::State::choose_views(const kernel::LaunchParams& view, bool is_adaptive,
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

void Renderer::State::trace_centers() {
    has_saved_centers = false;
    legend = staging.legend();
    const kernel::LaunchParams surfaces = for_surface_layers(params);
    wavefront.make_room_for([&] { trace_center_layers(resident(), wavefront, {surfaces, stack, cameras}, film); });
}

void Renderer::State::start(const RenderSettings& wanted, FilmLayers layers, const Beginning& how) {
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

void Renderer::State::relight(std::span<const glm::vec3> gains) {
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

}  // namespace tintype
