#pragma once

#include "core/warnings.h"
#include "import/obj/mtl.h"
#include "scene/scene.h"

namespace tintype::obj {

/// What a material needs to know of the faces that use it.
struct MaterialUse {
    bool vertex_colors = false;
    float uv_length = 1;  // the distance in the model that one unit of u or v typically spans
};

/// The physical material nearest to an MTL one, whose images must already be decoded. Adds its textures to `scene`.
Material convert_material(const MtlMaterial& mtl, const MaterialUse& use, Scene& scene, Warnings& warnings);

}  // namespace tintype::obj
