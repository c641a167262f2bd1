#pragma once

#include <vector>

#include "scene/material.h"

// pbrt's scattering models as stacks of lobes: GGX with correlated masking, scattering once.

namespace tintype::pbrt {

struct Roughness {
    Input u;
    std::optional<Input> v;
    bool remapped = true;  // alpha is the square root
};

/// Given either way.
struct Metal {
    Input eta, k;
    std::optional<Input> reflectance;
};

/// The dielectric layer of the coated materials.
struct Coat {
    float ior = 1.5f;
    Roughness roughness;
    float thickness = 0.01f;  // optical depth
    int max_depth = 10;       // events of the walk between the two faces
};

Lobe conductor_lobe(const Metal& metal, const Roughness& roughness);
Lobe dielectric_lobe(float ior, float dispersion, const Roughness& roughness);
std::vector<Lobe> thin_dielectric_lobes(float ior);
std::vector<Lobe> diffuse_transmission_lobes(const Input& reflectance, const Input& transmittance);

/// What pbrt's random walk converges to in a coat that only absorbs.
std::vector<Lobe> coated_diffuse_lobes(const Coat& coat, const Input& reflectance);

/// An approximation: the coat's reflection over one lobe with the colour and spread of the light that comes back out.
std::vector<Lobe> coated_conductor_lobes(const Coat& coat, const Metal& metal, const Roughness& roughness);

}  // namespace tintype::pbrt
