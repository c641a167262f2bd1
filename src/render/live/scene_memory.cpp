#include "render/live/scene_memory.h"

#include <cstring>

#include "render/parallel.h"

namespace tintype {
namespace {

class HostSceneMemory final : public SceneMemory {
public:
    Block allocate(size_t bytes) override {
        static_assert(__STDCPP_DEFAULT_NEW_ALIGNMENT__ >= 16);
        return {static_cast<std::byte*>(::operator new(bytes)), [](std::byte* block) { ::operator delete(block); }};
    }

    void copy(void* to, const void* from, size_t bytes) override {
        if (bytes > 0) std::memcpy(to, from, bytes);
    }

    void restamp(const kernel::RestampPrimitives& stage, uint32_t count) override {
        for_each_index(count, [&](size_t i) { stage(static_cast<uint32_t>(i)); }, 16384);
    }
};

}  // namespace

std::unique_ptr<SceneMemory> make_host_scene_memory() { return std::make_unique<HostSceneMemory>(); }

}  // namespace tintype
