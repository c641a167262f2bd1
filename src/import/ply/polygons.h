#pragma once

#include <string>
#include <vector>

#include "core/warnings.h"
#include "scene/geometry/strokes.h"
#include "scene/scene.h"

namespace tintype::ply {

/// What a file says of its surface. Faces may come before vertices, so nothing is triangulated until the end.
struct Polygons {
    std::vector<glm::dvec3> positions;
    std::vector<glm::vec3> normals;
    std::vector<glm::vec2> uvs;
    std::vector<glm::vec4> colors;

    std::vector<uint32_t> corners;  // of every face, end to end
    std::vector<uint32_t> face_sizes;
    std::vector<glm::vec2> corner_uvs;
    std::vector<glm::vec4> face_colors;
    std::vector<uint32_t> face_textures;  // among `texture_files`, if it is in range

    Polylines edges;
    std::vector<std::string> texture_files;

    bool has_faces() const;
};

/// Every index of a vertex is in range. Throws Error.
Polygons read_polygons(const fs::path& file, Warnings& warnings);

/// A mesh, with an object for each of its textures; else lines; else a point cloud. Throws Error.
Scene scene_of(Polygons polygons, const fs::path& file, const ImportOptions& options, Warnings& warnings);

float brightest_of(std::span<const glm::vec4> colors);

/// From sRGB that runs up to `white`.
void decode_colors(std::span<glm::vec4> colors, float white);

}  // namespace tintype::ply
