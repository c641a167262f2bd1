#pragma once

#include <vector>

#include "render/compile/scene_data.h"

namespace tintype {

/// Materials and media keep their indices. Throws Error beyond the renderer's limits.
MaterialData compile_materials(const Scene& scene, const AlbedoTables& earlier = {});

/// For each material, the ObjectFlags that tell a tracer how to treat it.
std::vector<uint32_t> object_flags_of_materials(const Scene& scene);

std::vector<bool> materials_needing_tangents(const Scene& scene);

}  // namespace tintype
