#include <tbb/task_arena.h>

#include <atomic>
#include <cstring>

#include "core/error.h"
#include "render/film/film_device.h"
#include "render/parallel.h"

namespace tintype {
namespace {

using namespace kernel;

// About how many samples or pixels one call of a stage reads.
uint32_t weight_of(const AccumulateBatch& stage) { return stage.batch.sample_count; }
uint32_t weight_of(const AccumulateVariance& stage) { return weight_of(stage.color); }
uint32_t weight_of(const ResolveLayer& /*stage*/) { return 1; }
uint32_t weight_of(const auto& /*block_stage*/) { return noise_block_side * noise_block_side; }

template <class Stage>
uint32_t run_on_all_cores(const Stage& stage, uint32_t count) {
    std::atomic<uint32_t> sum = 0;
    const auto call = [&](size_t i) {
        if constexpr (std::is_void_v<decltype(stage(0))>) {
            stage(static_cast<uint32_t>(i));
        } else if (const uint32_t value = stage(static_cast<uint32_t>(i))) {
            sum += value;
        }
    };
    // Isolated, or the caller could be handed a share of the paths being traced while it waits.
    tbb::this_task_arena::isolate([&] { for_each_index(count, call, 1 + 8192 / weight_of(stage)); });
    return sum;
}

class HostFilmDevice final : public FilmDevice {
public:
    bool is_host() const override { return true; }

    /// Pages cost nothing until they are written.
    Bytes allocate(size_t bytes) override {
        return {new std::byte[bytes], [](std::byte* memory) { delete[] memory; }};
    }

    void clear(void* memory, size_t bytes) override {
        if (bytes > 0) std::memset(memory, 0, bytes);
    }

    void copy(void* to, const void* from, size_t bytes) override {
        if (bytes > 0) std::memcpy(to, from, bytes);
    }

    uint32_t run(const FilmStage& stage, uint32_t count) override {
        return std::visit([&](const auto& chosen) { return run_on_all_cores(chosen, count); }, stage);
    }

    void run_in(CUstream_st* /*stream*/, const FilmStage& /*stage*/, uint32_t /*count*/) override {
        throw Error({"", "the CPU cannot write to a GPU's memory", ""});
    }
};

}  // namespace

FilmDevice& host_film_device() {
    static HostFilmDevice device;
    return device;
}

}  // namespace tintype
