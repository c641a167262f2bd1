#include "backend/check.h"
#include "backend/gpu_film_device.h"
#include "backend/gpu_scene_memory.h"
#include "backend/launches.h"
#include "backend/memory.h"
#include "render/backend.h"
#include "render/bvh/wide_bvh.h"
#include "render/memory_use.h"
#include "render/sobol_table.h"

namespace tintype {
namespace {

using namespace kernel;

class CudaBackend final : public Backend {
public:
    CudaBackend(const SceneData& data, const Device& device)
        : index_(*device.cuda_index), name_(device.name), film_device_(index_) {
        select();
        stream_ = make_stream(false);
        multiprocessors_ = attribute(cudaDevAttrMultiProcessorCount);

        const bool has_media = !data.materials.media.empty();
        const uint64_t free = free_device_bytes();
        memory_ = memory_of(data);
        workspace_ = choose_workspace(multiprocessors_ * attribute(cudaDevAttrMaxThreadsPerMultiProcessor),
                                      free - std::min(free, memory_.total()), has_media);
        memory_.paths = workspace_.bytes(has_media);
        require_memory(memory_, free, name_);

        scene_.emplace(data, make_gpu_scene_memory(stream_.get()));
        sobol_ =
            static_cast<const SobolTable*>(arena_.upload(std::as_bytes(std::span(&sobol_table(), 1)), stream_.get()));
        pool_ = make_pool(workspace_.paths_in_flight, has_media, [&](size_t bytes) { return arena_.allocate(bytes); });
        results_.reserve(workspace_.batch_paths);
        note_.reserve(1);
        probe_.reserve(1);
    }

    ~CudaBackend() override { cudaSetDevice(index_); }

    uint32_t smallest_batch() const override { return workspace_.paths_in_flight; }
    uint32_t largest_batch() const override { return workspace_.batch_paths; }

    ResidentScene& scene() override {
        select();
        return *scene_;
    }

    FilmDevice& film_device() override { return film_device_; }

    void require_film_memory(uint64_t bytes, uint64_t held_bytes) override {
        select();
        MemoryUse needed = memory_;
        needed.film = bytes;
        require_memory(needed, free_device_bytes() + memory_.total() + held_bytes, name_);
        require_room_to_save(bytes, false);
    }

    std::optional<Tally> trace(const Job& job, const std::function<bool()>& cancelled) override {
        select();
        const Counters counters = trace_on_gpu(bound(job), pool_, multiprocessors_, stream_.get(), cancelled);
        return counters.finished() ? std::optional(counters.tally) : std::nullopt;
    }

    const Aligned4* results() const override { return results_.data(); }

    void gather_surfaces(const Job& job, const SurfaceTarget& target) override {
        select();
        launch_gather_surfaces(bound(job), target, stream_.get());
        check(cudaStreamSynchronize(stream_.get()), "gathering layers");
    }

    std::vector<PathNote> replay(const Job& job) override {
        select();
        return replay_on_gpu(bound(job), pool_, note_.data(), stream_.get());
    }

    Probe probe(const Ray& ray) override {
        select();
        launch_probe({scene_->view(), {}, ray, probe_.data()}, stream_.get());
        return fetch(probe_);
    }

private:
    /// The current device belongs to a thread, and any thread may call.
    void select() const { check(cudaSetDevice(index_), "starting"); }

    Job bound(Job job) const {
        job.scene = scene_->view();
        job.sobol = sobol_;
        job.results = results_.data();
        return job;
    }

    int attribute(cudaDeviceAttr which) const {
        int value = 0;
        check(cudaDeviceGetAttribute(&value, which, index_), "starting");
        return value;
    }

    template <class Item>
    Item fetch(const DeviceBuffer<Item>& buffer) {
        Item item{};
        copy_bytes(&item, buffer.data(), sizeof item, stream_.get());
        return item;
    }

    int index_;
    std::string name_;
    int multiprocessors_ = 0;
    GpuWorkspace workspace_{};
    MemoryUse memory_;  // but for the film's
    Stream stream_;
    GpuFilmDevice film_device_;

    DeviceArena arena_;
    std::optional<ResidentScene> scene_;
    const SobolTable* sobol_ = nullptr;
    Pool pool_{};
    DeviceBuffer<Aligned4> results_;
    DeviceBuffer<PathNote> note_;
    DeviceBuffer<Probe> probe_;
};

}  // namespace

std::unique_ptr<Backend> make_cuda_backend(SceneData&& data, const Device& device) {
    build_wide_bvh(data.geometry);
    return std::make_unique<CudaBackend>(data, device);
}

}  // namespace tintype
