#pragma once

#include <vector>

#include "render/compile/scene_data.h"
#include "trace/tracer.h"

namespace tintype {

/// For each mesh, whether its objects share one tree. Otherwise each has its triangles copied into world space, which
/// costs memory but is faster to trace. A point cloud is never copied.
std::vector<bool> choose_instanced_meshes(const Scene& scene);

/// Objects keep their indices. `origin` is subtracted from every position.
GeometryData compile_geometry(const Scene& scene, glm::dvec3 origin, const std::vector<Bounds>& mesh_bounds);

/// What instances share, in the order of StoredMesh::shared. It refers to `geometry`.
std::vector<TriangleMesh> shared_meshes(const GeometryData& geometry);

/// As compile_geometry, for just the objects that emit, which is all that compile_lights reads. The others' records are
/// empty.
GeometryData compile_emitters(const Scene& scene, glm::dvec3 origin, const std::vector<Bounds>& mesh_bounds);

}  // namespace tintype
