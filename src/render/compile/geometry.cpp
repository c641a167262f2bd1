#include "render/compile/geometry.h"

#include <fmt/core.h>

#include <algorithm>
#include <glm/gtc/color_space.hpp>
#include <glm/packing.hpp>
#include <map>
#include <numeric>

#include "core/error.h"
#include "core/parallel.h"
#include "render/compile/bunches.h"
#include "render/compile/objects.h"
#include "render/compile/precision.h"
#include "scene/geometry/measure.h"
#include "scene/geometry/shapes.h"

namespace tintype {
namespace {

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

        for (const uint32_t i : wanted_) {
            if (const StoredMesh* mesh = objects_.mesh_of(i)) {
                store(mesh - data_.meshes.data());
                if (mesh->instanced) check_instanceable(mesh->bounds, scene_.objects[i]);
            }
            data_.objects[i] = objects_.record_of(i);
            if (scene_.objects[i].visible) data_.object_flags |= data_.objects[i].flags;
            if (const size_t count = objects_.own_position_count(i); count > 0) {
                data_.objects[i].first_position = reserve(count, objects_.mesh_of(i)->triangle_count);
            }
        }

        data_.positions.resize(position_count_);
        for (size_t i = 0; i < data_.meshes.size(); ++i) {
            if (data_.meshes[i].shared == none) continue;
            if (data_.meshes[i].is_cloud) {
                place_beads(i);
                continue;
            }
            std::ranges::transform(mesh_at(i).positions, data_.positions.begin() + data_.meshes[i].first_position,
                                   [](glm::vec3 position) { return kernel::Aligned4{{position, 0}}; });
        }
        for_each_index(wanted_.size(), [&](size_t i) {
            const uint32_t object = wanted_[i];
            objects_.place(object,
                           std::span(data_.positions)
                               .subspan(data_.objects[object].first_position, objects_.own_position_count(object)));
        });
        return std::move(data_);
    }

private:
    static std::vector<StoredMesh> unstored_meshes(const Scene& scene, const std::vector<Bounds>& bounds) {
        const std::vector<bool> instanced = choose_instanced_meshes(scene);
        std::vector<StoredMesh> meshes(scene.meshes.size() + 1, {.instanced = true});
        for (size_t i = 0; i < scene.meshes.size(); ++i)
            meshes[i] = {.instanced = instanced[i], .is_cloud = scene.meshes[i].is_cloud(), .bounds = bounds[i]};
        return meshes;
    }

    const Mesh& mesh_at(size_t index) const { return index < scene_.meshes.size() ? scene_.meshes[index] : ellipsoid_; }

    void store(size_t index) {
        if (stored_[index]) return;
        stored_[index] = true;
        StoredMesh& stored = data_.meshes[index];
        if (index == scene_.meshes.size()) {
            ellipsoid_ = make_sphere_mesh({256, 128});
            for (const glm::vec3 position : ellipsoid_.positions) stored.bounds.include(position);
        }
        const Mesh& mesh = mesh_at(index);
        stored.triangle_count = static_cast<uint32_t>(mesh.triangles.size());
        stored.vertex_count = static_cast<uint32_t>(mesh.positions.size());
        if (stored.is_cloud) stored.vertex_count += -stored.vertex_count % kernel::beads_per_bunch;
        if (stored.instanced) {
            stored.first_position = reserve(stored.vertex_count, stored.triangle_count);
            stored.shared = shared_count_++;
        }
        if (stored.is_cloud) return store_cloud(index);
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

    /// Beads are stored bunch by bunch, and have vertices only if they have UVs.
    void store_cloud(size_t index) {
        const Mesh& mesh = mesh_at(index);
        StoredMesh& stored = data_.meshes[index];
        std::vector<uint32_t>& order = bead_orders_[index] = order_in_bunches(mesh.positions);
        order.resize(stored.vertex_count, order.back());
        const auto append_in_order = [&](auto& all, const auto& values, const auto& convert) {
            if (values.empty()) return none;
            const size_t first = all.size();
            all.resize(first + order.size());
            for_each_index(order.size(), [&](size_t i) { all[first + i] = convert(values[order[i]]); }, 4096);
            return static_cast<uint32_t>(first);
        };
        stored.first_color = append_in_order(data_.bead_colors, mesh.colors, [](glm::vec4 color) {
            return glm::packUnorm4x8(glm::convertLinearToSRGB(color));
        });
        stored.has_uvs = !mesh.uvs[0].empty();
        stored.first_vertex =
            append_in_order(data_.vertices, mesh.uvs[0], [](glm::vec2 uv) { return kernel::Vertex{.uv = uv}; });
        for (uint32_t set = 1; set < max_uv_sets; ++set)
            stored.first_extra_uv[set - 1] = append_in_order(data_.extra_uvs, mesh.uvs[set], std::identity());
    }

    void place_beads(size_t index) {
        const Mesh& mesh = mesh_at(index);
        const std::vector<uint32_t>& order = bead_orders_.at(index);
        const auto place = [&](size_t i) {
            const float radius = i < mesh.radii.size() ? mesh.radii[order[i]] : 0;
            data_.positions[data_.meshes[index].first_position + i] = {{mesh.positions[order[i]], radius}};
        };
        for_each_index(order.size(), place, 4096);
    }

    /// Returns the index of the first position.
    uint32_t reserve(size_t positions, size_t triangles) {
        position_count_ += positions;
        triangle_count_ += triangles;
        if (std::max(triangle_count_, position_count_ / 3) <= max_stored_triangles)
            return static_cast<uint32_t>(position_count_ - positions);
        throw Error({"", fmt::format("the scene has more than {} distinct triangles", max_stored_triangles),
                     "use instances for what repeats"});
    }

    const Scene& scene_;
    const std::vector<uint32_t> wanted_;  // objects, in order
    GeometryData data_;
    std::vector<bool> stored_;  // by mesh
    const ObjectCompiler objects_;
    Mesh ellipsoid_;
    std::map<size_t, std::vector<uint32_t>> bead_orders_;  // by mesh
    size_t position_count_ = 0, triangle_count_ = 0;
    uint32_t shared_count_ = 0;
};

}  // namespace

std::vector<bool> choose_instanced_meshes(const Scene& scene) {
    std::vector<uint64_t> uses(scene.meshes.size());
    for (const Object& object : scene.objects) {
        if (object.mesh != unit_sphere) ++uses[object.mesh];
    }
    const auto copies = [&](size_t i) {
        const Mesh& mesh = scene.meshes[i];  // which may have many vertices that it does not use
        return uses[i] > 1 && !mesh.is_cloud()
                   ? (uses[i] - 1) * std::max(mesh.triangles.size(), mesh.positions.size() / 3)
                   : 0;
    };
    std::vector<size_t> cheapest_first(uses.size());
    std::iota(cheapest_first.begin(), cheapest_first.end(), 0);
    std::ranges::sort(cheapest_first, {}, [&](size_t i) { return std::pair(copies(i), i); });

    constexpr uint64_t copy_budget = 200'000;  // triangles, in the whole scene
    std::vector<bool> instanced(uses.size());
    uint64_t spent = 0;
    for (const size_t i : cheapest_first) {
        spent += copies(i);
        instanced[i] = spent > copy_budget || scene.meshes[i].is_cloud();
    }
    return instanced;
}

GeometryData compile_geometry(const Scene& scene, glm::dvec3 origin, const std::vector<Bounds>& mesh_bounds) {
    std::vector<uint32_t> all(scene.objects.size());
    std::iota(all.begin(), all.end(), 0);
    return GeometryCompiler(scene, origin, mesh_bounds, std::move(all)).compile();
}

std::vector<TriangleMesh> shared_meshes(const GeometryData& geometry) {
    std::vector<TriangleMesh> all;
    for (const StoredMesh& mesh : geometry.meshes) {
        if (mesh.shared == none) continue;
        all.resize(std::max<size_t>(all.size(), mesh.shared + 1));
        if (mesh.is_cloud) {
            all[mesh.shared] = {
                .positions = std::span(geometry.positions).subspan(mesh.first_position, mesh.vertex_count),
                .first_position = mesh.first_position,
                .is_cloud = true};
        }
        if (mesh.triangle_count == 0) continue;
        all[mesh.shared] = {std::span(geometry.positions).subspan(mesh.first_position, mesh.vertex_count),
                            std::span(geometry.triangles).subspan(mesh.first_triangle, mesh.triangle_count),
                            mesh.first_position, mesh.first_triangle};
    }
    return all;
}

GeometryData compile_emitters(const Scene& scene, glm::dvec3 origin, const std::vector<Bounds>& mesh_bounds) {
    std::vector<uint32_t> emitters;
    for (uint32_t i = 0; i < scene.objects.size(); ++i) {
        if (scene.objects[i].visible && emits(scene.materials[scene.objects[i].material])) emitters.push_back(i);
    }
    return GeometryCompiler(scene, origin, mesh_bounds, std::move(emitters)).compile();
}

}  // namespace tintype
