#pragma once

#include <vector>

#include "scene/material.h"

// The usual stacks of lobes.

namespace tintype {

/// Of a dielectric.
float head_on_reflectance(float ior);

std::vector<Lobe> matte_lobes(const Input& color);

/// The boundary of a solid. `tint` applies at each crossing.
std::vector<Lobe> glass_lobes(float ior, const Input& roughness = 0, const Input& tint = 1);

/// The metallic-roughness model of glTF 2.0 with its extensions. It keeps energy: white stays white in a furnace.
struct MetallicRoughness {
    Input base_color = 1;
    Input metallic = 0;
    Input roughness = 0.5f;
    float ior = 1.5f;

    Input specular = 1;        // the strength of the dielectric's reflection
    Input specular_color = 1;  // tints it head-on

    Input transmission = 0;
    bool solid = false;  // refract into a volume instead of passing through a thin sheet
    float dispersion = 0;

    Input diffuse_transmission = 0;
    Input diffuse_transmission_color = 1;

    Input clearcoat = 0;
    Input clearcoat_roughness = 0;
    Relief clearcoat_relief;

    Input sheen_color = 0;
    Input sheen_roughness = 0;

    Input anisotropy = 0;
    TextureId tangent_map = none;
    float tangent_rotation = 0;

    Input iridescence = 0;
    Input iridescence_thickness = 400;  // nanometres
    float iridescence_ior = 1.3f;
};

std::vector<Lobe> metallic_roughness_lobes(const MetallicRoughness& surface);

}  // namespace tintype
