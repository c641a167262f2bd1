#pragma once

#include <glm/mat3x2.hpp>

#include "kernel/geometry/primitive.h"
#include "kernel/geometry/vertex.h"
#include "kernel/geometry/wide_node.h"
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
    InputRecord first, second;  // see Lobe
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
    bool stops_point_lights = false;
    bool veil = false;       // light may pass straight through
    bool spreads = false;    // some lobe may not be polished, so sampling a light is worth while
    bool transmits = false;  // lights behind the surface matter too
    TexturedValue choice_amount, emission, opacity;
    ReliefRecord relief;
};

inline constexpr uint32_t shading_classes = 32;  // 0 is for rays that leave the scene

struct alignas(16) ObjectRecord {
    uint32_t material;
    uint32_t first_triangle, first_vertex;
    uint32_t first_light;  // one light follows for each triangle; `none` if it does not emit
    float facing;          // -1 if the front is where the placed corners run clockwise, or the inside of a sphere
    bool instanced, has_uvs, has_tangents, inside_out;
    bool bounds_media, names_outside;
    uint8_t shading_class;         // objects of one class take much the same branches when they are shaded
    bool oriented;                 // its material has relief or anisotropy, which need a tangent
    uint16_t inside, outside;      // as MediumStack numbers them
    glm::mat3 to_world, to_local;  // the linear parts
    vec3 translation;
    uint32_t first_color;
    uint32_t first_extra_uv[3];  // of sets 1 to 3
};

struct MediumRecord {
    vec3 extinction;
    vec3 scattering;
    float anisotropy;
    bool may_be_endless;  // the scene puts it outside some object, or around the camera
};

struct alignas(16) LightRecord {
    enum class Kind : uint8_t { triangle, sphere, point, spot, sun, environment };

    Kind kind;
    SpotFalloff falloff;
    bool both_sides;
    bool varies;     // emission or opacity is textured, so `power` is not the radiance
    float chance;    // a distant light: of being the one that is sampled
    uint32_t trail;  // any other: the turns that lead to it in the light tree, the first in the lowest bit
    uint32_t object, triangle;

    // triangle: its corners, anticlockwise from the front unless the object's `facing` is -1
    // sphere: `a` is the centre, `b.x` the radius
    // point, spot: `a` is the position, `b` the axis, `c` the inner angle, outer angle and 1 / range
    // sun: `a` points to it, `b.x` is the height of its cone (see sample_cone)
    vec3 a, b, c;
    vec3 power;  // radiance; intensity for a point or spot; irradiance for a sun that has no size

    // Of a triangle.
    vec3 normal;  // of its front
    float area, clearance;
    float nearby_squared;  // within this distance of its centroid, it is sampled by solid angle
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
};

struct EnvironmentView {
    const Aligned4* texels = nullptr;  // radiance, and the density of samples per unit of the image's area
    const float* rows = nullptr;       // cumulative, size.y + 1 entries
    const float* columns = nullptr;    // cumulative, size.x + 1 entries a row
    glm::ivec2 size{0};
    glm::mat3 to_world{1};
    float strength = 1;     // multiplies the texels' radiance
    uint32_t light = none;  // its index among the lights; `none` if it is absent
};

struct AlbedoTable;

struct SceneView {
    const WideNode* nodes;  // the root first
    const Primitive* primitives;
    const ObjectRecord* objects;
    const glm::uvec3* triangles;
    const Vertex* vertices;
    const vec4* colors;
    const vec2* extra_uvs;

    const MaterialRecord* materials;
    const LobeRecord* lobes;
    const AlbedoTable* albedo_tables;
    const TextureStep* texture_steps;
    const TextureSlot* texture_slots;
    const float* srgb_bytes;  // the linear value of each
    const MediumRecord* media;

    const LightRecord* lights;     // the suns, the environment, then the local lights
    const LightNode* light_tree;   // of the local lights, the root first
    const float* distant_chances;  // cumulative over the distant lights and, last, the tree
    uint32_t distant_count, sun_count;
    float tree_chance;
    bool samples_lights;  // false if none is worth it
    EnvironmentView environment;

    uint32_t primitive_flags;  // every flag that any primitive has
    bool has_media;
};

}  // namespace tintype::kernel
