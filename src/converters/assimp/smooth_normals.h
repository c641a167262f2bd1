#pragma once

#include <assimp/mesh.h>

#include <map>
#include <span>
#include <vector>

namespace tintype::converters {

/// The mean normal of the faces at each position, weighted by their angles there.
class SmoothNormals {
public:
    /// `positions` are in place of the mesh's own.
    void add(const aiMesh& mesh, std::span<const aiVector3D> positions);

    std::vector<aiVector3D> at(std::span<const aiVector3D> positions);

private:
    std::map<aiVector3D, aiVector3D> sums_;
};

}  // namespace tintype::converters
