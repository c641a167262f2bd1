#include "import/gltf/skin.h"

#include <fmt/core.h>

#include <glm/geometric.hpp>
#include <glm/gtc/type_ptr.hpp>
#include <numeric>

#include "scene/geometry/mesh_ops.h"

namespace tintype::gltf {
namespace {

glm::dmat4 blend_joints(const Skeleton& skeleton, std::span<const Influences> influences, size_t vertex,
                        const Json& primitive) {
    glm::dmat4 sum(0);
    double total = 0;
    for (const Influences& set : influences) {
        for (int i = 0; i < 4; ++i) {
            const double joint = set.joints[vertex][i], weight = set.weights[vertex][i];
            if (weight <= 0) continue;
            if (joint < 0 || joint >= static_cast<double>(skeleton.joints.size())) {
                primitive.fail(fmt::format("joint {} is out of range: the skin has {}", joint, skeleton.joints.size()));
            }
            sum += skeleton.joints[static_cast<size_t>(joint)] * weight;
            total += weight;
        }
    }
    return total > 0 ? sum / total : skeleton.joints.front();
}

}  // namespace

Skeleton pose_skeleton(Document& document, const Json& skin, std::span<const Node> nodes) {
    Skeleton skeleton;
    for (const Json& joint : skin["joints"].items()) {
        skeleton.joints.push_back(nodes[document["nodes"].index(joint)].to_world);
    }
    if (skeleton.joints.empty()) skin.fail("the skin has no joints");
    skeleton.origin = skeleton.joints.front()[3];
    for (glm::dmat4& joint : skeleton.joints) joint[3] -= glm::dvec4(skeleton.origin, 0);

    if (const Json reference = skin["inverseBindMatrices"]) {
        if (const size_t count = count_elements(document, reference, {"MAT4"}); count < skeleton.joints.size()) {
            reference.fail(fmt::format("there are {} matrices for {} joints", count, skeleton.joints.size()));
        }
        std::vector<uint32_t> rows(skeleton.joints.size());
        std::iota(rows.begin(), rows.end(), 0);
        const Table matrices = read_finite_table(document, reference, {"MAT4"}, rows);
        for (size_t i = 0; i < skeleton.joints.size(); ++i) {
            skeleton.joints[i] *= glm::dmat4(glm::make_mat4(&matrices.values[16 * i]));
        }
    }
    return skeleton;
}

void apply_skin(Mesh& mesh, const Skeleton& skeleton, std::span<const Influences> influences, const Json& primitive) {
    std::vector<bool> mirrored(mesh.positions.size());
    for (size_t i = 0; i < mesh.positions.size(); ++i) {
        const glm::dmat4 blend = blend_joints(skeleton, influences, i, primitive);
        const glm::dmat3 linear(blend);
        mirrored[i] = glm::determinant(linear) < 0;
        const double sign = mirrored[i] ? -1 : 1;

        mesh.positions[i] = blend * glm::dvec4(mesh.positions[i], 1);
        if (!mesh.normals.empty()) {
            // The inverse transpose up to a factor, and defined even where the blend has no inverse.
            const glm::dmat3 cofactors(glm::cross(linear[1], linear[2]), glm::cross(linear[2], linear[0]),
                                       glm::cross(linear[0], linear[1]));
            mesh.normals[i] = unit_or_zero(cofactors * glm::dvec3(mesh.normals[i])) * sign;
        }
        if (!mesh.tangents.empty()) {
            mesh.tangents[i] = {unit_or_zero(linear * glm::dvec3(mesh.tangents[i])), mesh.tangents[i].w * sign};
        }
    }
    for (glm::uvec3& triangle : mesh.triangles) {
        if (mirrored[triangle.x]) std::swap(triangle.y, triangle.z);
    }
}

}  // namespace tintype::gltf
