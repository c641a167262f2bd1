#include <fmt/core.h>
#include <tbb/parallel_sort.h>
#include <tbb/task_arena.h>

#include <algorithm>
#include <cstring>

#include "core/parallel.h"
#include "core/platform/memory.h"
#include "core/platform/process.h"
#include "device/device.h"
#include "device/device_info.h"
#include "device/host/draws.h"
#include "device/host/shading.h"
#include "device/host/tuning.h"
#include "kernel/stages/array_stages.h"
#include "kernel/stages/queue_stages.h"

namespace tintype {
namespace {

using namespace kernel;

// A stage is called for each item in turn, unless an overload here or in shading.h has a quicker way to the same
// result.

template <class Stage>
void run_on_host(const Stage& stage, uint32_t count) {
    for (uint32_t i = 0; i < count; ++i) stage(i);
}

TT_TUNED void run_on_host(const GeneratePaths& stage, uint32_t count) {
    const auto& [params, pool] = stage;
    Draws draws(params.sampler_for(0));
    for (uint32_t first = 0; first < count; first += Draws::capacity) {
        const uint32_t size = std::min(Draws::capacity, count - first);
        for (uint32_t i = 0; i < size; ++i)
            draws.ask(params.sampler_for(pool.counters->fresh_slot(first + i)), camera_block);
        draws.draw();
        for (uint32_t i = 0; i < size; ++i) {
            const CameraRecord& camera = params.camera_for(pool.counters->fresh_slot(first + i));
            stage.start(first + i, first_ray(params, camera, draws.pixel(i), draws[i]));
        }
    }
}

using tintype::run_on_host;

class HostDevice final : public Device {
public:
    bool is_host() const override { return true; }
    uint32_t threads() const override { return tbb::this_task_arena::max_concurrency(); }
    uint64_t free_bytes() const override { return memory_limit_bytes(); }

    /// Pages cost nothing until they are written.
    Memory allocate(size_t bytes) override {
        static_assert(__STDCPP_DEFAULT_NEW_ALIGNMENT__ >= 16);
        void* block = ::operator new(bytes);
        prefer_huge_pages(block, bytes);
        return {static_cast<std::byte*>(block), [](std::byte* memory) { ::operator delete(memory); }};
    }

    void clear(void* memory, size_t bytes) override {
        if (bytes > 0) std::memset(memory, 0, bytes);
    }

    void copy(void* to, const void* from, size_t bytes) override {
        if (bytes > 0) std::memcpy(to, from, bytes);
    }

    void launch(const ArrayStage& stage, uint32_t count, CUstream_st* stream) override {
        if (stream != nullptr) throw Error({"", "the CPU cannot write to a GPU's memory", ""});
        const auto on_all_cores = [&](const auto& chosen) {
            for_each_index(count, [&](size_t i) { chosen(static_cast<uint32_t>(i)); }, 64);
        };
        // Isolated, or the caller could be handed a share of the paths being traced while it waits.
        tbb::this_task_arena::isolate([&] { std::visit(on_all_cores, stage); });
    }

    void enqueue(const QueueStage& stage, const Work& work) override {
        work.begin();
        std::visit([&](const auto& chosen) { run_on_host(chosen, work.count()); }, stage);
    }

    void sort(const uint64_t* keys, uint64_t* sorted, uint32_t count) override {
        tbb::parallel_sort(sorted, std::copy_n(keys, count, sorted));
    }

    void copy_when_done(void* to, const void* from, size_t bytes, Lane /*lane*/) override { copy(to, from, bytes); }
};

}  // namespace

const std::shared_ptr<Device>& host_device() {
    static const std::shared_ptr<Device> device = std::make_shared<HostDevice>();
    return device;
}

DeviceInfo cpu_device() {
    const uint32_t threads = host_device()->threads();
    return {.name = fmt::format("{} ({} thread{})", processor_name(), threads, threads == 1 ? "" : "s"),
            .memory_bytes = physical_memory_bytes()};
}

}  // namespace tintype
