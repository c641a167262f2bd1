#pragma once

#include "import/pbrt/context.h"

// Parameters of type rgb, blackbody and spectrum as Rec. 709 colours, never negative. All throw Error.

namespace tintype::pbrt {

/// A factor on light, such as a reflectance, an index or a coefficient. A constant spectrum is grey.
glm::dvec3 factor_color(const Parameter& parameter, const Context& context);

/// A light. RGB is taken as it is; as in pbrt, any other spectrum is scaled to a luminance of 1.
glm::dvec3 light_color(const Parameter& parameter, const Context& context);

struct RefractiveIndex {
    float ior = 1.5f;      // at 587.6 nm
    float dispersion = 0;  // 20 / Abbe number
};

RefractiveIndex refractive_index(const Parameter& parameter, const Context& context);

/// One of pbrt's built-in spectra of metals, such as "metal-Cu-eta".
std::optional<glm::dvec3> metal_spectrum(std::string_view name);

/// Rounds to float, or refuses a product of scales that would overflow in a render.
glm::vec3 checked_color(glm::dvec3 color, const Entity& entity);

}  // namespace tintype::pbrt
