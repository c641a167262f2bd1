#pragma once

#include "kernel/math.h"

// Unpolarised reflectances. `cosine` is in [0, 1], and `eta` is the far side's index over the near side's.

namespace tintype::kernel {

TT_INLINE float schlick_weight(float cosine) {
    const float x = saturate(1 - cosine);
    return square(square(x)) * x;
}

TT_INLINE vec3 fresnel_schlick(vec3 f0, float cosine) { return f0 + (1.0f - f0) * schlick_weight(cosine); }

/// The cosine on the far side, or 0 where all the light is reflected.
TT_INLINE float refracted_cosine(float eta, float cosine) { return safe_sqrt(1 - (1 - cosine * cosine) / (eta * eta)); }

TT_INLINE float fresnel_dielectric(float eta, float cosine) {
    if (eta == 1) return 0;
    const float far = refracted_cosine(eta, cosine);
    if (far == 0) return 1;
    return (square((cosine - eta * far) / (cosine + eta * far)) + square((eta * cosine - far) / (eta * cosine + far))) /
           2;
}

/// `direction` and `normal` are on the same side, and the reflection is not total.
TT_INLINE vec3 refract(vec3 direction, vec3 normal, float eta) {
    const float cosine = glm::dot(direction, normal);
    return (cosine / eta - refracted_cosine(eta, cosine)) * normal - direction / eta;
}

/// Summed over every reflection between the two faces of a pane.
TT_INLINE float fresnel_slab(float eta, float cosine) {
    const float once = fresnel_dielectric(eta, cosine);
    return 2 * once / (1 + once);
}

/// Born and Wolf, "Principles of Optics", section 14.2, in real arithmetic.
TT_INLINE float fresnel_conductor(float eta, float k, float cosine) {
    const float cos2 = cosine * cosine, sin2 = 1 - cos2;
    const float real = eta * eta - k * k - sin2;
    const float modulus = sqrtf(real * real + square(2 * eta * k));
    const float cross_term = 2 * cosine * safe_sqrt((modulus + real) / 2);
    const float perpendicular = (modulus + cos2 - cross_term) / greater(1e-20f, modulus + cos2 + cross_term);
    const float sum = cos2 * modulus + sin2 * sin2;
    const float parallel = perpendicular * (sum - cross_term * sin2) / greater(1e-20f, sum + cross_term * sin2);
    return saturate((perpendicular + parallel) / 2);
}

TT_INLINE vec3 fresnel_conductor(vec3 eta, vec3 k, float cosine) {
    return {fresnel_conductor(eta.x, k.x, cosine), fresnel_conductor(eta.y, k.y, cosine),
            fresnel_conductor(eta.z, k.z, cosine)};
}

/// The eye's response, in RGB, to the fringes of a path difference in nanometres: the Fourier transform of Gaussians
/// fitted to the CIE curves over wavenumber. 1 at no difference.
TT_INLINE vec3 fringe_color(float path_difference) {
    const float phase = 2 * pi * path_difference * 1e-3f;  // wavenumbers below are per micrometre
    const auto lobe = [&](float area, float center, float variance) {
        return area * cosf(center * phase) * expf(-variance * phase * phase);
    };
    const vec3 xyz(lobe(0.8466f, 1.6810f, 4.3278e-3f) + lobe(0.1539f, 2.2399f, 4.5282e-3f),
                   lobe(1.0002f, 1.7953f, 9.3046e-3f), lobe(1.0011f, 2.2084f, 6.6121e-3f));
    return {glm::dot(xyz, vec3(3.2405f, -1.5371f, -0.4985f)) / 1.2049f,
            glm::dot(xyz, vec3(-0.9693f, 1.8760f, 0.0416f)) / 0.9483f,
            glm::dot(xyz, vec3(0.0556f, -0.2040f, 1.0572f)) / 0.9088f};
}

/// A film of `thickness` nanometres on a base that reflects `base_f0` head-on. Belcour and Barla, "A Practical
/// Extension to Microfacet Theory for the Modeling of Varying Iridescence" (2017), with Schlick's approximation at
/// both faces, as KHR_materials_iridescence has it.
TT_OUTLINE vec3 fresnel_film(vec3 base_f0, float film_ior, float thickness, float cosine) {
    const float inner_cosine = refracted_cosine(film_ior, cosine);
    if (inner_cosine == 0) return vec3(1);
    const vec3 root = glm::sqrt(glm::min(base_f0, vec3(0.9999f)));
    const vec3 base_ior = (1.0f + root) / (1.0f - root);
    const vec3 contrast = (base_ior - film_ior) / (base_ior + film_ior);

    const vec3 top = fresnel_schlick(vec3(square((film_ior - 1) / (film_ior + 1))), cosine);
    const vec3 bottom = fresnel_schlick(contrast * contrast, inner_cosine);
    const vec3 round_trip = glm::min(top * bottom, vec3(0.9999f));
    const vec3 emerging = (1.0f - top) * (1.0f - top) * bottom / (1.0f - round_trip);

    // Reflection from a denser medium turns the wave over.
    const vec3 amplitude = glm::sqrt(round_trip) * -glm::sign(contrast * (film_ior - 1));
    const float path_difference = 2 * film_ior * thickness * inner_cosine;
    const vec3 fringes = amplitude * (fringe_color(path_difference) + amplitude * fringe_color(2 * path_difference));
    return glm::clamp(top + emerging + 2.0f * (emerging - (1.0f - top)) * fringes, vec3(0), vec3(1));
}

}  // namespace tintype::kernel
