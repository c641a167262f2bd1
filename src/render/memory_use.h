#pragma once

#include <cstdint>
#include <string>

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

/// Throws an Error that gives the figures and a remedy, unless `needed` fits.
void require_memory(const MemoryUse& needed, uint64_t available_bytes, const std::string& device_name);

}  // namespace tintype
