#pragma once

#include <span>
#include <vector>

#include "render/compile/materials.h"
#include "trace/tracer.h"

namespace tintype {

/// Whether a sphere stays one, to within what a float could show.
bool is_similarity(const glm::dmat3& linear);

/// False for a sphere that is squashed, which becomes a fine mesh.
bool is_exact_sphere(const Object& object);

/// Compiles single objects, once their meshes have been stored.
class ObjectCompiler {
public:
    /// `meshes` are GeometryData's, and must outlive this.
    ObjectCompiler(const Scene& scene, std::span<const StoredMesh> meshes, glm::dvec3 origin);

    glm::dvec3 origin() const { return origin_; }

    /// Null for an exact sphere.
    const StoredMesh* mesh_of(uint32_t object) const;

    kernel::ObjectRecord record_of(uint32_t object) const;
    uint32_t flags_of(uint32_t object) const;
    const MaterialTraits& traits_of(uint32_t object) const { return traits_[scene_.objects[object].material]; }

    /// A sphere that encloses it.
    kernel::Sphere bounds_of(uint32_t object) const;

    /// Zero unless its triangles are copied into world space. `place` writes those positions.
    size_t own_position_count(uint32_t object) const;
    void place(uint32_t object, std::span<kernel::Aligned4> positions) const;

    /// Its own positions, if it has any, are `positions` on the host and from `first_position` on in the SceneView.
    Shape shape_of(uint32_t object, uint32_t first_position, const kernel::Aligned4* positions) const;

private:
    const Scene& scene_;
    std::span<const StoredMesh> meshes_;
    glm::dvec3 origin_;
    std::vector<MaterialTraits> traits_;
};

}  // namespace tintype
