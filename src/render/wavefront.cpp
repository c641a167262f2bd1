#include "render/wavefront.h"

#include <atomic>
#include <future>
#include <mutex>

#include "core/parallel.h"
#include "core/scope_exit.h"
#include "kernel/stages/queue_stages.h"
#include "render/compile/sobol_table.h"

namespace tintype {

using namespace kernel;

/// A batch that has a pool to itself.
struct Wavefront::Flight {
    Flight(Device& device, const Tracer& tracer, const LaunchParams& bound, const Pool& pool, Lane lane)
        : params(bound), run(device, tracer, params, pool, {0, params.batch.size()}, lane) {}

    const LaunchParams params;
    PoolRun run;
};

Wavefront::Wavefront(Device& device)
    : Wavefront(device, device.is_host() ? host_pool_sizes(device.threads())
                                         : gpu_pool_sizes(device.threads(), device.free_bytes(), 0)) {}

Wavefront::Wavefront(Device& device, const PoolSizes& sizes) : device_(device), sobol_(device, {&sobol_table(), 1}) {
    allocate(sizes);
}

Wavefront::~Wavefront() = default;

void Wavefront::grow_for(uint32_t pixels) {
    if (device_.is_host() || pixels <= grown_for_) return;
    grown_for_ = pixels;
    const PoolSizes wanted = gpu_pool_sizes(device_.threads(), device_.free_bytes() + sizes_.bytes(), pixels);
    if (wanted.bytes() > sizes_.bytes()) allocate(wanted);
}

void Wavefront::make_room_for(const std::function<void()>& request) {
    while (true) {
        try {
            return request();
        } catch (const OutOfGpuMemory&) {
            const PoolSizes smaller = gpu_pool_sizes(device_.threads(), 3 * sizes_.bytes(), grown_for_);
            if (smaller.bytes() >= sizes_.bytes()) {
                grown_for_ = 0;  // the request has failed, so the pool may have its memory again
                throw;
            }
            allocate(smaller);
        }
    }
}

void Wavefront::allocate(const PoolSizes& sizes) {
    drop_head_start();
    pools_.clear();
    pool_memory_.clear();
    radiance_.release();
    radiance_ahead_.release();
    first_surfaces_.release();
    sizes_ = sizes;
    if (!device_.is_host()) radiance_.resize(sizes_.largest_batch);  // growing would stall a GPU
    const auto allocate = [&](size_t bytes) -> void* { return pool_memory_.emplace_back(device_).resize(bytes); };
    if (sizes_.looks_ahead) {
        radiance_ahead_.resize(sizes_.largest_batch);
        pool_ahead_ = make_pool(sizes_.pool_paths, allocate);
    }
    while (pools_.size() < sizes_.pools) pools_.push_back(make_pool(sizes_.pool_paths, allocate));
}

LaunchParams Wavefront::bind(const ResidentScene& scene, LaunchParams params) {
    if (pools_.empty()) throw Error({"", "another program has taken the GPU's memory", "open the scene again"});
    params.scene = scene.view();
    params.sobol = sobol_.data();
    params.results = radiance_.data();
    return params;
}

// Shares shrink towards the end of the batch, so that the pools finish together.
void Wavefront::share_out(const ResidentScene& scene, const LaunchParams& params,
                          const std::function<bool(PoolRun&)>& trace) {
    const LaunchParams bound = bind(scene, params);
    const uint32_t slots = params.batch.size();
    std::atomic<uint32_t> next = 0;
    for_each_index(pools_.size(), [&](size_t i) {
        for (uint32_t first = next; first < slots; first = next) {
            const uint32_t share =
                std::clamp((slots - first) / (2 * sizes_.pools), sizes_.smallest_share, sizes_.largest_share);
            const uint32_t end = std::min(slots, first + share);
            if (!next.compare_exchange_weak(first, end)) continue;
            PoolRun run(device_, scene.tracer(), bound, pools_[i], {first, end});
            if (!trace(run)) next = slots;
        }
    });
}

std::optional<Tally> Wavefront::trace_paths(const ResidentScene& scene, const LaunchParams& params,
                                            const Cancelled& cancelled, const Gathering& gathering) {
    radiance_.resize(params.batch.size());
    return run_to_end(scene, params, cancelled, [&](PoolRun& run) { run.advance_paths(gathering); });
}

std::optional<Tally> Wavefront::trace_and_begin(const ResidentScene& scene, const LaunchParams& params,
                                                const std::optional<LaunchParams>& next, const Cancelled& cancelled) {
    std::unique_ptr<Flight> flight = std::move(head_start_);
    if (flight && flight->params.seed == params.seed && flight->params.batch == params.batch) {
        std::swap(pools_.front(), pool_ahead_);
        std::swap(radiance_, radiance_ahead_);
        flight->run.become_current();
    } else {
        radiance_.resize(params.batch.size());
        flight = std::make_unique<Flight>(device_, scene.tracer(), bind(scene, params), pools_.front(), Lane::current);
    }
    const auto advance = [](PoolRun& run) { run.advance_paths({}); };
    if (!next) return flight->run.finish(sizes_, cancelled, advance);

    LaunchParams ahead = bind(scene, *next);
    ahead.results = radiance_ahead_.resize(ahead.batch.size());
    auto begun = std::make_unique<Flight>(device_, scene.tracer(), ahead, pool_ahead_, Lane::ahead);
    std::atomic<bool> is_over = false;
    auto running =
        std::async(std::launch::async, [&] { begun->run.finish(sizes_, [&] { return is_over.load(); }, advance); });
    std::optional<Tally> tally;
    {
        const ScopeExit pause([&] { is_over = true; });
        tally = flight->run.finish(sizes_, cancelled, advance);
    }
    running.get();
    if (tally) head_start_ = std::move(begun);
    return tally;
}

void Wavefront::drop_head_start() { head_start_.reset(); }

std::optional<Tally> Wavefront::trace_photons(const ResidentScene& scene, const LaunchParams& params,
                                              const PhotonLaunch& launch, const Cancelled& cancelled) {
    return run_to_end(scene, params, cancelled, [&](PoolRun& run) { run.advance_photons(launch); });
}

std::optional<Tally> Wavefront::run_to_end(const ResidentScene& scene, const LaunchParams& params,
                                           const Cancelled& cancelled, const std::function<void(PoolRun&)>& iterate) {
    std::optional<Tally> tally = Tally{};
    std::mutex tally_mutex;
    share_out(scene, params, [&](PoolRun& run) {
        const std::optional<Tally> own = run.finish(sizes_, cancelled, iterate);
        const std::scoped_lock lock(tally_mutex);
        if (!own) tally.reset();
        if (tally) *tally += *own;
        return tally.has_value();
    });
    return tally;
}

const FirstSurface* Wavefront::trace_first_surfaces(const ResidentScene& scene, const LaunchParams& params,
                                                    const FilmView& film, const BatchSamples& samples) {
    FirstSurface* surfaces = first_surfaces_.resize(params.batch.size());
    trace_camera_rays(
        scene, params, [&](const PoolRun& run) { return GenerateSurfaceRays{run.params, run.pool, film, samples}; },
        [&](const PoolRun& run) {
            return RecordFirstSurfaces{run.params, run.pool, surfaces, film.has(FilmSum::sight)};
        });
    return surfaces;
}

void Wavefront::trace_centers(const ResidentScene& scene, const LaunchParams& params, const FilmView& film,
                              CenterPoint* points) {
    trace_camera_rays(
        scene, params, [&](const PoolRun& run) { return GenerateCenterRays{run.params, run.pool}; },
        [&](const PoolRun& run) { return RecordCenters{run.params, run.pool, film, points}; });
}

void Wavefront::trace_camera_rays(const ResidentScene& scene, const LaunchParams& params, const StageFor& generate,
                                  const StageFor& record) {
    share_out(scene, params, [&](PoolRun& run) {
        do {
            run.enqueue(generate(run), Phase::generate, &run.pool.counters->fresh);
            run.plan(false);
            while (!run.read().finished()) {
                run.intersect();
                run.enqueue(record(run), Phase::shade, &run.pool.counters->paths);
                run.plan(false);
            }
            run.plan();
        } while (!run.read().finished());
        return true;
    });
}

// Notes are taken between the stages, which therefore know nothing of replays.
std::vector<PathNote> Wavefront::replay(const ResidentScene& scene, const LaunchParams& params,
                                        const Gathering& gathering) {
    radiance_.resize(1);
    const LaunchParams bound = bind(scene, params);
    PoolRun run(device_, scene.tracer(), bound, pools_.front(), {0, 1});
    const auto take_note = [&](NotePath::Moment moment) {
        run.enqueue_once(NotePath{bound, run.pool, note_.resize(1), moment}, Phase::other);
    };
    std::vector<PathNote> notes;
    do {
        run.generate();
        run.intersect();
        take_note(NotePath::Moment::traced);
        run.cross_media();
        run.gather(gathering);
        take_note(NotePath::Moment::gathered);
        run.shade();
        run.lift_rays();
        take_note(NotePath::Moment::shaded);
        run.trace_shadows();
        take_note(NotePath::Moment::lit);
        run.plan();
        device_.copy_when_done(&notes.emplace_back(), note_.data(), sizeof(PathNote));
    } while (!run.read().finished());
    return notes;
}

Probe Wavefront::probe(const ResidentScene& scene, const Ray& ray, MediumStack media) {
    const LaunchParams bound = bind(scene, {});
    PoolRun run(device_, scene.tracer(), bound, pools_.front(), {0, 1});
    device_.copy_when_done(run.pool.current.rays, &ray, sizeof ray);
    device_.copy_when_done(run.pool.current.media, &media, sizeof media);
    run.intersect();
    run.enqueue_once(DescribeHit{bound.scene, run.pool, probe_.resize(1)}, Phase::other);
    Probe answer;
    device_.copy_when_done(&answer, probe_.data(), sizeof answer);
    return answer;
}

}  // namespace tintype
