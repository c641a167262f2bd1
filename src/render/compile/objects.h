#pragma once

#include <span>
#include <vector>

#include "render/compile/scene_data.h"

namespace tintype {

/// False for a sphere that is squashed, which becomes a fine mesh.
bool is_exact_sphere(const Object& object);

/// Compiles single objects, once their meshes have been stored.
class ObjectCompiler {
public:
    /// `meshes` are GeometryData's, and must outlive this.
    ObjectCompiler(const Scene& scene, std::span<const StoredMesh> meshes, glm::dvec3 origin);

    /// Null for an exact sphere.
    const StoredMesh* mesh_of(uint32_t object) const;

    kernel::ObjectRecord record_of(uint32_t object) const;
    uint32_t flags_of(uint32_t object) const;

    /// On the top level: its triangles in world space, or one sphere or instance.
    size_t primitive_count(uint32_t object) const;
    void fill(uint32_t object, std::span<kernel::Primitive> primitives) const;

private:
    glm::dmat4 placement_of(const Object& object) const;

    const Scene& scene_;
    std::span<const StoredMesh> meshes_;
    glm::dvec3 origin_;
    std::vector<uint32_t> material_flags_;
    std::vector<bool> oriented_;
};

/// The triangles of a mesh in its own space, for instances to share.
void fill_mesh(const Mesh& mesh, std::span<kernel::Primitive> primitives);

}  // namespace tintype
