#include "import/pbrt/media.h"

#include <fmt/core.h>

#include <algorithm>

#include "import/pbrt/colors.h"

namespace tintype::pbrt {
namespace {

struct Preset {
    std::string_view name;
    glm::dvec3 absorption, scattering;
};

/// The first twelve were measured by Jensen, Marschner, Levoy and Hanrahan (2001), the rest by Narasimhan, Gupta,
/// Donner, Ramamoorthi, Nayar and Jensen (2006).
constexpr Preset presets[] = {
    {"Apple", {0.003, 0.0034, 0.046}, {2.29, 2.39, 1.97}},
    {"Chicken1", {0.015, 0.077, 0.19}, {0.15, 0.21, 0.38}},
    {"Chicken2", {0.018, 0.088, 0.2}, {0.19, 0.25, 0.32}},
    {"Cream", {0.0002, 0.0028, 0.0163}, {7.38, 5.47, 3.15}},
    {"Ketchup", {0.061, 0.97, 1.45}, {0.18, 0.07, 0.03}},
    {"Marble", {0.0021, 0.0041, 0.0071}, {2.19, 2.62, 3}},
    {"Potato", {0.0024, 0.009, 0.12}, {0.68, 0.7, 0.55}},
    {"Skimmilk", {0.0014, 0.0025, 0.0142}, {0.7, 1.22, 1.9}},
    {"Skin1", {0.032, 0.17, 0.48}, {0.74, 0.88, 1.01}},
    {"Skin2", {0.013, 0.07, 0.145}, {1.09, 1.59, 1.79}},
    {"Spectralon", {0, 0, 0}, {11.6, 20.4, 14.9}},
    {"Wholemilk", {0.0011, 0.0024, 0.014}, {2.55, 3.21, 3.77}},
    {"Lowfat Milk", {0.002875, 0.00575, 0.0115}, {0.8919, 1.514, 2.532}},
    {"Reduced Milk", {0.002556, 0.005111, 0.01278}, {2.486, 3.167, 4.521}},
    {"Regular Milk", {0.001533, 0.0046, 0.01993}, {4.551, 5.829, 7.136}},
    {"Espresso", {4.798, 6.575, 8.849}, {0.7238, 0.8456, 1.025}},
    {"Mint Mocha Coffee", {3.772, 5.823, 7.82}, {0.316, 0.3854, 0.4813}},
    {"Lowfat Soy Milk", {0.001437, 0.007188, 0.03594}, {0.3058, 0.3423, 0.6166}},
    {"Regular Soy Milk", {0.001917, 0.009583, 0.06517}, {0.5922, 0.7387, 1.469}},
    {"Lowfat Chocolate Milk", {0.0115, 0.0368, 0.1564}, {0.6492, 0.8392, 1.106}},
    {"Regular Chocolate Milk", {0.01006, 0.04312, 0.1437}, {1.458, 2.129, 2.953}},
    {"Coke", {0.1001, 0.165, 0.2468}, {8.905e-05, 8.372e-05, 0}},
    {"Pepsi", {0.09164, 0.1416, 0.2073}, {6.17e-05, 4.256e-05, 0}},
    {"Sprite", {0.001886, 0.001831, 0.002002}, {6.031e-06, 6.414e-06, 6.55e-06}},
    {"Gatorade", {0.02479, 0.01929, 0.008878}, {0.002457, 0.003007, 0.003733}},
    {"Chardonnay", {0.01078, 0.01185, 0.024}, {1.798e-05, 1.376e-05, 1.202e-05}},
    {"White Zinfandel", {0.01207, 0.01618, 0.01984}, {1.75e-05, 1.907e-05, 1.288e-05}},
    {"Merlot", {0.1163, 0.2519, 0.2943}, {2.113e-05, 0, 0}},
    {"Budweiser Beer", {0.01149, 0.02491, 0.05779}, {2.436e-05, 2.408e-05, 1.056e-05}},
    {"Coors Light Beer", {0.006164, 0.01398, 0.03498}, {5.092e-05, 4.301e-05, 0}},
    {"Clorox", {0.003354, 0.01489, 0.0263}, {0.002403, 0.003137, 0.003991}},
    {"Apple Juice", {0.01296, 0.02374, 0.05218}, {0.0001361, 0.0001584, 0.000227}},
    {"Cranberry Juice", {0.03944, 0.09422, 0.1243}, {0.000104, 0.0001165, 7.814e-05}},
    {"Grape Juice", {0.104, 0.2396, 0.2933}, {5.382e-05, 0, 0}},
    {"Ruby Grapefruit Juice", {0.08587, 0.1831, 0.2526}, {0.011, 0.01093, 0.01104}},
    {"White Grapefruit Juice", {0.0138, 0.01883, 0.05678}, {0.2283, 0.24, 0.3275}},
    {"Shampoo", {0.01411, 0.04569, 0.06172}, {0.0007176, 0.0008303, 0.0009016}},
    {"Strawberry Shampoo", {0.01449, 0.05796, 0.07582}, {0.0001567, 0.0001595, 1.518e-05}},
    {"Head & Shoulders Shampoo", {0.08462, 0.1569, 0.2036}, {0.0238, 0.0288, 0.03431}},
    {"Lemon Tea Powder", {2.429, 4.576, 7.213}, {0.04022, 0.04526, 0.05108}},
    {"Orange Powder", {0.001449, 0.003441, 0.007863}, {0.0001562, 0.0001748, 0.0001762}},
    {"Pink Lemonade Powder", {0.001165, 0.002366, 0.003195}, {0.000121, 0.0001307, 0.0001253}},
    {"Cappuccino Powder", {35.84, 49.55, 61.08}, {1.844, 2.585, 2.166}},
    {"Salt Powder", {0.2842, 0.3257, 0.3415}, {0.02733, 0.03245, 0.03198}},
    {"Sugar Powder", {0.01264, 0.03105, 0.05012}, {0.0002227, 0.0002551, 0.000271}},
    {"Suisse Mocha Powder", {17.5, 27, 35.43}, {2.798, 3.545, 4.337}},
    {"Pacific Ocean Surface Water", {0.03184, 0.03132, 0.03015}, {0.0001764, 0.000321, 0.0001962}},
};

/// The mean of a grid's numbers or colours.
glm::dvec3 grid_mean(const Entity& entity, std::string_view name, int channels) {
    const std::span<const double> values = entity.numbers(name, channels);
    glm::dvec3 sum(0);
    for (size_t i = 0; i < values.size(); ++i) sum[static_cast<int>(i % channels)] += std::max(values[i], 0.0);
    if (values.empty()) return glm::dvec3(1);
    return (channels == 1 ? glm::dvec3(sum.x) : sum) / static_cast<double>(values.size()) *
           static_cast<double>(channels);
}

Medium read_coefficients(const Entity& entity, const Context& context) {
    if (const std::string name = entity.text("preset"); !name.empty()) {
        if (const std::optional<Medium> preset = preset_medium(name)) return *preset;
        context.warnings.add(entity.problem(fmt::format("has the unknown preset \"{}\", which is ignored", name)));
    }
    const auto coefficient = [&](std::string_view name) {
        if (entity.type == "rgbgrid") return checked_color(grid_mean(entity, name, 3), entity);
        const Parameter* parameter = entity.find(name);
        return parameter != nullptr ? checked_color(factor_color(*parameter, context), entity) : glm::vec3(1);
    };
    return {.absorption = coefficient("sigma_a"), .scattering = coefficient("sigma_s")};
}

std::optional<Medium> read_medium(const Entity& entity, const Context& context) {
    if (entity.type == "cloud" || entity.type == "nanovdb") {
        context.warnings.add(entity.problem("is left out: only homogeneous media are rendered"));
        return std::nullopt;
    }
    const bool grid = entity.type == "uniformgrid" || entity.type == "rgbgrid";
    if (!grid && entity.type != "homogeneous") {
        throw entity.unknown_type({"homogeneous", "uniformgrid", "rgbgrid", "cloud", "nanovdb"});
    }
    glm::dvec3 density(entity.number("scale", 1, not_negative));
    if (grid) {
        context.warnings.add(entity.problem("becomes a homogeneous one of its mean density"));
        density *= grid_mean(entity, "density", 1);
        entity.ignore_rest();
    }
    Medium medium = read_coefficients(entity, context);
    medium.absorption = checked_color(density * glm::dvec3(medium.absorption), entity);
    medium.scattering = checked_color(density * glm::dvec3(medium.scattering), entity);
    medium.anisotropy = entity.number("g", 0, {-1, 1});
    if (std::abs(medium.anisotropy) > 0.99f) context.warnings.note(Correction::pbrt_medium_anisotropy);
    entity.warn_of_unused(context.warnings);
    return medium;
}

}  // namespace

std::optional<Medium> preset_medium(std::string_view name) {
    const Preset* preset = std::ranges::find(presets, name, &Preset::name);
    if (preset == std::end(presets)) return std::nullopt;
    return Medium{.absorption = preset->absorption, .scattering = preset->scattering};
}

MediumId Media::find(const Reference& reference) {
    if (reference.name.empty()) return none;
    const auto [entry, is_new] = made_.try_emplace(reference.name, none);
    if (!is_new) return entry->second;
    if (std::optional<Medium> medium = read_medium(resolve(description_.media, reference, "medium"), context_)) {
        medium->name = reference.name;
        entry->second = add(context_.scene.media, *medium);
    }
    return entry->second;
}

std::optional<MediumBoundary> Media::boundary_of(const Appearance& appearance) {
    const MediumId inside = find(appearance.inside), outside = find(appearance.outside);
    if (inside == outside) return std::nullopt;
    return MediumBoundary{inside, outside};
}

}  // namespace tintype::pbrt
