#include "import/gltf/size_check.h"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <set>

#include "import/expansion.h"
#include "import/gltf/limits.h"
#include "import/gltf/objects.h"

namespace tintype::gltf {
namespace {

struct MeshSize {
    double triangles = 0;
    double unshared = 0;  // of those, in primitives that no earlier mesh has
};

/// Follows what ObjectBuilder shares and what it copies.
class TriangleCounter {
public:
    TriangleCounter(Document& document, MaterialLibrary& materials) : document_(document), materials_(materials) {}

    void add_node(const Json& node, const glm::dmat4& to_world) {
        const MeshSize size = size_of(node["mesh"]);
        double triangles = 0;
        if (poses_.insert(pose_key(node)).second) {
            const std::vector<double> weights = morph_weights(document_, node);
            const auto morphs = static_cast<double>(std::ranges::count_if(weights, [](double w) { return w != 0; }));
            triangles = node["skin"] || !weights.empty() ? size.triangles * (1 + morphs) : size.unshared;
        }
        for (const glm::dmat4& instance : instances_of(document_, node)) {
            if (dimensions_kept(to_world * instance) == 2) triangles += size.triangles;
        }
        budget_.spend(triangles, node.where(), "use fewer skinned, morphed or flattened copies, or smaller meshes");
    }

    void finish() const { budget_.check_memory(); }

private:
    MeshSize size_of(const Json& reference) {
        const auto [entry, is_new] = meshes_.try_emplace(reference.integer());
        if (!is_new) return entry->second;
        for (const Json& primitive : document_["meshes"].follow(reference)["primitives"].items()) {
            const auto triangles = static_cast<double>(count_triangles(document_, primitive));
            entry->second.triangles += triangles;
            const VertexNeeds& needs = materials_.appearance_of(primitive).needs;
            if (shapes_.insert(shape_key(primitive, needs)).second) entry->second.unshared += triangles;
        }
        return entry->second;
    }

    Document& document_;
    MaterialLibrary& materials_;
    TriangleBudget budget_;
    std::map<uint64_t, MeshSize> meshes_;
    std::set<PoseKey> poses_;
    std::set<std::string> shapes_;
};

}  // namespace

void check_size(Document& document, std::span<const Node> nodes, MaterialLibrary& materials) {
    const auto for_each_shown = [&](const auto& visit) {
        for (size_t i = 0; i < nodes.size(); ++i) {
            const Json node = document["nodes"].at(i);
            if (nodes[i].in_scene && nodes[i].visible && node["mesh"]) visit(node, nodes[i].to_world);
        }
    };

    uint64_t objects = 0;
    for_each_shown([&](const Json& node, const glm::dmat4& /*to_world*/) {
        const size_t primitives = document["meshes"].follow(node["mesh"])["primitives"].size();
        objects += std::max<size_t>(primitives, 1) * count_instances(document, node);
        if (objects <= max_objects) return;
        node.fail(fmt::format("the scene has more than {} objects", max_objects), "merge meshes or remove instances");
    });

    TriangleCounter triangles(document, materials);
    for_each_shown([&](const Json& node, const glm::dmat4& to_world) { triangles.add_node(node, to_world); });
    triangles.finish();
}

}  // namespace tintype::gltf
