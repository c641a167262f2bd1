#pragma once

#include <cstdint>

#include "core/error.h"
#include "film/layers.h"
#include "scene/scene.h"

namespace tintype {

struct MemoryUse {
    uint64_t geometry = 0, textures = 0, lights = 0, film = 0, paths = 0;  // bytes

    uint64_t total() const { return geometry + textures + lights + film + paths; }
};

/// What rendering `scene` on a GPU takes, without building anything; the geometry's share is an estimate.
MemoryUse estimate_memory(const Scene& scene, glm::ivec2 resolution, const FilmLayers& layers = {});

/// A GPU's refusal, with what the whole render takes and the remedy for that.
Error with_figures(const OutOfGpuMemory& refusal, const MemoryUse& needed);

// Each of these throws an Error that gives the figures and a remedy, unless the memory is there.

/// In main memory, where a scene is prepared for either device.
void require_host_memory(MemoryUse needed);

/// In main memory, for a film of `bytes` and the copies that saving it takes. Those come when all the work is done, so
/// it is better to know at the start.
void require_room_to_save(uint64_t bytes, bool film_is_on_host);

/// "1.2 GiB (geometry 0.8 GiB, ...)".
std::string list_figures(const MemoryUse& use);

}  // namespace tintype
