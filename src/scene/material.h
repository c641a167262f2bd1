#pragma once

#include <glm/mat3x2.hpp>
#include <glm/vec2.hpp>
#include <glm/vec3.hpp>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "kernel/models.h"

namespace tintype {

// Indices into the Scene's arrays, or `none`.
using ImageId = uint32_t;
using TextureId = uint32_t;
using MaterialId = uint32_t;

/// A material parameter: `factor`, times a texture if there is one. A scalar parameter is the first component.
struct Input {
    glm::vec3 factor{0};
    TextureId texture = none;

    Input() = default;
    Input(float value, TextureId map = none) : factor(value), texture(map) {}
    Input(glm::vec3 value, TextureId map = none) : factor(value), texture(map) {}

    bool is_zero() const { return factor == glm::vec3(0); }
};

inline constexpr uint32_t max_uv_sets = 4;

struct UvMapping {
    uint32_t set = 0;
    glm::mat3x2 transform{1};  // applied to (u, v, 1); (0, 0) is then the image's top left corner
};

struct ImageTexture {
    ImageId image = none;
    UvMapping mapping;
    Channel channel = Channel::rgb;
    bool srgb = false;  // decode integer texels before filtering; alpha and float texels are always linear
    bool nearest = false;
    Wrap wrap_u = Wrap::repeat;
    Wrap wrap_v = Wrap::repeat;
};

/// 0 where floor(u) + floor(v) is even, 1 where it is odd.
struct CheckerTexture {
    UvMapping mapping;
};

/// White on a mesh that has no colours.
struct VertexColorTexture {
    Channel channel = Channel::rgb;
};

struct ProductTexture {
    Input a, b;
    bool clamped = false;  // held at or below 1
};

/// a * (1 - amount) + b * amount.
struct MixTexture {
    Input a, b, amount;
};

/// A texture refers only to textures before it in the Scene, so there are no cycles.
using Texture = std::variant<ImageTexture, CheckerTexture, VertexColorTexture, ProductTexture, MixTexture>;

/// Detail that tilts the shading normal. The tangent frame is the mesh's; without one, +x follows increasing u and
/// +y increasing v of the first UV set.
struct Relief {
    TextureId normal_map = none;  // tangent space, 0 to 1
    glm::vec2 normal_scale{1};    // of x and y; negative flips an axis
    Input height;                 // a bump map, in world units along the normal

    bool mirror_away_facing = false;  // a normal that faces away from the viewer is tilted the opposite way instead
    bool self_shadowing = false;      // dims grazing light, as bumps of that tilt would
};

struct Lobe {
    LobeModel model;
    Input weight = 1;
    Input color = 1;         // multiplies all that the lobe scatters; for `refraction`, the reflected part
    Input transmission = 1;  // refraction: multiplies the refracted part at each crossing

    Input f0 = 1;  // see Fresnel
    Input eta, k;

    Input roughness;                   // along the tangent; for `coated_diffuse`, the coat's. 0 is a perfect polish
    std::optional<Input> roughness_v;  // along the bitangent, if different

    /// Widens alpha along the tangent to mix(alpha, 1, anisotropy^2).
    Input anisotropy;
    TextureId tangent_map = none;  // red and green, 0 to 1, hold the tangent's direction in tangent space
    float tangent_rotation = 0;    // radians, anticlockwise about the normal, after `tangent_map`

    /// Thin-film interference over a Schlick or dielectric reflection, or the outside of a refraction.
    Input film_weight;
    Input film_thickness;  // nanometres

    std::optional<Relief> relief;  // replaces the material's, as for a smooth varnish over a bumpy base

    bool ior_is_relative = false;  // refraction: the file has allowed for whatever surrounds the solid
};

inline constexpr uint32_t max_lobes = 8;

/// Stands for one of two earlier materials at each hit. They supply lobes, sides and relief.
struct MaterialChoice {
    MaterialId first = none, second = none;
    Input amount = 0.5f;   // the chance of `second`
    bool by_side = false;  // instead: `first` on the front and `second` on the back, where it acts as on a front
};

struct Material {
    std::string name;

    /// Top layer first; each passes on what its Cover leaves. With none the surface is black.
    std::vector<Lobe> lobes;
    Sides sides = Sides::both;
    Relief relief;
    std::optional<MaterialChoice> choice;

    Input emission;  // radiance, from the front
    bool emits_both_sides = false;
    bool unlit = false;       // the emission is seen directly and in mirrors, but lights nothing
    std::string light_group;  // of the emission

    Input opacity = 1;                    // the chance that a ray meets the surface at all
    std::optional<float> opacity_cutoff;  // if set, opaque from this value up and absent below it

    bool free_panes = false;      // passing through a smooth `thin_transmission` does not count as a bounce
    bool boundary_only = false;   // light passes unchanged; the surface only separates two media
    bool is_placeholder = false;  // the file gives the surface no material, and no colours
};

}  // namespace tintype
