#pragma once

#include <string>
#include <vector>

#include "core/warnings.h"
#include "scene/geometry/strokes.h"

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

}  // namespace tintype::ply
