#pragma once

#include <gmock/gmock.h>

#include <glm/geometric.hpp>

#include "import/import.h"
#include "scene/geometry/measure.h"
#include "support/gltf_writer.h"
#include "support/near.h"
#include "support/zips.h"

namespace tintype::test {

class ModelFile : public testing::Test {
protected:
    Scene load(const std::string& name, std::string_view bytes, const ImportOptions& options = {}) {
        warnings = {};
        return load_scene(scratch.write(name, bytes), options, warnings);
    }

    std::string error_of(const std::string& name, std::string_view bytes) {
        return error_from([&] { load(name, bytes); });
    }

    Scratch scratch;
    Warnings warnings;
};

/// The bottom lobe's, which is the diffuse one.
inline const Input& color_of(const Scene& scene, size_t object) {
    return scene.materials.at(scene.objects.at(object).material).lobes.back().color;
}

/// The nearest texel of an 8-bit image that `input` reads, at a mesh's coordinates.
inline glm::ivec3 texel_at(const Scene& scene, const Input& input, glm::vec2 uv) {
    const auto& texture = std::get<ImageTexture>(scene.textures.at(input.texture));
    const auto& image = std::get<ByteImage>(*scene.images.at(texture.image));
    const glm::ivec2 at = glm::fract(texture.mapping.transform * glm::vec3(uv, 1)) * glm::vec2(image.size);
    return image.at(at.x, at.y);
}

/// Positive if the mesh is closed and faces outwards.
inline double volume_of(const Mesh& mesh) {
    double volume = 0;
    for (const glm::uvec3 t : mesh.triangles)
        volume += glm::dot(mesh.positions[t.x], glm::cross(mesh.positions[t.y], mesh.positions[t.z])) / 6;
    return volume;
}

inline testing::AssertionResult spans(const Bounds& bounds, glm::dvec3 lower, glm::dvec3 upper,
                                      double tolerance = 1e-5) {
    return near(bounds.lower, lower, tolerance) ? near(bounds.upper, upper, tolerance)
                                                : near(bounds.lower, lower, tolerance);
}

}  // namespace tintype::test
