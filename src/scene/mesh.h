#pragma once

#include <array>
#include <glm/vec2.hpp>
#include <glm/vec3.hpp>
#include <glm/vec4.hpp>
#include <vector>

#include "scene/material.h"

namespace tintype {

/// Indexed triangles, anticlockwise seen from the front. Each attribute is empty or has one value a position.
struct Mesh {
    std::vector<glm::vec3> positions;  // finite
    std::vector<glm::uvec3> triangles;
    std::vector<glm::vec3> normals;                       // any length; where zero or absent, the surface is flat
    std::vector<glm::vec4> tangents;                      // the bitangent is cross(normal, xyz) * w
    std::array<std::vector<glm::vec2>, max_uv_sets> uvs;  // if absent, each triangle has (0,0), (1,0), (1,1)
    std::vector<glm::vec4> colors;                        // linear
    std::vector<float> radii;  // of a point cloud, which has a bead at each position and no triangles

    bool is_cloud() const { return !radii.empty(); }
    size_t primitive_count() const { return triangles.size() + radii.size(); }
    bool is_empty() const { return primitive_count() == 0; }
};

}  // namespace tintype
