#pragma once

#include <map>
#include <tuple>

#include "import/gltf/primitive.h"

namespace tintype::gltf {

/// Equal for undeformed primitives that give the same Mesh. glTF ties a mesh to its material, so a shape in several
/// materials is several meshes that name the same accessors.
std::string shape_key(const Json& primitive, const VertexNeeds& needs);

/// A node's mesh, skin and own morph weights. Nodes that agree in them share their Meshes.
using PoseKey = std::tuple<uint64_t, uint64_t, std::optional<std::vector<double>>>;

PoseKey pose_key(const Json& node);

/// The node's, else its mesh's.
std::vector<double> morph_weights(const Document& document, const Json& node);

/// Adds an object for each primitive of each instance of a node's mesh. Objects of the same shape share one Mesh.
class ObjectBuilder {
public:
    ObjectBuilder(Document& document, std::span<const Node> nodes, MaterialLibrary& materials,
                  std::optional<double> point_size, Scene& scene, Warnings& warnings)
        : document_(document),
          nodes_(nodes),
          materials_(materials),
          point_size_(point_size),
          scene_(scene),
          warnings_(warnings) {}

    void add_node(const Json& node, const glm::dmat4& to_world);

    /// Generates the tangents that the materials need and the file lacks.
    void finish();

private:
    /// A primitive that is ready to be placed.
    struct Part {
        MeshId mesh = none;
        const Appearance* appearance = nullptr;
        std::optional<glm::dvec3> skeleton_origin;  // if set, the node's transform does not apply
    };

    const std::vector<Part>& parts_of(const Json& node);
    MeshId mesh_of(const Json& primitive, const VertexNeeds& needs, const Deformation& deformation,
                   StrokeWidths widths);
    MeshId add_mesh(Mesh mesh, const VertexNeeds& needs);
    void place(const Json& node, const std::string& name, const Part& part, glm::dmat4 to_world);

    Document& document_;
    std::span<const Node> nodes_;
    MaterialLibrary& materials_;
    std::optional<double> point_size_;
    Scene& scene_;
    Warnings& warnings_;
    std::map<PoseKey, std::vector<Part>> parts_;
    std::map<uint64_t, Skeleton> skeletons_;
    std::map<std::string, MeshId> rigid_meshes_;
    std::vector<std::pair<MeshId, UvMapping>> lacking_tangents_;
};

}  // namespace tintype::gltf
