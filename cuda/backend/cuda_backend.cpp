#include "backend/check.h"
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
    CudaBackend(const SceneData& data, const Device& device) : index_(*device.cuda_index), name_(device.name) {
        select();
        stream_ = make_stream(false);
        film_stream_ = make_stream(true);
        multiprocessors_ = attribute(cudaDevAttrMultiProcessorCount);

        const bool has_media = !data.materials.media.empty();
        const uint64_t free = free_device_bytes();
        memory_ = memory_of(data);
        workspace_ = choose_workspace(multiprocessors_ * attribute(cudaDevAttrMaxThreadsPerMultiProcessor),
                                      free - std::min(free, memory_.total()), has_media);
        memory_.paths = workspace_.bytes(has_media);
        require_memory(memory_, free, name_);

        const Upload upload = [&](std::span<const std::byte> bytes) { return arena_.upload(bytes, stream_.get()); };
        scene_ = upload_scene(data, upload);
        sobol_ = static_cast<const SobolTable*>(upload(std::as_bytes(std::span(&sobol_table(), 1))));
        pool_ = make_pool(workspace_.paths_in_flight, has_media, [&](size_t bytes) { return arena_.allocate(bytes); });
        results_.reserve(workspace_.batch_paths);
        rejected_.reserve(1);
        probe_.reserve(1);
    }

    ~CudaBackend() override { cudaSetDevice(index_); }

    uint32_t smallest_batch() const override { return workspace_.paths_in_flight; }
    uint32_t largest_batch() const override { return workspace_.batch_paths; }

    void reserve_film(size_t pixels) override {
        if (pixels <= film_.capacity()) return;
        select();
        MemoryUse needed = memory_;
        needed.film = pixels * sizeof(FilmPixel);
        require_memory(needed, free_device_bytes() + memory_.total(), name_);
        film_.reserve(pixels);
        memory_ = needed;
    }

    std::optional<kernel::Tally> trace(Job job, const std::function<bool()>& cancelled) override {
        select();
        job.scene = scene_;
        job.sobol = sobol_;
        job.results = results_.data();
        const Counters counters = trace_on_gpu(job, pool_, multiprocessors_, stream_.get(), cancelled);
        return counters.finished() ? std::optional(counters.tally) : std::nullopt;
    }

    uint64_t accumulate(const Batch& batch) override {
        check(cudaMemsetAsync(rejected_.data(), 0, sizeof(uint32_t), stream_.get()), "accumulating samples");
        launch_accumulate({batch, results_.data(), film_.data()}, rejected_.data(), stream_.get());
        return fetch(rejected_);
    }

    Probe probe(const Ray& ray) override {
        select();
        launch_probe({scene_, {}, ray, probe_.data()}, stream_.get());
        return fetch(probe_);
    }

    void read_film(std::span<FilmPixel> film) override {
        select();
        copy_bytes(film.data(), film_.data(), film.size_bytes(), film_stream_.get());
    }

    void resolve(std::span<glm::vec4> pixels) override {
        select();
        staging_.reserve(pixels.size());
        resolve_on_gpu({staging_.data(), pixels.size()}, film_stream_.get());
        copy_bytes(pixels.data(), staging_.data(), pixels.size_bytes(), film_stream_.get());
    }

    void resolve_on_gpu(std::span<glm::vec4> pixels, CUstream_st* stream) override {
        select();
        launch_resolve({film_.data(), pixels.data()}, static_cast<uint32_t>(pixels.size()), stream);
        check(cudaStreamSynchronize(stream), "resolving the image");
    }

private:
    /// The current device belongs to a thread, and any thread may call.
    void select() const { check(cudaSetDevice(index_), "starting"); }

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
    MemoryUse memory_;
    Stream stream_, film_stream_;  // the second serves readers of the film while the first traces

    DeviceArena arena_;
    SceneView scene_{};
    const SobolTable* sobol_ = nullptr;
    Pool pool_{};
    DeviceBuffer<Aligned4> results_;
    DeviceBuffer<FilmPixel> film_;
    DeviceBuffer<glm::vec4> staging_;
    DeviceBuffer<uint32_t> rejected_;
    DeviceBuffer<Probe> probe_;
};

}  // namespace

std::unique_ptr<Backend> make_cuda_backend(SceneData&& data, const Device& device) {
    build_wide_bvh(data.geometry);
    return std::make_unique<CudaBackend>(data, device);
}

}  // namespace tintype
