#include "render/compile/objects.h"

#include <glm/matrix.hpp>

#include "kernel/scattering/medium.h"
#include "render/compile/materials.h"
#include "render/parallel.h"

namespace tintype {
namespace {

using kernel::Primitive;

/// Whether a sphere stays one, to within what a float could show.
bool is_similarity(const glm::dmat3& linear) {
    const glm::dmat3 gram = glm::transpose(linear) * linear;
    for (int i = 0; i < 3; ++i) {
        for (int j = 0; j < 3; ++j) {
            if (std::abs(gram[i][j] - (i == j ? gram[0][0] : 0)) > 1e-5 * gram[0][0]) return false;
        }
    }
    return true;
}

template <class Place>
void fill_triangles(const Mesh& mesh, std::span<Primitive> primitives, uint32_t object, uint32_t flags,
                    const Place& place) {
    for_each_index(
        mesh.triangles.size(),
        [&](size_t i) {
            const glm::uvec3 corners = mesh.triangles[i];
            primitives[i] = {place(mesh.positions[corners.x]), object,
                             place(mesh.positions[corners.y]), static_cast<uint32_t>(i),
                             place(mesh.positions[corners.z]), flags};
        },
        4096);
}

}  // namespace

bool is_exact_sphere(const Object& object) {
    return object.mesh == unit_sphere && is_similarity(glm::dmat3(object.to_world));
}

ObjectCompiler::ObjectCompiler(const Scene& scene, std::span<const StoredMesh> meshes, glm::dvec3 origin)
    : scene_(scene),
      meshes_(meshes),
      origin_(origin),
      material_flags_(primitive_flags_of_materials(scene)),
      oriented_(materials_needing_tangents(scene)) {}

const StoredMesh* ObjectCompiler::mesh_of(uint32_t object) const {
    const Object& placed = scene_.objects[object];
    if (placed.mesh != unit_sphere) return &meshes_[placed.mesh];
    return is_exact_sphere(placed) ? nullptr : &meshes_.back();
}

/// A box of smoke that stands on a floor, or against another, is drawn in a little: a ray that steps over its
/// invisible side would step over the surface that coincides with it too.
glm::dmat4 ObjectCompiler::placement_of(const Object& object) const {
    const bool is_volume = scene_.materials[object.material].boundary_only && object.media && !object.media->outside;
    if (!is_volume || object.mesh == unit_sphere) return object.to_world;
    constexpr double inset = 1e-4;
    glm::dmat4 shrink(1 - inset);
    shrink[3] = glm::dvec4(inset * meshes_[object.mesh].bounds.center(), 1);
    return object.to_world * shrink;
}

kernel::ObjectRecord ObjectCompiler::record_of(uint32_t object) const {
    const Object& placed = scene_.objects[object];
    const StoredMesh* mesh = mesh_of(object);
    const StoredMesh stored = mesh != nullptr ? *mesh : StoredMesh{};
    const glm::dmat4 to_world = placement_of(placed);
    const glm::dmat3 linear(to_world);
    const bool mirrored = mesh != nullptr && glm::determinant(linear) < 0;
    kernel::ObjectRecord record{
        .material = placed.material,
        .first_triangle = stored.first_triangle,
        .first_vertex = stored.first_vertex,
        .first_light = none,
        .facing = mirrored != placed.inside_out ? -1.0f : 1.0f,
        .instanced = stored.instanced,
        .has_uvs = stored.has_uvs,
        .has_tangents = stored.has_tangents,
        .inside_out = placed.inside_out,
        .oriented = oriented_[placed.material],
        .to_world = linear,
        .to_local = glm::inverse(linear),
        .translation = glm::dvec3(to_world[3]) - origin_,
        .first_color = stored.first_color,
        .first_extra_uv = {stored.first_extra_uv[0], stored.first_extra_uv[1], stored.first_extra_uv[2]}};
    if (placed.media) {
        record.bounds_media = true;
        record.names_outside = placed.media->outside.has_value();
        record.inside = kernel::MediumStack::entry_for(placed.media->inside);
        record.outside = kernel::MediumStack::entry_for(placed.media->outside.value_or(none));
    }
    return record;
}

uint32_t ObjectCompiler::flags_of(uint32_t object) const {
    const StoredMesh* mesh = mesh_of(object);
    const uint32_t shape = mesh == nullptr ? Primitive::sphere : mesh->instanced ? Primitive::instance : 0;
    return shape | material_flags_[scene_.objects[object].material];
}

size_t ObjectCompiler::primitive_count(uint32_t object) const {
    const StoredMesh* mesh = mesh_of(object);
    return mesh == nullptr || mesh->instanced ? 1 : scene_.meshes[scene_.objects[object].mesh].triangles.size();
}

void ObjectCompiler::fill(uint32_t object, std::span<Primitive> primitives) const {
    const Object& placed = scene_.objects[object];
    const StoredMesh* mesh = mesh_of(object);
    const uint32_t flags = flags_of(object);
    const glm::dmat4 to_world = placement_of(placed);
    const auto place = [&](glm::dvec3 p) { return glm::dvec3(to_world * glm::dvec4(p, 1)) - origin_; };
    const glm::vec3 translation = glm::dvec3(to_world[3]) - origin_;

    if (mesh == nullptr) {
        const glm::vec3 radius(glm::length(glm::dvec3(to_world[0])), 0, 0);
        primitives[0] = {translation, object, radius, 0, glm::vec3(0), flags};
    } else if (mesh->instanced) {
        Bounds bounds;
        for (int i = 0; i < 8; ++i) bounds.include(place(mesh->bounds.corner(i)));
        // Rays enter the mesh's space by a rounded matrix.
        const double slack = 1e-6 * (glm::length(bounds.center()) + glm::length(translation) + bounds.radius());
        primitives[0] = {bounds.lower - slack, object, bounds.upper + slack, mesh->tree, glm::vec3(0), flags};
    } else {
        fill_triangles(scene_.meshes[placed.mesh], primitives, object, flags, place);
    }
}

void fill_mesh(const Mesh& mesh, std::span<Primitive> primitives) {
    fill_triangles(mesh, primitives, none, 0, [](glm::vec3 p) { return p; });
}

}  // namespace tintype
