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

struct alignas(16) ImageRecord {
    const void* texels;  // RGBA, top row first
    glm::ivec2 size;
};

/// One step of a texture, which is a postfix program for a small stack of colours.
struct alignas(16) TextureStep {
    enum class Kind : uint8_t { constant, image, checker, vertex_color, multiply, mix };
    static constexpr int max_stack = 16;

    Kind kind = Kind::constant;
    bool last = false;
    uint8_t uv_set = 0;
    Channel channel = Channel::rgb;
    TexelFormat format = TexelFormat::byte;
    bool srgb = false, nearest = false;
    Wrap wrap_u = Wrap::repeat, wrap_v = Wrap::repeat;
    uint32_t image = none;
    glm::mat3x2 uv_transform{1};
    vec3 scale{1};  // multiplies the step's result
};

struct alignas(16) InputRecord {
    vec3 factor{0};
    uint32_t texture = none;  // its first step
};

struct ReliefRecord {
    InputRecord height;
    float height_step = 0;  // in uv, for the height's finite differences
    uint32_t normal_map = none;
    vec2 normal_scale{1};
    bool mirror_away_facing = false, self_shadowing = false;
};

struct LobeRecord {
    LobeModel model;
    uint32_t table = none;  // of its albedos
    InputRecord weight, color;
    InputRecord first, second;  // see Lobe
    InputRecord roughness, roughness_v, anisotropy;
    InputRecord film_weight, film_thickness;
    ReliefRecord relief;
    uint32_t tangent_map = none;
    float tangent_rotation = 0;
    bool has_roughness_v = false, has_relief = false;
};

struct MaterialRecord {
    uint32_t first_lobe = 0, lobe_count = 0;
    uint32_t first_choice = none, second_choice = none;
    InputRecord choice_amount;
    InputRecord emission, opacity;
    ReliefRecord relief;
    float opacity_cutoff = -1;  // negative if there is none
    Sides sides = Sides::both;
    bool choice_by_side = false, emits_both_sides = false, unlit = false, boundary_only = false, disperses = false;
    bool veil = false;  // light may pass straight through
};

struct alignas(16) ObjectRecord {
    uint32_t material;
    uint32_t first_triangle, first_vertex;
    uint32_t first_light;  // one light follows for each triangle; `none` if it does not emit
    float facing;          // -1 if the front is where the placed corners run clockwise, or the inside of a sphere
    bool instanced, has_uvs, has_tangents, inside_out;
    bool bounds_media, names_outside;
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
};

struct alignas(16) LightRecord {
    enum class Kind : uint8_t { triangle, sphere, point, spot, sun, environment };

    Kind kind;
    SpotFalloff falloff;
    bool both_sides;
    bool varies;   // emission or opacity is textured, so `power` is not the radiance
    float chance;  // of being the light that is sampled
    uint32_t object, triangle;

    // triangle: its corners, anticlockwise from the front unless the object's `facing` is -1
    // sphere: `a` is the centre, `b.x` the radius
    // point, spot: `a` is the position, `b` the axis, `c` the inner angle, outer angle and 1 / range
    // sun: `a` points to it, `b.x` is the height of its cone (see sample_cone)
    vec3 a, b, c;
    vec3 power;  // radiance; intensity for a point or spot; irradiance for a sun that has no size
};

struct EnvironmentView {
    const Aligned4* texels = nullptr;  // radiance, and the density of samples per unit of the image's area
    const float* rows = nullptr;       // cumulative, size.y + 1 entries
    const float* columns = nullptr;    // cumulative, size.x + 1 entries a row
    glm::ivec2 size{0};
    glm::mat3 to_world{1};
    uint32_t light = none;  // its index among the lights; `none` if it is absent or black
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
    const ImageRecord* images;
    const float* srgb_bytes;  // the linear value of each
    const MediumRecord* media;

    const LightRecord* lights;   // suns first
    const float* light_chances;  // cumulative
    uint32_t light_count, sun_count;
    EnvironmentView environment;

    uint32_t primitive_flags;  // every flag that any primitive has
    bool has_media;
};

}  // namespace tintype::kernel
