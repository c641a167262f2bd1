#pragma once

#include <map>

#include "core/warnings.h"
#include "import/obj/mtl.h"
#include "scene/scene.h"

namespace tintype::obj {

/// What a material needs to know of the faces that use it.
struct MaterialUse {
    bool vertex_colors = false;
    float uv_length = 1;  // the distance in the model that one unit of u or v typically spans
};

/// What an image appears to hold, which MTL leaves unsaid.
struct TextureContent {
    bool has_alpha = false, all_clear = true, grey = true, like_normal_map = false;
};

/// Of the images looked at so far, since hundreds of materials may share one atlas.
using TextureContents = std::map<ImageId, TextureContent>;

/// The physical material nearest to an MTL one, whose images must already be decoded. Adds its textures to `scene`.
Material convert_material(const MtlMaterial& mtl, const MaterialUse& use, Scene& scene, TextureContents& contents,
                          Warnings& warnings);

}  // namespace tintype::obj
