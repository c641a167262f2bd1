#include "import/gltf/nodes.h"

#include <fmt/core.h>

#include <cmath>
#include <glm/gtc/quaternion.hpp>
#include <glm/gtc/type_ptr.hpp>

#include "import/gltf/accessor.h"
#include "import/gltf/limits.h"

namespace tintype::gltf {
namespace {

constexpr glm::dvec4 no_rotation(0, 0, 0, 1);

glm::dmat4 compose(glm::dvec3 translation, glm::dvec4 xyzw, glm::dvec3 scale) {
    const glm::dmat3 turn = glm::mat3_cast(glm::normalize(glm::dquat(xyzw.w, xyzw.x, xyzw.y, xyzw.z)));
    return glm::dmat4x3(turn[0] * scale.x, turn[1] * scale.y, turn[2] * scale.z, translation);
}

glm::dmat4 local_transform(const Json& node) {
    if (const Json matrix = node["matrix"]) {
        const glm::dmat4 transform = glm::make_mat4(matrix.numbers(16).data());
        if (!(glm::distance(glm::transpose(transform)[3], glm::dvec4(0, 0, 0, 1)) < 1e-4)) {
            matrix.fail("the last row of the matrix is not 0 0 0 1", "write it column by column");
        }
        return glm::dmat4x3(transform);
    }
    return compose(node["translation"].vector(glm::dvec3(0)), node["rotation"].vector(no_rotation),
                   node["scale"].vector(glm::dvec3(1)));
}

void check_magnitude(const glm::dmat4& transform, const Json& node) {
    for (int column = 0; column < 4; ++column) {
        if (!(glm::length(transform[column]) <= max_magnitude)) {
            node.fail(fmt::format("the transform reaches beyond {}", max_magnitude), "correct its scale or position");
        }
    }
}

/// `none` for a root.
std::vector<uint32_t> find_parents(const Json& nodes) {
    std::vector<uint32_t> parents(nodes.size(), none);
    for (uint32_t parent = 0; parent < parents.size(); ++parent) {
        for (const Json& reference : nodes.at(parent)["children"].items()) {
            const size_t child = nodes.index(reference);
            if (parents[child] != none) {
                reference.fail(fmt::format("node {} is already a child of node {}", child, parents[child]));
            }
            parents[child] = parent;
        }
    }
    return parents;
}

/// Without recursion, since a hierarchy can be as deep as the file is long.
std::vector<uint32_t> parents_first(const Json& nodes, const std::vector<uint32_t>& parents) {
    enum class State { waiting, climbing, ordered };
    std::vector<State> states(parents.size(), State::waiting);
    std::vector<uint32_t> order, chain;
    for (uint32_t start = 0; start < parents.size(); ++start) {
        for (uint32_t node = start; node != none && states[node] != State::ordered; node = parents[node]) {
            if (states[node] == State::climbing) nodes.at(node).fail("the node is its own ancestor");
            states[node] = State::climbing;
            chain.push_back(node);
        }
        for (; !chain.empty(); chain.pop_back()) {
            states[chain.back()] = State::ordered;
            order.push_back(chain.back());
        }
    }
    return order;
}

void mark_scene_roots(const Document& document, std::vector<Node>& nodes, Warnings& warnings) {
    const Json scenes = document["scenes"];
    if (scenes.size() == 0) {
        for (Node& node : nodes) node.in_scene = true;
        return;
    }
    const Json scene = document["scene"] ? scenes.follow(document["scene"]) : scenes.at(0);
    if (scenes.size() > 1) {
        warnings.add(scene.problem(fmt::format("only this one of the file's {} scenes is shown", scenes.size())));
    }
    for (const Json& root : scene["nodes"].items()) nodes[document["nodes"].index(root)].in_scene = true;
}

}  // namespace

std::vector<Node> resolve_nodes(const Document& document, Warnings& warnings) {
    const Json sources = document["nodes"];
    const std::vector<uint32_t> parents = find_parents(sources);
    std::vector<Node> nodes(sources.size());
    mark_scene_roots(document, nodes, warnings);

    for (const uint32_t index : parents_first(sources, parents)) {
        const Json source = sources.at(index);
        const Node parent = parents[index] != none ? nodes[parents[index]] : Node{};
        Node& node = nodes[index];
        node.to_world = parent.to_world * local_transform(source);
        node.in_scene = node.in_scene || parent.in_scene;
        node.visible = parent.visible && source.extension("KHR_node_visibility")["visible"].boolean(true);
        check_magnitude(node.to_world, source);
    }
    return nodes;
}

int dimensions_kept(const glm::dmat3& transform) {
    constexpr double thinnest = 1e-7, smallest = 1 / max_magnitude;
    double length = 0, area = 0;
    for (int i = 0; i < 3; ++i) {
        length = std::max(length, glm::length(transform[i]));
        area = std::max(area, glm::length(glm::cross(transform[i], transform[(i + 1) % 3])));
    }
    if (length < smallest || area <= thinnest * length * length) return 1;
    return std::abs(glm::determinant(transform)) > thinnest * area * length ? 3 : 2;
}

size_t count_instances(Document& document, const Json& node) {
    const Json attributes = node.extension("EXT_mesh_gpu_instancing")["attributes"];
    std::optional<size_t> count;
    for (const std::string_view name : {"TRANSLATION", "ROTATION", "SCALE"}) {
        if (!attributes[name]) continue;
        const size_t found = count_items(document, attributes[name], {name == "ROTATION" ? "VEC4" : "VEC3"});
        if (count && *count != found) attributes.fail("the attributes differ in their counts");
        count = found;
    }
    return count.value_or(1);
}

std::vector<glm::dmat4> instances_of(Document& document, const Json& node) {
    const size_t count = count_instances(document, node);
    const Json attributes = node.extension("EXT_mesh_gpu_instancing")["attributes"];
    const auto read = [&](std::string_view name, std::string_view type) {
        return attributes[name] ? read_finite_table(document, attributes[name], {type}) : Table{};
    };
    const std::vector<glm::vec3> translations = read("TRANSLATION", "VEC3").vectors<3>();
    const std::vector<glm::vec4> rotations = read("ROTATION", "VEC4").vectors<4>();
    const std::vector<glm::vec3> scales = read("SCALE", "VEC3").vectors<3>();

    std::vector<glm::dmat4> instances(count);
    for (size_t i = 0; i < instances.size(); ++i) {
        instances[i] = compose(translations.empty() ? glm::vec3(0) : translations[i],
                               rotations.empty() ? no_rotation : glm::dvec4(rotations[i]),
                               scales.empty() ? glm::vec3(1) : scales[i]);
        check_magnitude(instances[i], attributes);
    }
    return instances;
}

}  // namespace tintype::gltf
