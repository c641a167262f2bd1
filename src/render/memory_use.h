#pragma once

#include <cstdint>
#include <string>

#include "core/error.h"
#include "render/compile/scene_data.h"
#include "render/renderer.h"

namespace tintype {

/// How much work a GPU holds at once.
struct GpuWorkspace {
    uint32_t paths_in_flight;
    uint32_t batch_paths;

    uint64_t bytes(bool has_media) const;
};

/// Enough to fill a card that runs `resident_threads` at once, shrunk if need be to half of `spare_bytes`.
GpuWorkspace choose_workspace(uint32_t resident_threads, uint64_t spare_bytes, bool has_media);

uint64_t film_bytes_per_pixel(const FilmLayers& layers);

/// The scene's share: geometry, textures and lights.
MemoryUse memory_of(const SceneData& data);

// Each of these throws an Error that gives the figures and a remedy, unless the memory is there.

/// On a GPU.
void require_memory(const MemoryUse& needed, uint64_t available_bytes, const std::string& device_name);

/// In main memory, where a scene is prepared for either device.
void require_host_memory(const Scene& scene);

/// In main memory, for a film of `bytes` and the copies that saving it takes. Those come when all the work is done, so
/// it is better to know at the start.
void require_room_to_save(uint64_t bytes, bool film_is_on_host);

/// A GPU's refusal of one allocation.
class OutOfGpuMemory : public Error {
public:
    OutOfGpuMemory(uint64_t wanted_bytes, uint64_t free_bytes);

    /// The same, with what the whole render takes and the remedy for that.
    Error in_view_of(const MemoryUse& needed) const;
};

}  // namespace tintype
