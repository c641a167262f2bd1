#include "render/compile/objects.h"

#include <glm/matrix.hpp>

#include "core/parallel.h"
#include "kernel/media/medium.h"

namespace tintype {

using kernel::ObjectFlags;

bool is_similarity(const glm::dmat3& linear) {
    const glm::dmat3 gram = glm::transpose(linear) * linear;
    for (int i = 0; i < 3; ++i) {
        for (int j = 0; j < 3; ++j) {
            if (std::abs(gram[i][j] - (i == j ? gram[0][0] : 0)) > 1e-5 * gram[0][0]) return false;
        }
    }
    return true;
}

bool is_exact_sphere(const Object& object) {
    return object.mesh == unit_sphere && is_similarity(glm::dmat3(object.to_world));
}

ObjectCompiler::ObjectCompiler(const Scene& scene, std::span<const StoredMesh> meshes, glm::dvec3 origin)
    : scene_(scene), meshes_(meshes), origin_(origin), traits_(traits_of_materials(scene)) {}

const StoredMesh* ObjectCompiler::mesh_of(uint32_t object) const {
    const Object& placed = scene_.objects[object];
    if (placed.mesh != unit_sphere) return &meshes_[placed.mesh];
    return is_exact_sphere(placed) ? nullptr : &meshes_.back();
}

kernel::Sphere ObjectCompiler::bounds_of(uint32_t object) const {
    const glm::dmat4& to_world = scene_.objects[object].to_world;
    const StoredMesh* mesh = mesh_of(object);
    if (mesh == nullptr)
        return {glm::dvec3(to_world[3]) - origin_, static_cast<float>(glm::length(glm::dvec3(to_world[0])))};
    const glm::dvec3 center = mesh->bounds.center();
    double radius = 0;
    for (int i = 0; i < 4 && !mesh->bounds.empty(); ++i)
        radius = std::max(radius, glm::length(glm::dmat3(to_world) * (mesh->bounds.corner(i) - center)));
    return {glm::dvec3(to_world * glm::dvec4(center, 1)) - origin_, static_cast<float>(radius)};
}

kernel::ObjectRecord ObjectCompiler::record_of(uint32_t object) const {
    const Object& placed = scene_.objects[object];
    const StoredMesh* mesh = mesh_of(object);
    const StoredMesh stored = mesh != nullptr ? *mesh : StoredMesh{};
    const glm::dmat4& to_world = placed.to_world;
    const glm::dmat3 linear(to_world);
    const bool mirrored = mesh != nullptr && glm::determinant(linear) < 0;
    kernel::ObjectRecord record{
        .material = placed.material,
        .first_triangle = stored.first_triangle,
        .first_vertex = stored.first_vertex,
        .first_position = stored.first_position,
        .flags = flags_of(object),
        .first_light = none,
        .facing = mirrored != placed.inside_out ? -1.0f : 1.0f,
        .has_uvs = stored.has_uvs,
        .has_tangents = stored.has_tangents,
        .inside_out = placed.inside_out,
        .oriented = traits_of(object).oriented,
        .precedence = traits_of(object).precedence,
        .to_world = linear,
        .to_local = glm::inverse(linear),
        .translation = glm::dvec3(to_world[3]) - origin_,
        .radius = bounds_of(object).radius,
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
    const uint32_t shape = mesh == nullptr ? ObjectFlags::sphere : mesh->instanced ? ObjectFlags::instance : 0;
    return shape | (mesh != nullptr && mesh->is_cloud ? ObjectFlags::beads : 0) | traits_of(object).flags;
}

size_t ObjectCompiler::own_position_count(uint32_t object) const {
    const StoredMesh* mesh = mesh_of(object);
    return mesh == nullptr || mesh->instanced ? 0 : mesh->vertex_count;
}

void ObjectCompiler::place(uint32_t object, std::span<kernel::Aligned4> positions) const {
    const Object& placed = scene_.objects[object];
    const glm::dmat4& to_world = placed.to_world;
    const auto place_one = [&](size_t i) {
        const glm::dvec3 position(to_world * glm::dvec4(scene_.meshes[placed.mesh].positions[i], 1));
        positions[i] = {glm::vec4(position - origin_, 0)};
    };
    for_each_index(positions.size(), place_one, 4096);
}

Shape ObjectCompiler::shape_of(uint32_t object, uint32_t first_position, const kernel::Aligned4* positions) const {
    const Object& placed = scene_.objects[object];
    const StoredMesh* mesh = mesh_of(object);
    const uint32_t flags = flags_of(object);
    if (!placed.visible) return {object, flags};
    if (mesh == nullptr) return {object, flags, record_of(object).sphere()};
    if (!mesh->instanced) {
        return {object, flags,
                TriangleMesh{{positions, mesh->vertex_count},
                             scene_.meshes[placed.mesh].triangles,
                             first_position,
                             mesh->first_triangle}};
    }
    const glm::dmat4& to_world = placed.to_world;
    Bounds bounds;
    for (int i = 0; i < 8; ++i) bounds.include(glm::dvec3(to_world * glm::dvec4(mesh->bounds.corner(i), 1)) - origin_);
    // Rays enter the mesh's space by a rounded matrix.
    const double slack =
        1e-6 * (glm::length(bounds.center()) + glm::distance(glm::dvec3(to_world[3]), origin_) + bounds.radius());
    return {object, flags, MeshInstance{mesh->shared, {bounds.lower - slack, bounds.upper + slack}}};
}

}  // namespace tintype
