#pragma once

#include <map>

#include "import/pbrt/context.h"

// Textures that are mapped by world position. Kernels know only UVs, so the positions are turned into further UV sets.

namespace tintype::pbrt {

struct TextureProjection {
    enum class Kind { planar, spherical, cylindrical };

    Kind kind = Kind::planar;
    glm::dmat4 from_world{1};  // for `planar`, x and y are then the coordinates
    uint32_t uv_set = 1;       // that the texture reads

    bool operator==(const TextureProjection&) const = default;
    bool operator<(const TextureProjection& other) const;
};

/// Gives each object whose material uses one of these textures a mesh of its own, with the UVs that they read.
void bake_projections(const std::map<TextureId, TextureProjection>& projections, const Context& context);

}  // namespace tintype::pbrt
