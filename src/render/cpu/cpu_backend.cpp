#include <tbb/combinable.h>
#include <tbb/enumerable_thread_specific.h>
#include <tbb/task_arena.h>

#include <atomic>

#include "core/error.h"
#include "kernel/stages/film.h"
#include "kernel/wavefront.h"
#include "render/backend.h"
#include "render/bvh/wide_bvh.h"
#include "render/cpu/embree_scene.h"
#include "render/cpu/host_memory.h"
#include "render/parallel.h"
#include "render/sobol_table.h"

namespace tintype {
namespace {

using namespace kernel;

// Each thread runs a wavefront of its own over a share of the batch: its pool stays in cache and needs no atomics.
constexpr uint32_t pool_capacity = 256;
constexpr uint32_t share_size = 2048;

/// Embree if there is a scene for it, else the wide BVH.
struct CpuTracer {
    std::optional<EmbreeTracer> embree;

    Hit closest_hit(const SceneView& scene, const Ray& ray) const {
        return embree ? embree->closest_hit(scene, ray) : WideTracer{}.closest_hit(scene, ray);
    }
    Visibility visibility(const SceneView& scene, const Ray& ray) const {
        return embree ? embree->visibility(scene, ray) : WideTracer{}.visibility(scene, ray);
    }
};

/// See kernel/wavefront.h.
struct SerialExecutor {
    static constexpr int rounds_between_reads = 1;

    CpuTracer cpu_tracer;

    CpuTracer tracer() const { return cpu_tracer; }
    static void write(Counters* counters, const Counters& value) { *counters = value; }
    static Counters read(const Counters* counters) { return *counters; }

    template <class Stage>
    static void run(const Stage& stage) {
        stage();
    }

    template <class Stage>
    static void for_each(const uint32_t* count, const Stage& stage) {
        stage.pool.counters->begin(Stage::phase);
        for (uint32_t i = 0; i < *count; ++i) stage(i);
    }

    template <class Queue>
    void drain(const Queue& queue) const {
        queue.pool.counters->begin(Queue::phase);
        for (uint32_t i = 0; i < queue.size(); ++i) {
            if constexpr (Queue::query == Query::closest_hit) {
                queue.report(i, cpu_tracer.closest_hit(queue.job.scene, queue.rays()[i]));
            } else {
                queue.report(i, cpu_tracer.visibility(queue.job.scene, queue.rays()[i]));
            }
        }
    }
};

class CpuBackend final : public Backend {
public:
    CpuBackend(SceneData&& data, Tracer tracer) {
        if (tracer == Tracer::wide_bvh) build_wide_bvh(data.geometry);
        scene_ = upload_scene(data, [&](std::span<const std::byte> bytes) { return arrays_.copy(bytes); });
        if (tracer == Tracer::fastest) tracer_.embree = embree_.emplace(data.geometry.set, scene_).tracer();
    }

    uint32_t smallest_batch() const override { return share_size * tbb::this_task_arena::max_concurrency(); }
    uint32_t largest_batch() const override { return std::max(1U << 23, smallest_batch()); }
    void reserve_film(size_t pixels) override { film_.reserve(pixels); }

    std::optional<kernel::Tally> trace(Job job, const std::function<bool()>& cancelled) override {
        const uint32_t slots = job.batch.size();
        results_.reserve(slots);
        job.scene = scene_;
        job.sobol = &sobol_table();
        job.results = results_.data();

        tbb::combinable<Tally> tallies([] { return Tally{}; });
        std::atomic<bool> abandoned = false;
        for_each_index((slots + share_size - 1) / share_size, [&](size_t share) {
            const auto first = static_cast<uint32_t>(share * share_size);
            SerialExecutor executor{tracer_};
            const Counters counters =
                trace_slots(executor, job, own_pool(), first, std::min(slots, first + share_size), cancelled);
            tallies.local() += counters.tally;
            if (!counters.finished()) abandoned = true;
        });
        if (abandoned) return std::nullopt;
        return tallies.combine([](Tally sum, const Tally& more) { return sum += more; });
    }

    uint64_t accumulate(const Batch& batch) override {
        const AccumulateBatch stage{batch, results_.data(), film_.data()};
        std::atomic<uint64_t> rejected = 0;
        for_each_index(
            batch.pixel_count,
            [&](size_t i) {
                if (const uint32_t count = stage(static_cast<uint32_t>(i))) rejected += count;
            },
            1 + 8192 / batch.sample_count);
        return rejected;
    }

    Probe probe(const Ray& ray) override {
        Probe answer;
        ProbeRay<CpuTracer>{scene_, tracer_, ray, &answer}();
        return answer;
    }

    void read_film(std::span<FilmPixel> film) override { std::copy_n(film_.data(), film.size(), film.begin()); }

    void resolve(std::span<glm::vec4> pixels) override {
        const ResolveFilm stage{film_.data(), pixels.data()};
        // Isolated, or the caller could be handed a share of the paths being traced while it waits.
        tbb::this_task_arena::isolate(
            [&] { for_each_index(pixels.size(), [&](size_t i) { stage(static_cast<uint32_t>(i)); }, 8192); });
    }

    void resolve_on_gpu(std::span<glm::vec4> /*pixels*/, CUstream_st* /*stream*/) override {
        throw Error({"", "the CPU cannot write to a GPU's memory", ""});
    }

private:
    struct ThreadPool {
        HostArena memory;
        Pool pool{};
    };

    Pool own_pool() {
        ThreadPool& own = pools_.local();
        if (own.pool.capacity == 0) {
            own.pool =
                make_pool(pool_capacity, scene_.has_media, [&](size_t bytes) { return own.memory.allocate(bytes); });
        }
        return own.pool;
    }

    HostArena arrays_;
    SceneView scene_{};
    std::optional<EmbreeScene> embree_;
    CpuTracer tracer_;
    tbb::enumerable_thread_specific<ThreadPool> pools_;
    HostBuffer<Aligned4> results_;
    HostBuffer<FilmPixel> film_;
};

}  // namespace

std::unique_ptr<Backend> make_cpu_backend(SceneData&& data, Tracer tracer) {
    return std::make_unique<CpuBackend>(std::move(data), tracer);
}

}  // namespace tintype
