#pragma once

#include <array>
#include <deque>
#include <string>
#include <vector>

#include "core/warnings.h"
#include "scene/mesh.h"

namespace tintype::obj {

/// Indices into the Geometry's arrays.
struct Corner {
    uint32_t position = none, uv = none, normal = none;

    bool operator==(const Corner&) const = default;
};

struct Triangle {
    std::array<Corner, 3> corners;
    uint32_t smoothing_group = 0;  // 0 is flat
};

/// A name that one file uses and another defines.
struct Reference {
    std::string name, where;
};

/// The faces that share a name and a material.
struct Part {
    std::string name;
    Reference material;
    std::deque<Triangle> triangles;  // grows without copying
};

/// An OBJ file as it is written, but in triangles and with every index checked.
struct Geometry {
    std::vector<glm::vec3> positions;
    glm::dvec3 offset{0};           // of all positions
    std::vector<glm::vec3> colors;  // linear; empty, or one for each position
    std::vector<glm::vec2> uvs;
    std::vector<glm::vec3> normals;
    std::deque<Part> parts;  // at least one, and none is empty
    std::vector<Reference> libraries;
};

/// ZBrush's paint is in comments, which a scene that only takes the mesh does not read.
enum class Polypaint { read, ignored };

/// Throws Error.
Geometry read_geometry(const fs::path& file, Polypaint paint, Warnings& warnings);

}  // namespace tintype::obj
