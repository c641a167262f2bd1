#pragma once

#include <gmock/gmock.h>

#include <glm/geometric.hpp>

#include "import/import.h"
#include "support/gltf_writer.h"

namespace tintype::test {

MATCHER_P3(is_at, x, y, z, "") {
    *result_listener << "which is (" << arg.x << ", " << arg.y << ", " << arg.z << ")";
    return glm::distance(glm::dvec3(arg), glm::dvec3(x, y, z)) < 1e-5;
}

/// Starts each test with one accessor, the corners of a triangle that faces +z.
class GltfTest : public testing::Test {
protected:
    GltfTest() { file.add_accessor("VEC3", {0, 0, 0, 1, 0, 0, 0, 1, 0}); }

    /// Adds a mesh of one primitive, and a node that shows the first mesh.
    void show(const std::string& primitive = "'attributes':{'POSITION':0}", const std::string& node = "'name':'a'") {
        file.add("meshes", "'primitives':[{" + primitive + "}]");
        file.add("nodes", "'mesh':0," + node);
    }

    Scene load(const ImportOptions& options = {}) { return load("model.glb", file.glb(), options); }
    Scene load(const std::string& name, std::string_view bytes, const ImportOptions& options = {}) {
        warnings = {};
        return import_scene(scratch.write(name, bytes), options, warnings);
    }
    std::string error() {
        return error_from([&] { load(); });
    }

    Scratch scratch;
    GltfWriter file;
    Warnings warnings;
};

inline glm::dvec3 world_position(const Scene& scene, size_t object, size_t vertex) {
    const Object& placed = scene.objects.at(object);
    return placed.to_world * glm::dvec4(scene.meshes.at(placed.mesh).positions.at(vertex), 1);
}

}  // namespace tintype::test
