#pragma once

#include <functional>
#include <glm/vec2.hpp>

#include "scene/mesh.h"

// Unit shapes for an Object's transform to size and place. Where a closed shape repeats a vertex to give it another
// normal or UV, the copies are equal to the bit, so no ray slips through.

namespace tintype {

/// [-1, 1]^2 facing +z. u runs from 0 to 1 along +x, and v along +y.
Mesh make_quad();

/// [-1, 1]^3, flat-shaded. Each face has the quad's UVs when seen from outside; on the four sides v runs along +y.
Mesh make_box();

/// Radius 1, with normals and the UVs of `unit_sphere`. `segments` counts around the z axis, then from pole to pole.
Mesh make_sphere_mesh(glm::ivec2 segments);

/// How much of a turn about +z a round shape covers, starting from +x.
struct Sweep {
    double degrees = 360;
    int segments = 256;  // the outline then strays 8e-5 of the radius from a circle, and the area is 1e-4 short
};

/// Radius 1 in the plane z = 0, facing +z. u follows the sweep; v runs from 0 at the rim to 1 at `inner_radius`.
Mesh make_disk(float inner_radius = 0, Sweep sweep = {});

/// An open tube of radius 1 from z = 0 to z = 1, facing outwards, with exact normals. u follows the sweep and v is z.
Mesh make_cylinder(Sweep sweep = {});

/// The whole disk, on which u and v run from 0 to 1 along x and y.
Mesh make_cap();

/// The whole tube, closed by two of those.
Mesh make_capped_cylinder();

struct PatchVertex {
    glm::vec3 position, normal;
    glm::vec2 uv;
};

/// Adds a grid of `cells` whose vertices are `vertex_at(u, v)`, facing along cross(d/du, d/dv). Triangles that
/// collapse, as at a pole, are left out.
void add_patch(Mesh& mesh, glm::ivec2 cells, const std::function<PatchVertex(double u, double v)>& vertex_at);

}  // namespace tintype
