#pragma once

#include <assimp/scene.h>

#include <cmath>
#include <string>

namespace tintype::converters {

/// What a file's numbers mean depends on its format, and on the program that wrote it.
struct Origin {
    std::string extension;  // in lower case: ".fbx"
    bool is_from_blender = false;
    bool has_lost_smooth_normals = false;  // assimp drops those that are indexed by vertex, as Blender writes them

    bool is_blenders_fbx() const { return is_from_blender && extension == ".fbx"; }

    static aiVector3D from_srgb(const aiColor4D& color) {
        const auto decode = [](float x) { return x <= 0.04045f ? x / 12.92f : std::pow((x + 0.055f) / 1.055f, 2.4f); };
        return {decode(color.r), decode(color.g), decode(color.b)};
    }

    aiVector3D vertex_color(const aiColor4D& stored) const {
        return extension == ".dae" ? aiVector3D(stored.r, stored.g, stored.b) : from_srgb(stored);
    }

    aiVector3D material_color(const aiColor4D& stored) const {
        return extension == ".fbx" ? aiVector3D(stored.r, stored.g, stored.b) : vertex_color(stored);
    }
};

}  // namespace tintype::converters
