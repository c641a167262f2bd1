#include "render/compile/geometry.h"

#include <fmt/core.h>

#include <algorithm>
#include <numeric>

#include "core/error.h"
#include "render/compile/objects.h"
#include "render/parallel.h"
#include "render/precision.h"
#include "scene/measure.h"
#include "scene/shapes.h"

namespace tintype {
namespace {

using kernel::Primitive;

/// Leaves room in 32 bits for the copies that spatial splits make.
constexpr size_t max_stored_triangles = size_t{1} << 30;

template <class Item>
uint32_t append(std::vector<Item>& all, const std::vector<Item>& more) {
    if (more.empty()) return none;
    all.insert(all.end(), more.begin(), more.end());
    return static_cast<uint32_t>(all.size() - more.size());
}

/// Rays meet an instanced mesh in its own space, whatever scale it is placed at. A speck that stays one may vanish.
void check_instanceable(const Bounds& bounds, const Object& object) {
    const double radius = bounds.radius();
    if (radius >= smallest_radius && radius <= largest_radius) return;
    const glm::dmat3 axes(object.to_world);
    if (radius * std::max({1.0, glm::length(axes[0]), glm::length(axes[1]), glm::length(axes[2])}) < smallest_radius)
        return;
    throw Error({"",
                 fmt::format("an instanced mesh is {:.3g} of its own units across, and the limits are {:g} and {:g}",
                             2 * radius, 2 * smallest_radius, 2 * largest_radius),
                 object.name.empty() ? "apply its scale to its vertices"
                                     : fmt::format("apply the scale of \"{}\" to its vertices", object.name)});
}

class GeometryCompiler {
public:
    GeometryCompiler(const Scene& scene, glm::dvec3 origin, const std::vector<Bounds>& mesh_bounds,
                     std::vector<uint32_t> wanted)
        : scene_(scene),
          wanted_(std::move(wanted)),
          data_{.meshes = unstored_meshes(scene, mesh_bounds)},
          stored_(data_.meshes.size()),
          objects_(scene, data_.meshes, origin) {}

    GeometryData compile() {
        data_.objects.resize(scene_.objects.size(), {.first_light = none});
        data_.object_flags.resize(scene_.objects.size());
        for (const uint32_t i : wanted_) {
            if (const StoredMesh* mesh = objects_.mesh_of(i)) {
                store(mesh - data_.meshes.data());
                if (mesh->instanced) check_instanceable(mesh->bounds, scene_.objects[i]);
            }
            data_.objects[i] = objects_.record_of(i);
            data_.object_flags[i] = objects_.flags_of(i);
            if (scene_.objects[i].visible) data_.primitive_flags |= data_.object_flags[i];
        }
        lay_out_primitives();
        for_each_index(data_.meshes.size(), [&](size_t i) {
            const uint32_t tree = data_.meshes[i].tree;
            if (tree != none) fill_mesh(mesh_at(i), primitives_in(data_.set.instanced_meshes[tree]));
        });
        for_each_index(wanted_.size(),
                       [&](size_t i) { objects_.fill(wanted_[i], primitives_in(data_.object_places[wanted_[i]])); });
        return std::move(data_);
    }

private:
    static std::vector<StoredMesh> unstored_meshes(const Scene& scene, const std::vector<Bounds>& bounds) {
        const std::vector<bool> instanced = choose_instanced_meshes(scene);
        std::vector<StoredMesh> meshes(scene.meshes.size() + 1, {.instanced = true});
        for (size_t i = 0; i < scene.meshes.size(); ++i) meshes[i] = {.instanced = instanced[i], .bounds = bounds[i]};
        return meshes;
    }

    const Mesh& mesh_at(size_t index) const { return index < scene_.meshes.size() ? scene_.meshes[index] : ellipsoid_; }

    std::span<Primitive> primitives_in(Range range) {
        return std::span(data_.set.primitives).subspan(range.first, range.count);
    }

    void store(size_t index) {
        if (stored_[index]) return;
        stored_[index] = true;
        StoredMesh& stored = data_.meshes[index];
        if (index == scene_.meshes.size()) {
            ellipsoid_ = make_sphere_mesh({256, 128});
            for (const glm::vec3 position : ellipsoid_.positions) stored.bounds.include(position);
        }
        const Mesh& mesh = mesh_at(index);
        stored.first_triangle = append(data_.triangles, mesh.triangles);
        stored.first_color = append(data_.colors, mesh.colors);
        for (uint32_t set = 1; set < max_uv_sets; ++set) {
            stored.first_extra_uv[set - 1] = append(data_.extra_uvs, mesh.uvs[set]);
        }
        stored.has_uvs = !mesh.uvs[0].empty();
        stored.has_tangents = !mesh.tangents.empty();
        stored.first_vertex = static_cast<uint32_t>(data_.vertices.size());
        data_.vertices.resize(data_.vertices.size() + mesh.positions.size());
        for_each_index(
            mesh.positions.size(),
            [&](size_t i) {
                kernel::Vertex& vertex = data_.vertices[stored.first_vertex + i];
                vertex.normal = mesh.normals.empty() ? kernel::no_direction : kernel::pack_direction(mesh.normals[i]);
                if (stored.has_uvs) vertex.uv = mesh.uvs[0][i];
                if (stored.has_tangents) {
                    vertex.tangent =
                        (kernel::pack_direction(mesh.tangents[i]) & ~1U) | (mesh.tangents[i].w < 0 ? 1 : 0);
                }
            },
            4096);
    }

    Range reserve(size_t count) {
        if (reserved_ + count > max_stored_triangles) {
            throw Error({"", fmt::format("the scene has more than {} distinct triangles", max_stored_triangles),
                         "use instances for what repeats"});
        }
        reserved_ += count;
        return {static_cast<uint32_t>(reserved_ - count), static_cast<uint32_t>(count)};
    }

    /// Reserves the places of the objects whose primitives have that shape, or of the hidden ones if it is `none`.
    Range reserve_section(uint32_t shape) {
        const auto first = static_cast<uint32_t>(reserved_);
        for (const uint32_t i : wanted_) {
            const uint32_t own = data_.object_flags[i] & (Primitive::sphere | Primitive::instance);
            if ((scene_.objects[i].visible ? own : none) == shape) {
                data_.object_places[i] = reserve(objects_.primitive_count(i));
            }
        }
        return {first, static_cast<uint32_t>(reserved_ - first)};
    }

    void lay_out_primitives() {
        PrimitiveSet& set = data_.set;
        data_.object_places.resize(scene_.objects.size());
        set.triangles = reserve_section(0);
        set.spheres = reserve_section(Primitive::sphere);
        set.instances = reserve_section(Primitive::instance);
        for (size_t i = 0; i < data_.meshes.size(); ++i) {
            if (!stored_[i] || !data_.meshes[i].instanced) continue;
            data_.meshes[i].tree = add(set.instanced_meshes, reserve(mesh_at(i).triangles.size()));
        }
        reserve_section(none);
        set.primitives.resize(reserved_);

        data_.object_primitives = data_.object_places;
        for (const uint32_t i : wanted_) {
            if (data_.objects[i].instanced)
                data_.object_primitives[i] = set.instanced_meshes[objects_.mesh_of(i)->tree];
        }
    }

    const Scene& scene_;
    const std::vector<uint32_t> wanted_;  // objects, in order
    GeometryData data_;
    std::vector<bool> stored_;  // by mesh
    const ObjectCompiler objects_;
    Mesh ellipsoid_;
    size_t reserved_ = 0;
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

GeometryData compile_geometry(const Scene& scene, glm::dvec3 origin, const std::vector<Bounds>& mesh_bounds) {
    std::vector<uint32_t> all(scene.objects.size());
    std::iota(all.begin(), all.end(), 0);
    return GeometryCompiler(scene, origin, mesh_bounds, std::move(all)).compile();
}

GeometryData compile_emitters(const Scene& scene, glm::dvec3 origin, const std::vector<Bounds>& mesh_bounds) {
    std::vector<uint32_t> emitters;
    for (uint32_t i = 0; i < scene.objects.size(); ++i) {
        if (scene.objects[i].visible && emits(scene.materials[scene.objects[i].material])) emitters.push_back(i);
    }
    return GeometryCompiler(scene, origin, mesh_bounds, std::move(emitters)).compile();
}

}  // namespace tintype
