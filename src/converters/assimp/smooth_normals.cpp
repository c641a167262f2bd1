#include "converters/assimp/smooth_normals.h"

#include <cmath>

namespace tintype::converters {

void SmoothNormals::add(const aiMesh& mesh, std::span<const aiVector3D> positions) {
    for (const aiFace& face : std::span(mesh.mFaces, mesh.mNumFaces)) {
        const auto corner = [&](unsigned i) { return positions[face.mIndices[i % face.mNumIndices]]; };
        aiVector3D normal;
        for (unsigned i = 2; i < face.mNumIndices; ++i) normal += (corner(i - 1) - corner(0)) ^ (corner(i) - corner(0));
        normal.NormalizeSafe();
        for (unsigned i = 1; i <= face.mNumIndices; ++i) {
            const aiVector3D back = corner(i - 1) - corner(i), on = corner(i + 1) - corner(i);
            sums_[corner(i)] += normal * std::atan2((back ^ on).Length(), back * on);
        }
    }
}

std::vector<aiVector3D> SmoothNormals::at(std::span<const aiVector3D> positions) {
    std::vector<aiVector3D> normals;
    for (const aiVector3D& position : positions) normals.push_back(sums_[position]);
    return normals;
}

}  // namespace tintype::converters
