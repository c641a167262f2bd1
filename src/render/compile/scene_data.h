#pragma once

#include <array>
#include <cstddef>
#include <functional>
#include <span>
#include <vector>

#include "kernel/records.h"
#include "kernel/scattering/albedo_table.h"
#include "render/bvh/box.h"
#include "render/compile/albedo_tables.h"
#include "scene/measure.h"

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

/// Where a mesh's attributes lie among all the scene's.
struct StoredMesh {
    uint32_t first_triangle = 0, first_vertex = 0, first_color = none;
    std::array<uint32_t, max_uv_sets - 1> first_extra_uv{none, none, none};
    bool has_uvs = false, has_tangents = false;
    bool instanced = false;
    uint32_t tree = none;  // index into PrimitiveSet::instanced_meshes
    Bounds bounds;
};

/// What it takes to add to a wide BVH.
struct WideLayout {
    Box box;
    int depth = 0, mesh_depth = 0;     // of the top level, and of the deepest instanced mesh
    std::vector<uint32_t> mesh_roots;  // in the order of PrimitiveSet::instanced_meshes
};

struct GeometryData {
    PrimitiveSet set;
    std::vector<kernel::WideNode> nodes;  // empty until the wide BVH is built, which also rearranges the primitives
    WideLayout wide;
    std::vector<StoredMesh> meshes;  // the Scene's, then the one that stands for squashed spheres
    std::vector<kernel::ObjectRecord> objects;
    std::vector<uint32_t> object_flags;    // of its primitives
    std::vector<Range> object_places;      // in `set` as first compiled: on the top level or, if hidden, at the end
    std::vector<Range> object_primitives;  // the same, but for an instance its mesh's triangles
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
    AlbedoTables albedos;  // the same, as the next compilation can draw on them
    std::vector<kernel::TextureStep> texture_steps;
    std::vector<kernel::TextureSlot> texture_slots;
    std::vector<const Image*> images;  // the Scene's own, and only those in use
    std::vector<ImageId> image_ids;    // of each of those
    std::vector<kernel::MediumRecord> media;
};

struct EnvironmentData {
    glm::ivec2 size{0};
    std::vector<kernel::Aligned4> texels;
    std::vector<float> rows, columns;
    double sampled_power = 0;  // the integral over directions of the luminance that sampling aims at, at strength 1
};

struct LightData {
    std::vector<kernel::LightRecord> lights;
    std::vector<kernel::LightNode> tree;
    std::vector<float> distant_chances;  // empty if no light is worth sampling
    uint32_t sun_count = 0, distant_count = 0, environment_light = none;
    float tree_chance = 0;
    EnvironmentData environment;
    glm::mat3 environment_to_world{1};
    float environment_strength = 1;
};

/// The arrays of a SceneView, on the host. It refers to the Scene's images, so it must not outlive the Scene.
struct SceneData {
    glm::dvec3 origin{0};  // the point of the Scene that kernels call (0, 0, 0)
    double radius = 0;     // of its extent
    MaterialData materials;
    GeometryData geometry;
    LightData lights;
};

/// Throws Error for a scene beyond the renderer's limits.
SceneData compile_scene(const Scene& scene);

/// Encloses every object, the hidden ones too, so that hiding one changes nothing else.
Bounds extent_of(const Scene& scene, const std::vector<Bounds>& mesh_bounds);

/// Whether a scene that has been edited to `extent` may keep the origin that it had.
bool origin_serves(glm::dvec3 origin, const Bounds& extent);

/// Gives each object its `shading_class`.
void classify_objects(std::span<kernel::ObjectRecord> objects, const MaterialData& materials);

/// Copies bytes to where kernels can read them, aligned to 16, and returns the copy's address.
using Upload = std::function<const void*(std::span<const std::byte>)>;

// Each fills in its part of `view`. The nodes, primitives and objects, which edits change in place, are in none.

void upload_meshes(kernel::SceneView& view, const GeometryData& geometry, const Upload& upload);
void upload_materials(kernel::SceneView& view, const MaterialData& materials,
                      std::span<const kernel::TextureStep> steps, const Upload& upload);
void upload_environment(kernel::SceneView& view, const EnvironmentData& environment, const Upload& upload);
void upload_lights(kernel::SceneView& view, const LightData& lights, const Upload& upload);

std::span<const std::byte> texel_bytes(const Image& image);

/// The texture steps, given where each of the images in use lies.
std::vector<kernel::TextureStep> steps_reading(const MaterialData& materials, std::span<const void* const> texels);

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
