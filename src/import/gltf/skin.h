#pragma once

#include <glm/mat4x4.hpp>
#include <span>

#include "import/gltf/accessor.h"
#include "import/gltf/nodes.h"

namespace tintype::gltf {

/// A skin in the pose that the nodes are in.
struct Skeleton {
    glm::dvec3 origin{0};            // near the posed mesh, which is stored relative to it to keep its precision
    std::vector<glm::dmat4> joints;  // from the mesh's space to the world's, less `origin`
};

Skeleton pose_skeleton(Document& document, const Json& skin, std::span<const Node> nodes);

/// A JOINTS_n attribute and its WEIGHTS_n.
struct Influences {
    std::vector<glm::vec4> joints, weights;
};

/// Linear blend skinning. An error is reported at `primitive`.
void apply_skin(Mesh& mesh, const Skeleton& skeleton, std::span<const Influences> influences, const Json& primitive);

}  // namespace tintype::gltf
