#pragma once

#include <map>

#include "import/gltf/textures.h"

namespace tintype::gltf {

/// What a material reads from the meshes that wear it.
struct VertexNeeds {
    std::vector<uint32_t> texcoords;           // Mesh::uvs[i] holds TEXCOORD_n, where n is texcoords[i]
    std::optional<UvMapping> tangent_mapping;  // what the tangents follow, if there is any use for them
    bool textured = false;                     // if not, the UVs serve only to make tangents
};

struct Appearance {
    MaterialId material = none;
    std::optional<MediumBoundary> media;
    VertexNeeds needs;
};

/// Adds materials to the scene as primitives ask for them.
class MaterialLibrary {
public:
    /// Throws if the file has variants and `variant` is neither empty nor one of them.
    MaterialLibrary(Document& document, const std::string& variant, Scene& scene, Warnings& warnings);

    const Appearance& appearance_of(const Json& primitive);

    /// Decodes the textures.
    void finish() { textures_.finish(); }

private:
    Json material_reference(const Json& primitive) const;

    Document& document_;
    Scene& scene_;
    Warnings& warnings_;
    TextureReader textures_;
    std::optional<uint64_t> variant_;
    std::map<std::pair<uint64_t, bool>, Appearance> known_;  // by material, and whether vertices have colours
};

}  // namespace tintype::gltf
