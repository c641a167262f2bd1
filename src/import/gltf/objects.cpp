#include "import/gltf/objects.h"

#include <fmt/core.h>
#include <tbb/parallel_for.h>

#include <glm/ext/matrix_transform.hpp>

#include "import/gltf/limits.h"
#include "import/names.h"
#include "scene/geometry/tangents.h"

namespace tintype::gltf {
namespace {

Mesh flattened(Mesh mesh, const glm::dmat3& transform) {
    for (glm::vec3& position : mesh.positions) position = transform * glm::dvec3(position);
    for (float& radius : mesh.radii)
        radius *= std::max({length(transform[0]), length(transform[1]), length(transform[2])});
    mesh.normals.clear();
    mesh.tangents.clear();
    return mesh;
}

}  // namespace

std::string shape_key(const Json& primitive, const VertexNeeds& needs) {
    std::string key = fmt::format("{} {} {}", primitive["mode"].integer(none), primitive["indices"].integer(none),
                                  primitive.extension("KHR_draco_mesh_compression")["bufferView"].integer(none));
    const Json attributes = primitive["attributes"];
    for (const std::string& name : attributes.keys())
        key += fmt::format(" {}={}", name, attributes[name].integer(none));
    for (const uint32_t texcoord : needs.texcoords) key += fmt::format(" uv{}", texcoord);
    if (const std::optional<UvMapping>& mapping = needs.tangent_mapping) {
        const glm::mat3x2& m = mapping->transform;
        key += fmt::format(" tangents {} {} {} {} {}", mapping->set, m[0].x, m[0].y, m[1].x, m[1].y);
    }
    return key;
}

PoseKey pose_key(const Json& node) {
    const Json weights = node["weights"];
    return {node["mesh"].integer(), node["skin"].integer(none),
            weights ? std::optional(weights.numbers()) : std::nullopt};
}

std::vector<double> morph_weights(const Document& document, const Json& node) {
    return (node["weights"] ? node : document["meshes"].follow(node["mesh"]))["weights"].numbers();
}

void ObjectBuilder::add_node(const Json& node, const glm::dmat4& to_world) {
    const std::vector<Part>& parts = parts_of(node);
    const std::vector<glm::dmat4> instances = instances_of(document_, node);
    const std::string name = cut_name(
        node["name"].text(document_["meshes"].follow(node["mesh"])["name"].text("")),
        [&] { return node.problem("").where; }, warnings_);
    for (const glm::dmat4& instance : instances) {
        for (const Part& part : parts) {
            const glm::dmat4 base =
                part.skeleton_origin ? glm::translate(glm::dmat4(1), *part.skeleton_origin) : to_world;
            place(node, name, part, base * instance);
        }
    }
}

void ObjectBuilder::place(const Json& node, const std::string& name, const Part& part, glm::dmat4 to_world) {
    if (!(glm::length(to_world[3]) <= max_magnitude)) {
        node.fail(fmt::format("an instance lies beyond {}", max_magnitude), "correct its position");
    }
    MeshId mesh = part.mesh;
    const int dimensions = dimensions_kept(to_world);
    if (dimensions == 1) {
        warnings_.add(node.problem("a mesh that is scaled to nothing is left out"));
        return;
    }
    if (dimensions == 2) {  // still a surface, but an object's transform must have an inverse
        mesh = add_mesh(flattened(scene_.meshes[mesh], to_world), part.appearance->needs);
        to_world = glm::translate(glm::dmat4(1), glm::dvec3(to_world[3]));
    }
    scene_.objects.push_back({.name = name,
                              .mesh = mesh,
                              .material = part.appearance->material,
                              .to_world = to_world,
                              .media = part.appearance->media});
}

const std::vector<ObjectBuilder::Part>& ObjectBuilder::parts_of(const Json& node) {
    const Json mesh = document_["meshes"].follow(node["mesh"]), skin = node["skin"];
    const auto [entry, is_new] = parts_.try_emplace(pose_key(node));
    if (!is_new) return entry->second;

    Deformation deformation{.morph_weights = morph_weights(document_, node)};
    if (skin) {
        const auto [skeleton, is_new_skin] = skeletons_.try_emplace(skin.integer());
        if (is_new_skin) skeleton->second = pose_skeleton(document_, document_["skins"].follow(skin), nodes_);
        deformation.skeleton = &skeleton->second;
    }
    const StrokeWidths widths{point_size_, point_size_ || skin ? point_size_ : line_width_of(document_, mesh)};
    for (const Json& primitive : mesh["primitives"].items()) {
        const Appearance& appearance = materials_.appearance_of(primitive);
        Part part{mesh_of(primitive, appearance.needs, deformation, widths), &appearance};
        if (is_skinned(primitive, deformation)) part.skeleton_origin = deformation.skeleton->origin;
        if (part.mesh != none) entry->second.push_back(part);
    }
    return entry->second;
}

MeshId ObjectBuilder::mesh_of(const Json& primitive, const VertexNeeds& needs, const Deformation& deformation,
                              StrokeWidths widths) {
    const auto read = [&] {
        return add_mesh(read_primitive(document_, primitive, needs, deformation, widths, warnings_), needs);
    };
    if (deformation.skeleton != nullptr || !deformation.morph_weights.empty()) return read();
    const auto [entry, is_new] = rigid_meshes_.try_emplace(shape_key(primitive, needs));
    if (is_new) entry->second = read();
    return entry->second;
}

MeshId ObjectBuilder::add_mesh(Mesh mesh, const VertexNeeds& needs) {
    if (mesh.is_empty()) return none;
    if (needs.tangent_mapping && mesh.tangents.empty()) {
        lacking_tangents_.emplace_back(scene_.meshes.size(), *needs.tangent_mapping);
    }
    return add(scene_.meshes, std::move(mesh));
}

void ObjectBuilder::finish() {
    const glm::mat2 flip_v(1, 0, 0, -1);  // glTF's bitangent points up the image, where v decreases
    tbb::parallel_for(size_t{0}, lacking_tangents_.size(), [&](size_t i) {
        const auto& [mesh, mapping] = lacking_tangents_[i];
        generate_tangents(scene_.meshes[mesh], mapping.set, flip_v * glm::mat2(mapping.transform));
    });
    lacking_tangents_.clear();
}

}  // namespace tintype::gltf
