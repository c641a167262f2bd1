#include "render/compile/geometry.h"

#include <fmt/core.h>

#include <algorithm>
#include <glm/matrix.hpp>
#include <numeric>

#include "core/error.h"
#include "kernel/scattering/medium.h"
#include "render/compile/materials.h"
#include "render/parallel.h"
#include "scene/measure.h"
#include "scene/shapes.h"

namespace tintype {
namespace {

using kernel::Primitive;

/// Leaves room in 32 bits for the copies that spatial splits make.
constexpr size_t max_stored_triangles = size_t{1} << 30;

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

template <class Item>
uint32_t append(std::vector<Item>& all, const std::vector<Item>& more) {
    if (more.empty()) return none;
    all.insert(all.end(), more.begin(), more.end());
    return static_cast<uint32_t>(all.size() - more.size());
}

class GeometryCompiler {
public:
    GeometryCompiler(const Scene& scene, glm::dvec3 origin) : scene_(scene), origin_(origin) {
        const std::vector<bool> instanced = choose_instanced_meshes(scene);
        for (size_t i = 0; i < scene.meshes.size(); ++i) meshes_.push_back({&scene.meshes[i], instanced[i]});
        meshes_.push_back({&ellipsoid_, true});
    }

    GeometryData compile() {
        for (const Object& object : scene_.objects) {
            StoredMesh* mesh = mesh_of(object);
            if (mesh != nullptr && !mesh->stored) store(*mesh);
            data_.objects.push_back(make_record(object, mesh));
        }
        lay_out_primitives();
        for_each_index(meshes_.size(), [&](size_t i) { fill_instanced_mesh(meshes_[i]); });
        for_each_index(scene_.objects.size(), [&](size_t i) { fill_object(static_cast<uint32_t>(i)); });
        return std::move(data_);
    }

private:
    struct StoredMesh {
        const Mesh* mesh;
        bool instanced;
        bool stored = false;
        kernel::ObjectRecord offsets{};
        uint32_t tree = none;  // index into PrimitiveSet::instanced_meshes
        Bounds bounds;
    };

    /// Null for an exact sphere. One that is squashed becomes a fine mesh.
    StoredMesh* mesh_of(const Object& object) {
        if (object.mesh != unit_sphere) return &meshes_[object.mesh];
        if (is_similarity(glm::dmat3(object.to_world))) return nullptr;
        if (ellipsoid_.triangles.empty()) ellipsoid_ = make_sphere_mesh({256, 128});
        return &meshes_.back();
    }

    void store(StoredMesh& stored) {
        const Mesh& mesh = *stored.mesh;
        kernel::ObjectRecord& offsets = stored.offsets;
        stored.stored = true;
        offsets.first_triangle = append(data_.triangles, mesh.triangles);
        offsets.first_color = append(data_.colors, mesh.colors);
        for (uint32_t set = 1; set < max_uv_sets; ++set) {
            offsets.first_extra_uv[set - 1] = append(data_.extra_uvs, mesh.uvs[set]);
        }
        offsets.has_uvs = !mesh.uvs[0].empty();
        offsets.has_tangents = !mesh.tangents.empty();
        offsets.first_vertex = static_cast<uint32_t>(data_.vertices.size());
        data_.vertices.resize(data_.vertices.size() + mesh.positions.size());
        for_each_index(
            mesh.positions.size(),
            [&](size_t i) {
                kernel::Vertex& vertex = data_.vertices[offsets.first_vertex + i];
                vertex.normal = mesh.normals.empty() ? kernel::no_direction : kernel::pack_direction(mesh.normals[i]);
                if (offsets.has_uvs) vertex.uv = mesh.uvs[0][i];
                if (offsets.has_tangents) {
                    vertex.tangent =
                        (kernel::pack_direction(mesh.tangents[i]) & ~1U) | (mesh.tangents[i].w < 0 ? 1 : 0);
                }
            },
            4096);
    }

    /// A box of smoke that stands on a floor, or against another, is drawn in a little: a ray that steps over its
    /// invisible side would step over the surface that coincides with it too.
    glm::dmat4 placement_of(const Object& object) const {
        const bool is_volume =
            scene_.materials[object.material].boundary_only && object.media && !object.media->outside;
        if (!is_volume || object.mesh == unit_sphere) return object.to_world;
        constexpr double inset = 1e-4;
        Bounds bounds;
        for (const glm::vec3 position : scene_.meshes[object.mesh].positions) bounds.include(position);
        glm::dmat4 shrink(1 - inset);
        shrink[3] = glm::dvec4(inset * bounds.center(), 1);
        return object.to_world * shrink;
    }

    kernel::ObjectRecord make_record(const Object& object, const StoredMesh* mesh) const {
        kernel::ObjectRecord record =
            mesh != nullptr ? mesh->offsets
                            : kernel::ObjectRecord{.first_color = none, .first_extra_uv = {none, none, none}};
        const glm::dmat4 to_world = placement_of(object);
        const glm::dmat3 linear(to_world);
        const bool mirrored = mesh != nullptr && glm::determinant(linear) < 0;
        record.material = object.material;
        record.first_light = none;
        record.facing = mirrored != object.inside_out ? -1 : 1;
        record.instanced = mesh != nullptr && mesh->instanced;
        record.inside_out = object.inside_out;
        record.oriented = oriented_[object.material];
        record.to_world = linear;
        record.to_local = glm::inverse(linear);
        record.translation = glm::dvec3(to_world[3]) - origin_;
        if (object.media) {
            record.bounds_media = true;
            record.names_outside = object.media->outside.has_value();
            record.inside = kernel::MediumStack::entry_for(object.media->inside);
            record.outside = kernel::MediumStack::entry_for(object.media->outside.value_or(none));
        }
        return record;
    }

    Range reserve(size_t count) {
        if (reserved_ + count > max_stored_triangles) {
            throw Error({"", fmt::format("the scene has more than {} distinct triangles", max_stored_triangles),
                         "use instances for what repeats"});
        }
        reserved_ += count;
        return {static_cast<uint32_t>(reserved_ - count), static_cast<uint32_t>(count)};
    }

    void lay_out_primitives() {
        PrimitiveSet& set = data_.set;
        const size_t objects = scene_.objects.size();
        data_.object_primitives.resize(objects);
        places_.assign(objects, none);
        const auto section = [&](const auto& size_of) {
            const auto first = static_cast<uint32_t>(reserved_);
            for (size_t i = 0; i < objects; ++i) {
                const size_t size = size_of(mesh_of(scene_.objects[i]));
                if (size == 0) continue;
                data_.object_primitives[i] = reserve(size);
                places_[i] = data_.object_primitives[i].first;
            }
            return Range{first, static_cast<uint32_t>(reserved_ - first)};
        };
        set.triangles = section([](const StoredMesh* m) { return m && !m->instanced ? m->mesh->triangles.size() : 0; });
        set.spheres = section([](const StoredMesh* m) { return m ? 0 : 1; });
        set.instances = section([](const StoredMesh* m) { return m && m->instanced ? 1 : 0; });
        for (StoredMesh& mesh : meshes_) {
            if (mesh.stored && mesh.instanced)
                mesh.tree = add(set.instanced_meshes, reserve(mesh.mesh->triangles.size()));
        }
        set.primitives.resize(reserved_);

        for (size_t i = 0; i < objects; ++i) {
            const StoredMesh* mesh = mesh_of(scene_.objects[i]);
            if (mesh != nullptr && mesh->instanced) data_.object_primitives[i] = set.instanced_meshes[mesh->tree];
            data_.primitive_flags |= flags_of(scene_.objects[i], mesh);
        }
    }

    uint32_t flags_of(const Object& object, const StoredMesh* mesh) const {
        const uint32_t shape = mesh == nullptr ? Primitive::sphere : mesh->instanced ? Primitive::instance : 0;
        return shape | material_flags_[object.material];
    }

    template <class Place>
    void fill_triangles(const Mesh& mesh, uint32_t first, uint32_t object, uint32_t flags, const Place& place) {
        for_each_index(
            mesh.triangles.size(),
            [&](size_t i) {
                const glm::uvec3 corners = mesh.triangles[i];
                data_.set.primitives[first + i] = {place(mesh.positions[corners.x]), object,
                                                   place(mesh.positions[corners.y]), static_cast<uint32_t>(i),
                                                   place(mesh.positions[corners.z]), flags};
            },
            4096);
    }

    void fill_instanced_mesh(StoredMesh& stored) {
        if (stored.tree == none) return;
        fill_triangles(*stored.mesh, data_.set.instanced_meshes[stored.tree].first, none, 0,
                       [](glm::vec3 p) { return p; });
        for (const glm::vec3 position : stored.mesh->positions) stored.bounds.include(position);
    }

    void fill_object(uint32_t index) {
        if (places_[index] == none) return;
        const Object& object = scene_.objects[index];
        const kernel::ObjectRecord& record = data_.objects[index];
        const StoredMesh* mesh = mesh_of(object);
        const uint32_t flags = flags_of(object, mesh);
        const glm::dmat4 to_world = placement_of(object);
        const auto place = [&](glm::dvec3 p) { return glm::dvec3(to_world * glm::dvec4(p, 1)) - origin_; };
        Primitive& first = data_.set.primitives[places_[index]];

        if (mesh == nullptr) {
            const glm::vec3 radius(glm::length(glm::dvec3(object.to_world[0])), 0, 0);
            first = {record.translation, index, radius, 0, glm::vec3(0), flags};
        } else if (mesh->instanced) {
            Bounds bounds;
            for (int i = 0; i < 8; ++i) bounds.include(place(mesh->bounds.corner(i)));
            // Rays enter the mesh's space by a rounded matrix.
            const double slack =
                1e-6 * (glm::length(bounds.center()) + glm::length(record.translation) + bounds.radius());
            first = {bounds.lower - slack, index, bounds.upper + slack, mesh->tree, glm::vec3(0), flags};
        } else {
            fill_triangles(*mesh->mesh, places_[index], index, flags, place);
        }
    }

    const Scene& scene_;
    const glm::dvec3 origin_;
    const std::vector<uint32_t> material_flags_ = primitive_flags_of_materials(scene_);
    const std::vector<bool> oriented_ = materials_needing_tangents(scene_);
    Mesh ellipsoid_;
    std::vector<StoredMesh> meshes_;
    std::vector<uint32_t> places_;  // of each object's first primitive on the top level
    size_t reserved_ = 0;
    GeometryData data_;
};

}  // namespace

std::vector<bool> choose_instanced_meshes(const Scene& scene) {
    std::vector<uint64_t> uses(scene.meshes.size());
    for (const Object& object : scene.objects) {
        if (object.mesh != unit_sphere) ++uses[object.mesh];
    }
    const auto copies = [&](size_t i) { return uses[i] > 1 ? (uses[i] - 1) * scene.meshes[i].triangles.size() : 0; };
    std::vector<size_t> cheapest_first(uses.size());
    std::iota(cheapest_first.begin(), cheapest_first.end(), 0);
    std::ranges::sort(cheapest_first, {}, [&](size_t i) { return std::pair(copies(i), i); });

    constexpr uint64_t copy_budget = 200'000;  // triangles, in the whole scene
    std::vector<bool> instanced(uses.size());
    uint64_t spent = 0;
    for (const size_t i : cheapest_first) {
        spent += copies(i);
        instanced[i] = spent > copy_budget;
    }
    return instanced;
}

GeometryData compile_geometry(const Scene& scene, glm::dvec3 origin) {
    return GeometryCompiler(scene, origin).compile();
}

}  // namespace tintype
