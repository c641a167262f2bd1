// How a Renderer adds a batch of samples to its film.

#include <utility>

#include "core/stopwatch.h"
#include "render/renderer_state.h"

namespace tintype {

kernel::LaunchParams Renderer::State::params_for(uint64_t seed, const kernel::Batch& batch) const {
    kernel::LaunchParams whole = params;
    whole.seed = seed;
    whole.batch = batch;
    return whole;
}

uint32_t Renderer::State::batch_paths() const {
    return std::min({pacer.paths(), wavefront.sizes().largest_batch,
                     LightSorter::most_paths(film.layers(), relighter.planes_for(film))});
}

Schedule::Task Renderer::State::next_task(uint32_t sample_limit, uint32_t paths) {
    const std::scoped_lock lock(film_mutex);
    Schedule::Task task = schedule.next(sample_limit, paths, [&] { return film.survey(); });
    if (task.list.empty()) return task;
    if (task.kind == Schedule::Task::Kind::adaptive) list.resize(pixels());  // growing would stall a GPU
    if (task.list_number != list_number) list.upload(task.list);
    list_number = task.list_number;
    task.batch.list = list.data();
    return task;
}

void Renderer::State::add_first_surfaces(kernel::LaunchParams part) {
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

bool Renderer::State::stop_adapting_for_photons(const Cancelled& cancelled) {
    if (!schedule.adapts()) return true;
    const PhotonPlan* plan = caustics.plan_for(resident(), params, std::nullopt, passes_before_adapting, cancelled);
    if (plan != nullptr && plan->photons_per_pass > 0) schedule.stop_adapting();
    return plan != nullptr;
}

std::optional<BatchPlan> Renderer::State::plan_for(const Schedule::Task& task, uint32_t paths,
                                                   const Cancelled& cancelled) {
    std::optional<BatchPlan> plan = plan_batch(task, paths, params, resident(), caustics, guiding, cancelled);
    if (!plan) return std::nullopt;
    stack.bind(plan->params);
    plan->params.backdrop = staging.backdrop();
    return plan;
}

std::optional<kernel::LaunchParams> Renderer::State::paths_after(const Schedule::Task& task, uint32_t sample_limit,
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

void Renderer::State::follow_photons(bool has_any) {
    const std::scoped_lock lock(film_mutex);
    if (!has_any && progress.mean_samples > 0) return;
    const FilmLayers layers = film.layers().with(FilmSum::blur, has_any);
    if (layers != film.layers()) make_film(film_size(), layers, [&] { film.set_layers(layers); });
}

void Renderer::State::add_batch(uint32_t sample_limit, const Cancelled& cancelled) {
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
            sorter.prepare(film.layers(), relighter.planes_for(film), plan->params.batch.size(), photons->gathering);
    });
    if (!photons) return;
    follow_photons(photons->gathering.map.has_value());
    if (wavefront.sizes().largest_batch < std::max(room, paths)) return;  // the pool has had to shrink
    if (task.batch.sample_count == 1) tracing = {};                       // a smaller batch would need the same photons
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

void Renderer::State::catch_up_surfaces() {
    const std::scoped_lock lock(film_mutex);
    const Stopwatch stopwatch;
    kernel::Batch batch = next_batch(catch_up.cursor, pixels(), catch_up.samples.count, catch_up_pacer.paths());
    batch.first_sample += catch_up.samples.first;
    add_first_surfaces(params_for(catch_up.samples.seed, batch));
    catch_up.cursor = catch_up.cursor.after(batch, pixels());
    update_progress();
    catch_up_pacer.observe(batch, stopwatch.seconds());
}

}  // namespace tintype
