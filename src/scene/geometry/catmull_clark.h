#pragma once

#include <cstdint>
#include <glm/vec3.hpp>
#include <vector>

// Subdivision surfaces (Catmull and Clark 1978), with the creases of DeRose, Kass and Truong (1998).

namespace tintype {

/// Polygons over points, which may as well be UVs or colours. A sharpness is the number of levels for which an edge or
/// a point stays sharp. An edge always is unless exactly two faces share it.
struct Cage {
    static constexpr float always_sharp = 1000;

    std::vector<glm::vec3> points;
    std::vector<float> point_sharpness;
    std::vector<uint32_t> sizes, corners;  // of each face, and their points
    std::vector<float> edge_sharpness;     // of the edge that leaves each corner
};

/// One level finer. Each corner becomes a quad, in the same order.
Cage refine(const Cage& cage);

/// Where each point ends after all levels, if the faces are quads.
std::vector<glm::vec3> limit_points(const Cage& cage);

/// A unit normal for each corner, which is shared across every edge that is not sharp. Zero if there is no area.
std::vector<glm::vec3> corner_normals(const Cage& cage);

}  // namespace tintype
