#pragma once

#include <map>

#include "converters/assimp/origin.h"
#include "converters/handover.h"

namespace tintype::converters {

/// Hands over each material once, as the metallic-roughness one that is most like it.
class Materials {
public:
    Materials(const aiScene& scene, const Origin& origin, Handover& handover)
        : scene_(scene), origin_(origin), handover_(handover) {}

    size_t material_of(const aiMesh& mesh);

private:
    Json describe(const aiMaterial& material, bool has_vertex_colors);

    /// `factor` times the first of those textures that the material has. Null if it has none.
    Json texture(const aiMaterial& material, std::initializer_list<aiTextureType> types, const char* channel,
                 float factor = 1);
    size_t image(const aiString& path);

    const aiScene& scene_;
    const Origin& origin_;
    Handover& handover_;
    std::map<std::pair<unsigned, bool>, size_t> materials_;
    std::map<std::string, size_t> images_;
};

}  // namespace tintype::converters
