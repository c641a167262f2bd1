#include "scene/presets.h"

#include <fmt/core.h>

#include <algorithm>

#include "core/error.h"
#include "core/text.h"

namespace tintype {
namespace {

using glm::vec3;

/// The colours are what the metals reflect head-on.
MetallicRoughness metal(vec3 color, float roughness) {
    return {.base_color = color, .metallic = 1, .roughness = roughness};
}

MetallicRoughness plastic(vec3 color, float roughness) { return {.base_color = color, .roughness = roughness}; }

MetallicRoughness clear(vec3 tint, float ior, float roughness = 0, float dispersion = 0) {
    return {.base_color = tint,
            .roughness = roughness,
            .ior = ior,
            .transmission = 1,
            .solid = true,
            .dispersion = dispersion};
}

MetallicRoughness car_paint(vec3 color, float metallic) {
    return {
        .base_color = color, .metallic = metallic, .roughness = 0.38f, .clearcoat = 1, .clearcoat_roughness = 0.03f};
}

MetallicRoughness cloth(vec3 color, vec3 sheen, float sheen_roughness) {
    return {.base_color = color,
            .roughness = 0.9f,
            .specular = 0.2f,
            .sheen_color = sheen,
            .sheen_roughness = sheen_roughness};
}

std::vector<MaterialPreset> make_presets() {
    MetallicRoughness brushed = metal({0.91f, 0.92f, 0.92f}, 0.25f);
    brushed.anisotropy = 0.7f;
    MetallicRoughness pearl = car_paint(vec3(0.8f), 0.3f);
    pearl.iridescence = 0.7f;
    MetallicRoughness satin = cloth({0.5f, 0.3f, 0.1f}, {0.5f, 0.4f, 0.25f}, 0.3f);
    satin.roughness = 0.35f;
    satin.metallic = 0.4f;
    satin.anisotropy = 0.6f;
    return {
        {"clay", "Plastics", plastic({0.2f, 0.26f, 0.33f}, 0.38f)},
        {"white-plastic", "Plastics", plastic(vec3(0.8f), 0.3f)},
        {"red-plastic", "Plastics", plastic({0.6f, 0.02f, 0.02f}, 0.15f)},
        {"rubber", "Plastics", plastic(vec3(0.025f), 0.7f)},
        {"steel", "Metals", metal({0.56f, 0.57f, 0.58f}, 0.3f)},
        {"chrome", "Metals", metal({0.55f, 0.556f, 0.554f}, 0.04f)},
        {"aluminium", "Metals", brushed},
        {"gold", "Metals", metal({1, 0.766f, 0.336f}, 0.18f)},
        {"copper", "Metals", metal({0.955f, 0.638f, 0.538f}, 0.22f)},
        {"brass", "Metals", metal({0.91f, 0.778f, 0.423f}, 0.32f)},
        {"glass", "Glass", clear(vec3(1), 1.5f)},
        {"frosted-glass", "Glass", clear(vec3(1), 1.5f, 0.3f)},
        {"bottle-glass", "Glass", clear({0.45f, 0.8f, 0.5f}, 1.52f)},
        {"diamond", "Glass", clear(vec3(1), 2.42f, 0, 0.36f)},
        {"water", "Liquids", clear({0.96f, 0.99f, 1}, 1.333f)},
        {"wine", "Liquids", clear({0.6f, 0.12f, 0.18f}, 1.345f)},
        {"honey", "Liquids", clear({0.97f, 0.72f, 0.2f}, 1.49f)},
        {"red-paint", "Car paints", car_paint({0.5f, 0.005f, 0.01f}, 0.3f)},
        {"blue-paint", "Car paints", car_paint({0.02f, 0.1f, 0.45f}, 0.8f)},
        {"pearl-paint", "Car paints", pearl},
        {"velvet", "Cloth", cloth({0.12f, 0.005f, 0.02f}, {0.9f, 0.2f, 0.3f}, 0.45f)},
        {"cotton", "Cloth", cloth({0.62f, 0.58f, 0.5f}, vec3(0.35f), 0.8f)},
        {"satin", "Cloth", satin},
    };
}

}  // namespace

std::span<const MaterialPreset> material_presets() {
    static const std::vector<MaterialPreset> presets = make_presets();
    return presets;
}

const MaterialPreset& preset_named(std::string_view name) {
    const std::span presets = material_presets();
    const auto found = std::ranges::find(presets, lower_case(name), &MaterialPreset::name);
    if (found != presets.end()) return *found;
    std::vector<std::string_view> names(presets.size());
    std::ranges::transform(presets, names.begin(), &MaterialPreset::name);
    throw Error({"", fmt::format("there is no preset \"{}\"", name), suggest(name, names)});
}

}  // namespace tintype
