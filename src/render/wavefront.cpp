#include "render/wavefront.h"

#include <atomic>
#include <mutex>

#include "core/parallel.h"
#include "kernel/stages/queue_stages.h"
#include "render/compile/sobol_table.h"

namespace tintype {

using namespace kernel;

/// One pool working through the slots [first, end) of a batch. Its members are the steps of an iteration, which takes
/// every path in flight one segment further.
class Wavefront::PoolRun {
public:
    PoolRun(Device& device, const Tracer& tracer, const LaunchParams& launch, const Pool& paths, uint32_t first,
            uint32_t end)
        : params(launch),
          pool(paths),
          device_(device),
          tracer_(tracer),
          most_paths_(std::min(pool.capacity, end - first)) {
        const Counters counters{.next_slot = first, .end_slot = end};
        device_.copy_when_done(pool.counters, &counters, sizeof counters);
        plan();
    }

    const LaunchParams& params;
    Pool pool;

    void advance_paths(const Gathering& gathering) {
        generate();
        intersect();
        cross_media();
        gather(gathering);
        shade();
        trace_shadows();
        if (params.training != nullptr) enqueue(NoteDirectLight{params, pool}, Phase::other, &pool.counters->survivors);
        plan();
    }

    void advance_photons(const PhotonLaunch& launch) {
        enqueue(EmitPhotons{params, pool, launch}, Phase::generate, &pool.counters->fresh);
        intersect();
        enqueue(ShadePhotons{params, pool, launch}, Phase::shade, &pool.counters->paths);
        plan();
    }

    void generate() { enqueue(GeneratePaths{params, pool}, Phase::generate, &pool.counters->fresh); }

    void intersect() {
        tracer_.drain(ClosestHitQueue{params.scene, pool, pool.current.rays, nullptr, &pool.counters->paths_fetched},
                      work(Phase::closest_hit, &pool.counters->paths));
        enqueue(ResolveTies{params.scene, pool, pool.current.rays, pool.current.media}, Phase::closest_hit,
                &pool.counters->tied);
    }

    // This stage and those after it each pick their own paths out of the pool.
    void cross_media() {
        if (params.scene.has_media) enqueue(ShadeMedia{params, pool}, Phase::shade, &pool.counters->paths);
    }

    void gather(const Gathering& gathering) {
        Counters* counters = pool.counters;
        if (gathering.points != nullptr)
            enqueue(NoteGatherPoints{params, pool, gathering.points}, Phase::shade, &counters->paths);
        if (!gathering.map) return;
        const Pool own = with_photon_shadows(pool);
        enqueue(GatherPhotons{params, own, *gathering.map}, Phase::shade, &counters->paths);
        tracer_.drain(ShadowQueue{params, own, &counters->photon_shadows_fetched},
                      work(Phase::shadow, &counters->photon_shadows));
    }

    void shade() {
        Counters* counters = pool.counters;
        if (params.scene.distant_count > 0 || params.transparent)
            enqueue(ShadeMisses{params, pool}, Phase::shade, &counters->paths);
        shade_surfaces();
        if (!params.repair_normals) return;
        tracer_.drain(
            ClosestHitQueue{params.scene, pool, pool.lifts.rays, pool.lifts.wanted, &counters->lifts_fetched, false},
            work(Phase::shade, &counters->lifts));
        enqueue(LiftRays{pool}, Phase::shade, &counters->lifts);
    }

    template <uint32_t index = 0>
    void shade_surfaces() {
        if ((params.scene.surface_kernels >> index & 1) != 0)
            enqueue(ShadeSurfaces<index>{params, pool}, Phase::shade, &pool.counters->paths);
        if constexpr (index + 1 < std::size(surface_kernels)) shade_surfaces<index + 1>();
    }

    /// Those that cross panes, flat glass or the boundaries of media are then followed a surface at a time.
    void trace_shadows() {
        Counters* counters = pool.counters;
        tracer_.drain(ShadowQueue{params, pool, &counters->shadows_fetched}, work(Phase::shadow, &counters->shadows));
        const bool has_crossings = params.scene.has(ObjectFlags::transparent) || params.lights_through_glass;
        if (!has_crossings && !params.scene.has_media) return;

        Work rays = work(Phase::shadow, &counters->attenuated);
        device_.enqueue(AttenuateShadows{params, pool}, rays);
        for (uint32_t step = 0; has_crossings && step < Path::max_segments; ++step) {
            enqueue_once(PlanAttenuation{counters}, Phase::shadow);
            std::swap(pool.shadows.attenuated, pool.shadows.still_attenuated);
            rays.most = read().attenuated;
            if (rays.most == 0) return;
            tracer_.drain(ClosestHitQueue{params.scene, pool, pool.shadows.rays, pool.shadows.attenuated,
                                          &counters->attenuated_fetched},
                          rays);
            enqueue(ResolveTies{params.scene, pool, pool.shadows.rays, pool.shadows.media}, Phase::shadow,
                    &counters->tied);
            device_.enqueue(AttenuateShadows{params, pool}, rays);
        }
    }

    /// The survivors become the next iteration's paths.
    void plan(bool starts_paths = true) {
        std::swap(pool.current, pool.next);
        enqueue_once(PlanIteration{pool, starts_paths}, Phase::other);
    }

    uint32_t most_paths() const { return most_paths_; }

    /// Waits for all that has been enqueued.
    Counters read() {
        Counters counters;
        device_.copy_when_done(&counters, pool.counters, sizeof counters);
        most_paths_ = std::min(most_paths_, counters.paths + counters.end_slot - counters.next_slot);
        return counters;
    }

    /// `size` is on the device.
    void enqueue(const QueueStage& stage, Phase phase, const uint32_t* size) {
        device_.enqueue(stage, work(phase, size));
    }
    void enqueue_once(const QueueStage& stage, Phase phase) {
        device_.enqueue(stage, {nullptr, 1, pool.counters, phase});
    }

private:
    Work work(Phase phase, const uint32_t* size) const { return {size, most_paths_, pool.counters, phase}; }

    Device& device_;
    const Tracer& tracer_;
    uint32_t most_paths_;  // that any queue can hold from here on
};

Wavefront::Wavefront(Device& device) : device_(device), sobol_(device, {&sobol_table(), 1}) {
    allocate(device.is_host() ? host_pool_sizes(device.threads())
                              : gpu_pool_sizes(device.threads(), device.free_bytes(), 0));
}

void Wavefront::grow_for(uint32_t pixels) {
    if (device_.is_host() || pixels <= grown_for_) return;
    grown_for_ = pixels;
    const PoolSizes wanted = gpu_pool_sizes(device_.threads(), device_.free_bytes() + sizes_.bytes(), pixels);
    if (wanted.pool_paths > sizes_.pool_paths) allocate(wanted);
}

void Wavefront::make_room_for(const std::function<void()>& request) {
    while (true) {
        try {
            return request();
        } catch (const OutOfGpuMemory&) {
            const PoolSizes smaller = gpu_pool_sizes(device_.threads(), 3 * sizes_.bytes(), grown_for_);
            if (smaller.pool_paths >= sizes_.pool_paths) {
                grown_for_ = 0;  // the request has failed, so the pool may have its memory again
                throw;
            }
            allocate(smaller);
        }
    }
}

void Wavefront::allocate(const PoolSizes& sizes) {
    pools_.clear();
    pool_memory_.clear();
    radiance_.release();
    first_surfaces_.release();
    sizes_ = sizes;
    if (!device_.is_host()) radiance_.resize(sizes_.largest_batch);  // growing would stall a GPU
    const auto allocate = [&](size_t bytes) -> void* { return pool_memory_.emplace_back(device_).resize(bytes); };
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
            PoolRun run(device_, scene.tracer(), bound, pools_[i], first, end);
            if (!trace(run)) next = slots;
        }
    });
}

std::optional<Tally> Wavefront::trace_paths(const ResidentScene& scene, const LaunchParams& params,
                                            const Cancelled& cancelled, const Gathering& gathering) {
    radiance_.resize(params.batch.size());
    return run_to_end(scene, params, cancelled, [&](PoolRun& run) { run.advance_paths(gathering); });
}

std::optional<Tally> Wavefront::trace_photons(const ResidentScene& scene, const LaunchParams& params,
                                              const PhotonLaunch& launch, const Cancelled& cancelled) {
    return run_to_end(scene, params, cancelled, [&](PoolRun& run) { run.advance_photons(launch); });
}

std::optional<Tally> Wavefront::run_to_end(const ResidentScene& scene, const LaunchParams& params,
                                           const Cancelled& cancelled, const std::function<void(PoolRun&)>& iterate) {
    std::optional<Tally> tally = Tally{};
    std::mutex tally_mutex;
    share_out(scene, params, [&](PoolRun& run) {
        Counters counters{.paths = 1};
        while (!counters.finished() && !(cancelled && cancelled())) {
            for (uint32_t i = sizes_.iterations_between_reads(run.most_paths()); i > 0; --i) iterate(run);
            counters = run.read();
        }
        const std::scoped_lock lock(tally_mutex);
        if (!counters.finished()) tally.reset();
        if (tally) *tally += counters.tally;
        return tally.has_value();
    });
    return tally;
}

const FirstSurface* Wavefront::trace_first_surfaces(const ResidentScene& scene, const LaunchParams& params,
                                                    const FilmView& film, const BatchSamples& samples) {
    FirstSurface* surfaces = first_surfaces_.resize(params.batch.size());
    share_out(scene, params, [&](PoolRun& run) {
        do {
            run.enqueue(GenerateSurfaceRays{run.params, run.pool, film, samples}, Phase::generate,
                        &run.pool.counters->fresh);
            run.plan(false);
            while (!run.read().finished()) {
                run.intersect();
                run.enqueue(RecordFirstSurfaces{run.params, run.pool, surfaces}, Phase::shade,
                            &run.pool.counters->paths);
                run.plan(false);
            }
            run.plan();
        } while (!run.read().finished());
        return true;
    });
    return surfaces;
}

// Notes are taken between the stages, which therefore know nothing of replays.
std::vector<PathNote> Wavefront::replay(const ResidentScene& scene, const LaunchParams& params,
                                        const Gathering& gathering) {
    radiance_.resize(1);
    const LaunchParams bound = bind(scene, params);
    PoolRun run(device_, scene.tracer(), bound, pools_.front(), 0, 1);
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
    PoolRun run(device_, scene.tracer(), bound, pools_.front(), 0, 1);
    device_.copy_when_done(run.pool.current.rays, &ray, sizeof ray);
    device_.copy_when_done(run.pool.current.media, &media, sizeof media);
    run.intersect();
    run.enqueue_once(DescribeHit{bound.scene, run.pool, probe_.resize(1)}, Phase::other);
    Probe answer;
    device_.copy_when_done(&answer, probe_.data(), sizeof answer);
    return answer;
}

}  // namespace tintype
