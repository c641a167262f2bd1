#include "kernel/stages/surface_layers.h"
#include "render/backend.h"
#include "render/bvh/wide_bvh.h"
#include "render/cpu/embree_scene.h"
#include "render/cpu/host_memory.h"
#include "render/cpu/path_workers.h"
#include "render/cpu/replay.h"
#include "render/film/film_device.h"
#include "render/memory_use.h"
#include "render/parallel.h"
#include "render/sobol_table.h"

namespace tintype {
namespace {

using namespace kernel;

class CpuBackend final : public Backend {
public:
    explicit CpuBackend(const SceneData& data) : scene_(data, make_host_scene_memory()) {}

    ResidentScene& scene() override { return scene_; }
    uint32_t smallest_batch() const override { return PathWorkers::smallest_batch(); }
    uint32_t largest_batch() const override { return std::max(1U << 23, smallest_batch()); }
    FilmDevice& film_device() override { return host_film_device(); }
    void require_film_memory(uint64_t bytes, uint64_t /*held_bytes*/) override { require_room_to_save(bytes, true); }

    std::optional<Tally> trace(const Job& job, const std::function<bool()>& cancelled) override {
        results_.reserve(job.batch.size());
        return workers_.trace(bound(job), tracer(), cancelled);
    }

    const Aligned4* results() const override { return results_.data(); }

    void gather_surfaces(const Job& job, const SurfaceTarget& target) override {
        const GatherSurfaces<CpuTracer> stage{bound(job), tracer(), target};
        for_each_index(
            job.batch.pixel_count, [&](size_t i) { stage(static_cast<uint32_t>(i)); },
            1 + 256 / job.batch.sample_count);
    }

    std::vector<PathNote> replay(const Job& job) override {
        results_.reserve(1);
        return replay_on_cpu(bound(job), tracer());
    }

    Probe probe(const Ray& ray) override {
        Probe answer;
        ProbeRay<CpuTracer>{scene_.view(), tracer(), ray, &answer}();
        return answer;
    }

private:
    CpuTracer tracer() const { return scene_.embree() != nullptr ? CpuTracer{scene_.embree()->tracer()} : CpuTracer{}; }

    Job bound(Job job) const {
        job.scene = scene_.view();
        job.sobol = &sobol_table();
        job.results = results_.data();
        return job;
    }

    ResidentScene scene_;
    PathWorkers workers_;
    HostBuffer<Aligned4> results_;
};

}  // namespace

std::unique_ptr<Backend> make_cpu_backend(SceneData&& data, Tracer tracer) {
    if (tracer == Tracer::wide_bvh) build_wide_bvh(data.geometry);
    return std::make_unique<CpuBackend>(data);
}

}  // namespace tintype
