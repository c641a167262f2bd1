#pragma once

#include <array>
#include <cstddef>
#include <functional>
#include <span>
#include <vector>

#include "kernel/caustics/emission.h"
#include "kernel/lobes/albedo_table.h"
#include "render/compile/albedo_tables.h"
#include "scene/geometry/measure.h"
#include "scene/geometry/solids.h"

namespace tintype {

struct Range {
    uint32_t first = 0, count = 0;
};

/// Where a mesh's attributes lie among all the scene's.
struct StoredMesh {
    uint32_t triangle_count = 0, vertex_count = 0;
    uint32_t first_triangle = 0, first_vertex = 0, first_color = none;
    std::array<uint32_t, max_uv_sets - 1> first_extra_uv{none, none, none};
    bool has_uvs = false, has_tangents = false;
    bool instanced = false, is_cloud = false;
    uint32_t first_position = 0, shared = none;  // if it is instanced; the second counts such meshes
    Bounds bounds;
};

struct GeometryData {
    std::vector<StoredMesh> meshes;  // the Scene's, then the one that stands for squashed spheres
    std::vector<kernel::ObjectRecord> objects;
    std::vector<glm::uvec3> triangles;
    std::vector<kernel::Aligned4> positions;
    std::vector<kernel::Vertex> vertices;
    std::vector<glm::vec4> colors;
    std::vector<uint32_t> bead_colors;
    std::vector<glm::vec2> extra_uvs;
    uint32_t object_flags = 0;  // of all the visible objects together
};

struct MaterialData {
    std::vector<kernel::MaterialRecord> materials;
    std::vector<uint32_t> features;  // the SurfaceFeatures that each needs
    std::vector<kernel::LobeRecord> lobes;
    std::vector<kernel::AlbedoTable> albedo_tables;
    AlbedoTables albedos;  // the same, as the next compilation can draw on them
    std::vector<kernel::TextureStep> texture_steps;
    std::vector<kernel::TextureSlot> texture_slots;
    std::vector<SceneImage> images;  // only those in use
    std::vector<ImageId> image_ids;  // of each of those
    std::vector<kernel::MediumRecord> media;
};

struct GlassData {
    std::vector<kernel::SolidRecord> solids;  // this and the next two are as in the SceneView
    uint32_t first_solid = 0;
    kernel::Sphere flat_glass{};
    std::vector<kernel::PhotonTarget> casters;  // one for each object that casts caustics
    bool has_polished = false;                  // see MaterialTraits
};

/// Luminances, at strength 1.
struct EnvironmentLevels {
    double sampled_power = 0;  // the integral over directions of what sampling aims at
    double mean = 0, peak = 0;
};

struct EnvironmentData {
    glm::ivec2 size{0};
    std::vector<kernel::Aligned4> texels;
    std::vector<float> rows, columns;
    EnvironmentLevels levels;
};

/// A source of photons, with what the host needs to decide how many it gets.
struct CausticLight {
    kernel::PhotonSource source;
    double power;    // for a distant light, the irradiance
    float radiance;  // a luminance that it does not exceed
    bool is_distant;
    bool is_sharp;          // it has no size, or so little that scattered rays hardly ever find it
    kernel::Sphere bounds;  // this and the next are not for a distant light
    glm::vec3 in_front;     // a point that is in the same media
};

struct LightData {
    std::vector<kernel::LightRecord> lights;
    std::vector<kernel::LightNode> tree;
    std::vector<kernel::SharedTriangle> shared_triangles;
    std::vector<kernel::LightNode> shared_trees;
    std::vector<glm::mat3> spot_warps;
    std::vector<float> distant_chances;  // empty if no light is worth sampling
    uint32_t distant_count = 0;
    float tree_chance = 0;
    EnvironmentData environment;
    glm::mat3 environment_to_world{1};
    float environment_strength = 1;
    std::vector<CausticLight> sources;
    std::vector<float> emitter_shares;
};

/// The arrays of a SceneView, on the host.
struct SceneData {
    glm::dvec3 origin{0};  // the point of the Scene that kernels call (0, 0, 0)
    double radius = 0;     // of its extent
    MaterialData materials;
    GeometryData geometry;
    GlassData glass;
    ShapeSurvey shapes;  // that `glass` was found by
    LightData lights;
    uint32_t surface_kernels = 0;  // as in the SceneView
};

/// Throws Error for a scene beyond the renderer's limits.
SceneData compile_scene(const Scene& scene);

/// Encloses every object, the hidden ones too, so that hiding one changes nothing else.
Bounds extent_of(const Scene& scene, const std::vector<Bounds>& mesh_bounds);

/// Whether a scene that has been edited to `extent` may keep the origin that it had.
bool origin_serves(glm::dvec3 origin, const Bounds& extent);

/// Gives each object its `surface_kernel` and `shading_class`, and returns a bit for each kernel in use.
uint32_t classify_objects(std::span<kernel::ObjectRecord> objects, const MaterialData& materials,
                          bool has_instanced_lights);

/// Copies bytes to where kernels can read them, aligned to 16, and returns the copy's address.
using Upload = std::function<const void*(std::span<const std::byte>)>;

// Each fills in its part of `view`. The positions and the objects, which edits change in place, are in none.

void upload_meshes(kernel::SceneView& view, const GeometryData& geometry, const Upload& upload);
void upload_materials(kernel::SceneView& view, const MaterialData& materials,
                      std::span<const kernel::TextureStep> steps, const Upload& upload);
void upload_glass(kernel::SceneView& view, const GlassData& glass, const Upload& upload);  // after the materials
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
