#include <tbb/task_arena.h>

#include <atomic>

#include "core/error.h"
#include "kernel/stages/film.h"
#include "render/backend.h"
#include "render/bvh/wide_bvh.h"
#include "render/cpu/embree_scene.h"
#include "render/cpu/host_memory.h"
#include "render/cpu/path_workers.h"
#include "render/parallel.h"
#include "render/sobol_table.h"

namespace tintype {
namespace {

using namespace kernel;

class CpuBackend final : public Backend {
public:
    CpuBackend(SceneData&& data, Tracer tracer) {
        if (tracer == Tracer::wide_bvh) build_wide_bvh(data.geometry);
        scene_ = upload_scene(data, [&](std::span<const std::byte> bytes) { return arrays_.copy(bytes); });
        if (tracer == Tracer::fastest) tracer_.embree = embree_.emplace(data.geometry.set, scene_).tracer();
    }

    uint32_t smallest_batch() const override { return PathWorkers::smallest_batch(); }
    uint32_t largest_batch() const override { return std::max(1U << 23, smallest_batch()); }
    void reserve_film(size_t pixels) override { film_.reserve(pixels); }

    std::optional<kernel::Tally> trace(Job job, const std::function<bool()>& cancelled) override {
        results_.reserve(job.batch.size());
        job.scene = scene_;
        job.sobol = &sobol_table();
        job.results = results_.data();
        return workers_.trace(job, tracer_, cancelled);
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
    HostArena arrays_;
    SceneView scene_{};
    std::optional<EmbreeScene> embree_;
    CpuTracer tracer_;
    PathWorkers workers_;
    HostBuffer<Aligned4> results_;
    HostBuffer<FilmPixel> film_;
};

}  // namespace

std::unique_ptr<Backend> make_cpu_backend(SceneData&& data, Tracer tracer) {
    return std::make_unique<CpuBackend>(std::move(data), tracer);
}

}  // namespace tintype
