#pragma once

#include <glm/mat4x4.hpp>
#include <vector>

#include "import/gltf/document.h"

namespace tintype::gltf {

struct Node {
    glm::dmat4 to_world{1};  // affine and finite, but perhaps singular
    bool in_scene = false;
    bool visible = true;
};

/// One for each of the file's nodes. The scene is the file's default, else its first, else every node.
std::vector<Node> resolve_nodes(const Document& document, Warnings& warnings);

/// How many dimensions are left of a shape after `transform`, as far as floats can tell: 3, 2, or 1 for any fewer.
int dimensions_kept(const glm::dmat3& transform);

/// The size of what instances_of would return.
size_t count_instances(Document& document, const Json& node);

/// Where a node draws its mesh, in its own space: once, unless it has EXT_mesh_gpu_instancing.
std::vector<glm::dmat4> instances_of(Document& document, const Json& node);

}  // namespace tintype::gltf
