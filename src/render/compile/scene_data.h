#pragma once

#include <cstddef>
#include <functional>
#include <span>
#include <vector>

#include "kernel/records.h"
#include "kernel/scattering/albedo_table.h"
#include "scene/scene.h"

namespace tintype {

struct Range {
    uint32_t first = 0, count = 0;
};

/// Primitives before any tracer has arranged them. An instance's `index` is into `instanced_meshes`.
struct PrimitiveSet {
    std::vector<kernel::Primitive> primitives;
    Range triangles, spheres, instances;  // the top level, in this order from the start
    std::vector<Range> instanced_meshes;

    Range top_level() const { return {0, instances.first + instances.count}; }
};

struct GeometryData {
    PrimitiveSet set;
    std::vector<kernel::WideNode> nodes;  // empty until the wide BVH is built, which also rearranges the primitives
    std::vector<kernel::ObjectRecord> objects;
    std::vector<Range> object_primitives;  // in `set`, as first compiled
    std::vector<glm::uvec3> triangles;
    std::vector<kernel::Vertex> vertices;
    std::vector<glm::vec4> colors;
    std::vector<glm::vec2> extra_uvs;
    uint32_t primitive_flags = 0;
};

struct MaterialData {
    std::vector<kernel::MaterialRecord> materials;
    std::vector<kernel::LobeRecord> lobes;
    std::vector<kernel::AlbedoTable> albedo_tables;
    std::vector<kernel::TextureStep> texture_steps;
    std::vector<kernel::TextureSlot> texture_slots;
    std::vector<const Image*> images;  // the Scene's own, and only those in use
    std::vector<kernel::MediumRecord> media;
};

struct EnvironmentData {
    glm::ivec2 size{0};
    std::vector<kernel::Aligned4> texels;
    std::vector<float> rows, columns;
    glm::mat3 to_world{1};
    double sampled_power = 0;  // the integral over directions of the luminance that sampling aims at
};

struct LightData {
    std::vector<kernel::LightRecord> lights;
    std::vector<kernel::LightNode> tree;
    std::vector<float> distant_chances;  // empty if no light is worth sampling
    uint32_t sun_count = 0, distant_count = 0, environment_light = none;
    float tree_chance = 0;
    EnvironmentData environment;
};

/// The arrays of a SceneView, on the host. It refers to the Scene's images, so it must not outlive the Scene.
struct SceneData {
    glm::dvec3 origin{0};  // the point of the Scene that kernels call (0, 0, 0)
    MaterialData materials;
    GeometryData geometry;
    LightData lights;
};

/// Throws Error for a scene beyond the renderer's limits.
SceneData compile_scene(const Scene& scene);

/// Copies bytes to where kernels can read them, aligned to 16, and returns the copy's address.
using Upload = std::function<const void*(std::span<const std::byte>)>;

kernel::SceneView upload_scene(const SceneData& data, const Upload& upload);

/// A view for the host that copies nothing large, and is valid while `data` stays as it is.
class BorrowedView {
public:
    explicit BorrowedView(const SceneData& data);
    BorrowedView(const BorrowedView&) = delete;
    BorrowedView& operator=(const BorrowedView&) = delete;

    const kernel::SceneView& operator*() const { return view_; }

private:
    std::vector<kernel::TextureStep> steps_;
    kernel::SceneView view_;
};

}  // namespace tintype
