#pragma once

#include <glm/mat3x2.hpp>

#include "kernel/geometry/intersect.h"
#include "kernel/geometry/vertex.h"
#include "kernel/math.h"

// The scene as kernels read it: flat arrays of floats about the renderer's origin, already validated.
// src/scene describes what the fields that it shares mean.

namespace tintype::kernel {

enum class TexelFormat : uint8_t { byte, word, real };

/// One step of a texture, which is a postfix program for a small stack of colours.
struct alignas(16) TextureStep {
    enum class Kind : uint8_t { constant, image, checker, vertex_color, multiply, mix };
    static constexpr int max_stack = 10;

    Kind kind = Kind::constant;
    bool last = false;
    uint8_t uv_set = 0;
    Channel channel = Channel::rgb;
    TexelFormat format = TexelFormat::byte;
    bool srgb = false, nearest = false;
    bool clamps = false;  // a product is held at or below 1
    Wrap wrap_u = Wrap::repeat, wrap_v = Wrap::repeat;
    uint32_t image = none;         // on the host, until `texels` is known
    const void* texels = nullptr;  // RGBA, top row first
    glm::ivec2 size{0};
    glm::mat3x2 uv_transform{1};
    vec3 scale{1};  // multiplies the step's result

    bool operator==(const TextureStep&) const = default;
};

/// A parameter whose texture is read when it is asked for.
struct alignas(16) TexturedValue {
    vec3 factor{0};
    uint32_t texture = none;  // its first step
};

/// A texture that a material's lobes use. They are all read together, each once, before the lobes are.
struct alignas(16) TextureSlot {
    static constexpr int max_per_material = 24;

    uint32_t texture;
    vec2 shift{0};  // in uv, for the finite differences of a height
};

/// A parameter of a lobe: `factor`, times a channel of one of its material's slots.
struct alignas(16) InputRecord {
    vec3 factor{0};
    int16_t slot = -1;
    Channel channel = Channel::rgb;
};

struct ReliefRecord {
    InputRecord normal_map;  // `factor` scales the decoded vector
    InputRecord height;      // the next two slots are the same, shifted by `height_step` in u and in v
    float height_step = 0;
    bool mirror_away_facing = false, self_shadowing = false;
};

struct LobeRecord {
    struct alignas(16) Header {
        LobeModel model;
        uint32_t table = none;   // of its albedos
        float albedo_below = 0;  // a guess at the later lobes' albedo together; zero only if that is
        float tangent_rotation = 0;
        bool has_roughness_v = false, has_relief = false, is_anisotropic = false, has_film = false;
    };

    Header header;
    InputRecord weight, color;
    InputRecord transmission, f0, eta, k;
    InputRecord roughness, roughness_v, anisotropy, tangent_map;
    InputRecord film_weight, film_thickness;
    ReliefRecord relief;
};

struct MaterialRecord {
    uint32_t first_lobe = 0, lobe_count = 0;
    uint32_t first_slot = 0, slot_count = 0;
    uint32_t first_choice = none, second_choice = none;
    float opacity_cutoff = -1;  // negative if there is none
    Sides sides = Sides::both;
    bool choice_by_side = false, emits_both_sides = false, unlit = false, boundary_only = false, disperses = false;
    bool transparent = false;  // light may pass straight through
    bool free_panes = false;   // and that does not count as a bounce
    bool scatters = false;     // it is not plain black, as most lamps are
    bool spreads = false;      // some lobe may not be specular, so sampling a light is worth while
    bool transmits = false;    // lights behind the surface matter too
    bool gathers = false;      // some lobe, here or among its choices, may not be sharp, so photons land on it
    TexturedValue choice_amount, emission, opacity;
    ReliefRecord relief;
};

inline constexpr uint32_t shading_classes = 32;

/// What a tracer has to know of an object. Without either of the first two, it is triangles in world space.
struct ObjectFlags {
    static constexpr uint32_t sphere = 1;
    static constexpr uint32_t instance = 2;
    static constexpr uint32_t cut_out = 4;       // has an opacity to test
    static constexpr uint32_t culled = 8;        // the camera sees through its back
    static constexpr uint32_t transparent = 16;  // shadow rays may pass straight through
    static constexpr uint32_t unlit = 32;        // rays that look for light pass through
    static constexpr uint32_t plane = 64;        // the floor, which is in no tracer
    static constexpr uint32_t beads = 128;       // an instance whose mesh is a point cloud
    static constexpr uint32_t all = ~0U;
};

/// Of surfaces that coincide, a ray sees the one that comes first here.
enum class Precedence : uint8_t { decal, opaque, glass, pane, boundary };

struct alignas(16) ObjectRecord {
    uint32_t material;
    uint32_t first_triangle, first_vertex, first_position;
    uint32_t flags;
    uint32_t first_light;  // a light for each triangle follows, or one for the instance; `none` if it does not emit
    float facing;          // -1 if the front is where the placed corners run clockwise, or the inside of a sphere
    bool has_uvs, has_tangents, inside_out;
    bool bounds_media, names_outside;
    uint8_t surface_kernel;  // that shades it
    uint8_t shading_class;   // objects of one class take much the same branches when they are shaded
    bool oriented;           // its material has relief or anisotropy, which need a tangent
    Precedence precedence;
    bool is_flat_glass;            // shadow rays to distant lights look for a way through it
    bool is_bulb;                  // it is rough glass around a lamp
    uint8_t light_group;           // of what it emits
    uint16_t inside, outside;      // as MediumStack numbers them
    glm::mat3 to_world, to_local;  // the linear parts
    vec3 translation;
    float radius;  // of a sphere, or about that of a mesh
    uint32_t first_color;
    uint32_t first_extra_uv[3];  // of sets 1 to 3

    TT_INLINE bool is(uint32_t flag) const { return (flags & flag) != 0; }
    TT_INLINE bool has_triangles() const { return !is(ObjectFlags::sphere | ObjectFlags::plane | ObjectFlags::beads); }
    TT_INLINE Sphere sphere() const { return {translation, radius}; }
};

struct MediumRecord {
    vec3 extinction;
    vec3 scattering;
    float anisotropy;
    bool may_be_endless;  // the scene puts it outside some object, or around the camera
};

/// What fills a closed refracting object.
struct SolidRecord {
    float ior;
    uint32_t medium;  // or `none`
};

/// Bounds on where some lights are, and on which way they face.
struct alignas(16) LightNode {
    vec3 center;
    float radius;
    vec3 axis;
    float cos_spread, sin_spread;  // of the normals about the axis; each shines a right angle further
    float power;
    uint32_t index;       // of the first of two adjacent children, or of a leaf's light
    uint16_t fixed_odds;  // in 65,536ths, of taking the first child if bounds could not tell the two apart; else zero
    bool is_leaf, both_sides;

    TT_INLINE float odds() const { return static_cast<float>(fixed_odds) * 0x1p-16f; }
};

struct EnvironmentView {
    const Aligned4* texels = nullptr;  // radiance, and the density of samples per unit of the image's area
    const float* rows = nullptr;       // cumulative, size.y + 1 entries
    const float* columns = nullptr;    // cumulative, size.x + 1 entries a row
    glm::ivec2 size{0};
    glm::mat3 to_world{1};
    float strength = 1;  // multiplies the texels' radiance
};

struct AlbedoTable;
struct LightRecord;
struct SharedTriangle;

struct SceneView {
    const ObjectRecord* objects;
    const glm::uvec3* triangles;
    const Aligned4* positions;  // in world space or, for an instance, its mesh's; w is a bead's radius
    const Vertex* vertices;
    const vec4* colors;
    const uint32_t* bead_colors;  // RGBA, in bytes of sRGB
    const vec2* extra_uvs;

    const MaterialRecord* materials;
    const LobeRecord* lobes;
    const AlbedoTable* albedo_tables;
    const TextureStep* texture_steps;
    const TextureSlot* texture_slots;
    const float* srgb_bytes;  // the linear value of each
    const MediumRecord* media;
    const SolidRecord* solids;  // in order of rank: where two overlap, the later fills the space
    uint32_t first_solid;       // the entry of a MediumStack that stands for solids[0]
    Sphere flat_glass;          // encloses all of it; with no radius if there is none

    const LightRecord* lights;               // the distant ones first
    const LightNode* light_tree;             // of the others, the root first
    const SharedTriangle* shared_triangles;  // see InstanceLight
    const LightNode* shared_trees;
    const glm::mat3* spot_warps;
    const float* emitter_shares;   // see PhotonSource
    const float* distant_chances;  // cumulative over the distant lights and, last, the tree
    uint32_t distant_count;
    uint32_t backdrop_group;  // the light group of the last distant light, which is the environment if there is one
    float tree_chance;
    bool samples_lights;  // false if none is worth it
    EnvironmentView environment;

    uint32_t object_flags;     // every flag that any visible object has
    uint32_t surface_kernels;  // a bit for each that shades some object
    bool has_media;
    bool has_interiors;  // media or solids, so that paths have to know what they are in

    TT_INLINE bool has(uint32_t flags) const { return (object_flags & flags) != 0; }
};

}  // namespace tintype::kernel
