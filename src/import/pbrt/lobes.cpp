#include "import/pbrt/lobes.h"

#include <algorithm>
#include <cmath>
#include <glm/common.hpp>
#include <glm/exponential.hpp>

namespace tintype::pbrt {
namespace {

Lobe microfacet_lobe(LobeModel model, const Roughness& roughness) {
    model.roughness_scale = roughness.remapped ? RoughnessScale::square_root : RoughnessScale::alpha;
    model.keep_energy = false;
    return {.model = model, .roughness = roughness.u, .roughness_v = roughness.v};
}

Lobe coat_reflection(const Coat& coat, Cover cover) {
    return microfacet_lobe(
        {.kind = LobeKind::reflection, .cover = cover, .fresnel = Fresnel::dielectric, .ior = coat.ior},
        coat.roughness);
}

/// Where a model needs one value of an input that may be textured.
glm::vec3 typical(const Input& input) { return glm::max(input.factor, 0.0f) * (input.texture == none ? 1 : 0.5f); }

float typical_alpha(const Input& roughness, bool remapped) {
    return std::min(remapped ? std::sqrt(typical(roughness).x) : typical(roughness).x, 10.0f);
}

float mean_alpha(const Roughness& roughness) {
    return (typical_alpha(roughness.u, roughness.remapped) +
            typical_alpha(roughness.v.value_or(roughness.u), roughness.remapped)) /
           2;
}

/// The metal's reflectance head-on, from inside a medium of index `ior`.
glm::vec3 reflectance_under(const Metal& metal, float ior) {
    glm::vec3 eta = glm::min(typical(metal.eta), 1e6f), k = glm::min(typical(metal.k), 1e6f);
    if (metal.reflectance) {
        const glm::vec3 reflectance = glm::min(typical(*metal.reflectance), 0.9999f);
        eta = glm::vec3(1);
        k = 2.0f * glm::sqrt(reflectance / (1.0f - reflectance));
    }
    return ((eta - ior) * (eta - ior) + k * k) / ((eta + ior) * (eta + ior) + k * k);
}

/// The share of the light in a coat that leaves it again, over a metal that reflects `reflectance`. Facets that tilt
/// less than half the critical angle let it out at once; the three constants are fitted to the walk's albedo.
glm::vec3 light_returned(const Coat& coat, glm::vec3 reflectance, float metal_alpha) {
    constexpr float coat_weight = 2, second_chance = 0.25f, path_length = 2.3f;
    const float alpha = std::hypot(metal_alpha, coat_weight * (1 - 1 / coat.ior) * mean_alpha(coat.roughness));
    const float slope = std::tan(std::asin(std::min(1 / coat.ior, 1.0f)) / 2);
    const float within = slope * slope / (slope * slope + alpha * alpha);  // GGX's distribution of slopes
    const float fresnel = std::pow((coat.ior - 1) / (coat.ior + 1), 2.0f);
    const glm::vec3 bounce = reflectance * std::exp(-path_length * coat.thickness);
    return within * (1 - fresnel) * bounce / (1.0f - (within * fresnel + (1 - within) * second_chance) * bounce);
}

}  // namespace

Lobe conductor_lobe(const Metal& metal, const Roughness& roughness) {
    const Fresnel fresnel = metal.reflectance ? Fresnel::conductor_reflectance : Fresnel::conductor;
    Lobe lobe = microfacet_lobe({.kind = LobeKind::reflection, .fresnel = fresnel}, roughness);
    lobe.f0 = metal.reflectance.value_or(1);
    lobe.eta = metal.eta;
    lobe.k = metal.k;
    return lobe;
}

Lobe dielectric_lobe(float ior, float dispersion, const Roughness& roughness) {
    Lobe lobe = microfacet_lobe(
        {.kind = LobeKind::refraction, .fresnel = Fresnel::dielectric, .ior = ior, .dispersion = dispersion},
        roughness);
    lobe.ior_is_relative = true;
    return lobe;
}

std::vector<Lobe> thin_dielectric_lobes(float ior) {
    return {microfacet_lobe(
                {.kind = LobeKind::reflection, .cover = Cover::coat, .fresnel = Fresnel::thin_slab, .ior = ior}, {}),
            microfacet_lobe({.kind = LobeKind::thin_transmission, .ior = ior}, {})};
}

std::vector<Lobe> diffuse_transmission_lobes(const Input& reflectance, const Input& transmittance) {
    return {{.model = {.cover = Cover::additive}, .color = reflectance},
            {.model = {.kind = LobeKind::diffuse_transmission, .cover = Cover::additive}, .color = transmittance}};
}

std::vector<Lobe> coated_diffuse_lobes(const Coat& coat, const Input& reflectance) {
    // The walk meets the base and the coat by turns, the base first.
    const auto bounces = static_cast<uint8_t>(std::clamp(coat.max_depth - coat.max_depth / 2, 1, 255));
    Lobe base = microfacet_lobe(
        {.kind = LobeKind::coated_diffuse, .ior = coat.ior, .coat_bounces = bounces, .coat_thickness = coat.thickness},
        coat.roughness);
    base.color = reflectance;
    return {coat_reflection(coat, Cover::additive), base};
}

std::vector<Lobe> coated_conductor_lobes(const Coat& coat, const Metal& metal, const Roughness& roughness) {
    // Leaving the coat magnifies the metal's slopes by the index, and each crossing adds some of the coat's own.
    const float blur = (coat.ior - 1) * mean_alpha(coat.roughness) / std::sqrt(2.0f);
    const auto widen = [&](const Input& input) -> Input {
        const float gain = roughness.remapped ? coat.ior * coat.ior : coat.ior;
        if (input.texture != none) return {input.factor * gain, input.texture};
        const float alpha = std::min(std::hypot(coat.ior * typical_alpha(input, roughness.remapped), blur), 1.0f);
        return roughness.remapped ? alpha * alpha : alpha;
    };
    Lobe base = microfacet_lobe(
        {.kind = LobeKind::reflection},
        {widen(roughness.u), roughness.v ? std::optional(widen(*roughness.v)) : std::nullopt, roughness.remapped});
    base.model.keep_energy = true;  // so that its colour is its albedo
    base.color = light_returned(coat, reflectance_under(metal, coat.ior), mean_alpha(roughness));
    if (metal.reflectance && metal.reflectance->texture != none) {
        const glm::vec3 at_white = light_returned(coat, glm::vec3(1), mean_alpha(roughness));
        base.color = {glm::min(2.0f * base.color.factor, at_white), metal.reflectance->texture};
    }
    return {coat_reflection(coat, Cover::coat), base};
}

}  // namespace tintype::pbrt
