#pragma once

#include <cstdint>

// The vocabulary that scenes and kernels share: every modelling choice in which file formats differ is a value here.

namespace tintype {

/// An index that refers to nothing.
inline constexpr uint32_t none = 0xffffffffU;

enum class LobeKind : uint8_t {
    diffuse,               // Lambertian reflection
    diffuse_transmission,  // Lambertian, to the far side
    coated_diffuse,        // a Lambertian base seen through a dielectric coat, without the coat's own reflection
    sheen,                 // the grazing glow of cloth
    reflection,            // a mirror or microfacet reflection
    refraction,            // the boundary of a dielectric solid, which both reflects and refracts
    thin_transmission,     // through a thin sheet: blurred by roughness, not bent
};

/// How the reflectance of a `reflection` lobe depends on angle.
enum class Fresnel : uint8_t {
    schlick,                // from `f0` head-on to 1 at grazing; an `f0` of 1 is a perfect mirror
    dielectric,             // exact, for `ior`
    thin_slab,              // both faces of a pane of index `ior`, with the light between them
    conductor,              // exact, for the complex index `eta` + i `k`
    conductor_reflectance,  // exact, for the index 1 + i k that reflects `f0` head-on
};

enum class Distribution : uint8_t { ggx, beckmann };
enum class Masking : uint8_t { correlated, separable };

/// How a roughness value becomes the width, alpha, of the microfacet distribution.
enum class RoughnessScale : uint8_t { squared, alpha, square_root };

/// What a lobe of weight w leaves for the lobes after it.
enum class Cover : uint8_t {
    opaque,    // 1 - w: a blend
    coat,      // 1 - w * albedo towards the viewer: a layer (`reflection` and `sheen` only)
    additive,  // everything: a sum
};

/// The part of a lobe that no texture can vary.
struct LobeModel {
    LobeKind kind = LobeKind::diffuse;
    Cover cover = Cover::opaque;
    Fresnel fresnel = Fresnel::schlick;
    Distribution distribution = Distribution::ggx;
    Masking masking = Masking::correlated;
    RoughnessScale roughness_scale = RoughnessScale::squared;
    bool keep_energy = true;  // restore the light that single scattering between microfacets loses
    float ior = 1.5f;         // of the inside (or the coat) relative to the outside

    float dispersion = 0;   // refraction: 20 / Abbe number
    float film_ior = 1.3f;  // reflection: of the iridescent film

    // coated_diffuse only.
    bool coat_saturates = true;  // light that the coat sends back down is tinted by the base again
    uint8_t coat_bounces = 0;    // how often light may meet the base; 0 is without limit
    float coat_thickness = 0;    // optical depth straight through the coat
};

enum class Sides : uint8_t {
    both,    // the back scatters as the front does
    front,   // black from behind
    culled,  // as `both`, but the camera sees through the back
};

enum class Wrap : uint8_t { repeat, mirror, clamp, black };

/// What a texture passes on from a texel. All but `rgb` put one number in all three components.
enum class Channel : uint8_t { rgb, red, green, blue, alpha, luminance, average };

/// How a spot light fades between its inner and outer angles.
enum class SpotFalloff : uint8_t { cosine_squared, cosine_smoothstep, angle_linear };

/// A panorama has longitude across the image and latitude up it.
enum class Projection : uint8_t { perspective, orthographic, panorama };

enum class PixelFilter : uint8_t { box, tent, gaussian };
enum class SamplerKind : uint8_t { sobol, philox };
enum class CausticsMode : uint8_t { automatic, off };
enum class GuidingMode : uint8_t { automatic, on, off };
enum class FloorKind : uint8_t { absent, shadow, matte, gloss };

/// The most groups that the light of a picture can be split into.
inline constexpr uint32_t max_light_groups = 16;

}  // namespace tintype
