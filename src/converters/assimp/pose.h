#pragma once

#include <assimp/scene.h>

#include <map>
#include <string>
#include <vector>

#include "converters/handover.h"

namespace tintype::converters {

struct Vertices {
    std::vector<aiVector3D> positions, normals;
};

/// Where a scene's nodes and vertices are at one time of its animation, or else as the file was saved.
class Pose {
public:
    /// Lists the clips in `handover`. Throws if `request` names one that is not there.
    Pose(const aiScene& scene, const Request& request, Handover& handover);

    const aiMatrix4x4& to_world(const aiNode& node) const { return to_world_.at(&node); }

    /// In the node's space, after morphing and skinning.
    Vertices deform(const aiMesh& mesh, const aiNode& node) const;

private:
    void place(const aiNode& node, const aiMatrix4x4& parent);
    void morph(const aiMesh& mesh, const aiNode& node, Vertices& vertices) const;
    void skin(const aiMesh& mesh, const aiNode& node, Vertices& vertices) const;

    double ticks_ = 0;
    std::map<std::string, const aiNodeAnim*> channels_;
    std::vector<const aiMeshMorphAnim*> morph_channels_;
    std::map<std::string, const aiNode*> nodes_;
    std::map<const aiNode*, aiMatrix4x4> to_world_;
};

}  // namespace tintype::converters
