#include "import/pbrt/colors.h"

#include <fmt/core.h>

#include <algorithm>
#include <glm/common.hpp>

#include "import/spectra.h"

namespace tintype::pbrt {
namespace {

using Spectrum = std::vector<SpectralSample>;

/// eta is the measured spectrum's colour in daylight, and k makes the reflection head-on the right colour.
constexpr std::pair<std::string_view, glm::dvec3> metals[] = {
    {"metal-Ag-eta", {0.128, 0.124, 0.151}},   {"metal-Ag-k", {4.094, 3.327, 2.408}},
    {"metal-Al-eta", {1.407, 0.927, 0.584}},   {"metal-Al-k", {7.684, 6.596, 5.331}},
    {"metal-Au-eta", {0.08, 0.405, 1.561}},    {"metal-Au-k", {5.551, 2.338, 1.718}},
    {"metal-Cu-eta", {0.105, 0.978, 1.205}},   {"metal-Cu-k", {2.854, 2.624, 2.361}},
    {"metal-MgO-eta", {1.734, 1.741, 1.754}},  {"metal-MgO-k", {0, 0, 0}},
    {"metal-TiO2-eta", {2.86, 2.957, 3.186}},  {"metal-TiO2-k", {0, 0, 0}},
    {"metal-CuZn-eta", {0.444, 0.527, 1.094}}, {"metal-CuZn-k", {3.695, 2.765, 1.829}},
};

constexpr std::pair<std::string_view, float> abbe_numbers[] = {
    {"glass-BK7", 64.17f}, {"glass-BAF10", 47.11f}, {"glass-FK51A", 84.47f}, {"glass-LASF9", 32.17f},
    {"glass-F5", 32.25f},  {"glass-F10", 28.53f},   {"glass-F11", 25.68f},
};

/// CIE 1931 chromaticities.
constexpr std::pair<std::string_view, glm::dvec2> illuminants[] = {
    {"stdillum-A", {0.44757, 0.40745}},    {"stdillum-D50", {0.34567, 0.35850}}, {"stdillum-D65", {0.31271, 0.32902}},
    {"stdillum-F1", {0.31310, 0.33727}},   {"stdillum-F2", {0.37208, 0.37529}},  {"stdillum-F3", {0.40910, 0.39430}},
    {"stdillum-F4", {0.44018, 0.40329}},   {"stdillum-F5", {0.31379, 0.34531}},  {"stdillum-F6", {0.37790, 0.38835}},
    {"stdillum-F7", {0.31292, 0.32933}},   {"stdillum-F8", {0.34588, 0.35875}},  {"stdillum-F9", {0.37417, 0.37281}},
    {"stdillum-F10", {0.34609, 0.35986}},  {"stdillum-F11", {0.38052, 0.37713}}, {"stdillum-F12", {0.43695, 0.40441}},
    {"illum-acesD60", {0.32168, 0.33767}},
};

template <class Value, size_t size>
std::optional<Value> look_up(const std::pair<std::string_view, Value> (&table)[size], std::string_view name) {
    for (const auto& [key, value] : table) {
        if (key == name) return value;
    }
    return std::nullopt;
}

/// Empty unless the parameter is a spectrum given by name.
std::string_view name_of(const Parameter& parameter) {
    const bool named = parameter.type == ValueType::spectrum && !parameter.strings.empty();
    return named ? parameter.strings.front() : std::string_view();
}

std::vector<double> read_spectrum_file(const Parameter& parameter, const Context& context) {
    const auto file = context.locate(name_of(parameter), parameter.where);
    if (!file) {
        throw parameter.error(
            fmt::format("names \"{}\", which is neither a known spectrum nor a file", name_of(parameter)),
            "correct the name, or give the colour as rgb");
    }
    return tintype::read_spectrum_file(*file);
}

Spectrum sampled_spectrum(const Parameter& parameter, const Context& context) {
    const std::vector<double> numbers =
        parameter.strings.empty() ? parameter.numbers : read_spectrum_file(parameter, context);
    if (numbers.size() < 4 || numbers.size() % 2 != 0) {
        throw parameter.error("is not a spectrum", "give two or more pairs of a wavelength in nanometres and a value");
    }
    Spectrum spectrum;
    for (size_t i = 0; i < numbers.size(); i += 2) spectrum.push_back({numbers[i], numbers[i + 1]});
    if (!std::ranges::is_sorted(spectrum, {}, &SpectralSample::nanometres)) {
        throw parameter.error("has wavelengths that do not increase", "sort them");
    }
    if (spectrum.back().nanometres < 360 || spectrum.front().nanometres > 830) {
        context.warnings.add({parameter.where.text(), "a spectrum lies wholly outside visible light",
                              "give its wavelengths in nanometres"});
    }
    return spectrum;
}

/// An rgb parameter as it is written, or a float as a grey.
glm::dvec3 written_color(const Parameter& parameter) {
    const std::vector<double>& numbers = parameter.numbers;
    const bool grey = parameter.type == ValueType::number && numbers.size() == 1;
    if (!grey && (parameter.type != ValueType::rgb || numbers.size() != 3)) {
        throw parameter.error("is not a colour", fmt::format("write it as \"rgb {}\" [0.8 0.5 0.2]", parameter.name));
    }
    if (std::ranges::min(numbers) < 0) throw parameter.error("is negative", "use 0 or more");
    return grey ? glm::dvec3(numbers[0]) : glm::dvec3(numbers[0], numbers[1], numbers[2]);
}

double temperature_of(const Parameter& parameter) {
    if (parameter.numbers.size() == 1 && parameter.numbers.front() > 0) return parameter.numbers.front();
    throw parameter.error("must be one temperature", "give it in kelvins, and put any factor in \"float scale\"");
}

glm::dvec3 into_gamut(glm::dvec3 color, const Parameter& parameter, const Context& context) {
    const glm::dvec3 clipped = glm::max(color, 0.0);
    if (glm::length(color - clipped) > 0.02 * glm::length(clipped)) {
        context.warnings.add({parameter.where.text(), "colours outside Rec. 709 are clipped to it", ""});
    }
    return clipped;
}

glm::dvec3 unit_luminance(glm::dvec3 color) {
    return luminance_of(color) > 0 ? color / luminance_of(color) : glm::dvec3(0);
}

}  // namespace

std::optional<glm::dvec3> metal_spectrum(std::string_view name) { return look_up(metals, name); }

glm::dvec3 factor_color(const Parameter& parameter, const Context& context) {
    const std::string_view name = name_of(parameter);
    if (const auto metal = metal_spectrum(name)) return *metal;
    if (look_up(abbe_numbers, name)) return glm::dvec3(*named_dielectric(name));

    glm::dvec3 color;
    if (parameter.type == ValueType::blackbody) {
        const double kelvin = std::max(temperature_of(parameter), 1.0);
        color = blackbody_to_rgb(kelvin) / blackbody_peak(kelvin) / chromaticity_to_rgb(1 / 3.0, 1 / 3.0);
    } else if (parameter.type == ValueType::spectrum) {
        color = reflectance_to_rgb(sampled_spectrum(parameter, context));
    } else {
        const glm::dmat3 matrix = to_rec709(parameter.color_space);
        color = matrix * written_color(parameter) / (matrix * glm::dvec3(1));
    }
    return into_gamut(color, parameter, context);
}

glm::dvec3 light_color(const Parameter& parameter, const Context& context) {
    glm::dvec3 color;
    if (const auto white = look_up(illuminants, name_of(parameter))) {
        color = chromaticity_to_rgb(white->x, white->y);
    } else if (parameter.type == ValueType::blackbody) {
        color = unit_luminance(blackbody_to_rgb(temperature_of(parameter)));
    } else if (parameter.type == ValueType::spectrum) {
        color = unit_luminance(emission_to_rgb(sampled_spectrum(parameter, context)));
    } else {
        color = to_rec709(parameter.color_space) * written_color(parameter);
    }
    return into_gamut(color, parameter, context);
}

RefractiveIndex refractive_index(const Parameter& parameter, const Context& context) {
    const std::string_view name = name_of(parameter);
    if (const auto abbe = look_up(abbe_numbers, name)) return {*named_dielectric(name), 20 / *abbe};

    double ior = 0, dispersion = 0;
    if (parameter.type == ValueType::spectrum && !metal_spectrum(name)) {
        const Spectrum spectrum = sampled_spectrum(parameter, context);
        const auto at = [&](double nanometres) {
            return value_at(spectrum, std::clamp(nanometres, spectrum.front().nanometres, spectrum.back().nanometres));
        };
        ior = at(587.6);
        if (ior > 1) dispersion = std::clamp(20 * (at(486.1) - at(656.3)) / (ior - 1), 0.0, 20.0);
    } else {
        ior = luminance_of(factor_color(parameter, context));
    }
    if (ior == 0) return {1};  // as pbrt has it
    if (ior < 0.01 || ior > 100) throw parameter.error(fmt::format("is out of range at {:g}", ior), "glass is 1.5");
    return {static_cast<float>(ior), static_cast<float>(dispersion)};
}

glm::vec3 checked_color(glm::dvec3 color, const Entity& entity) {
    if (glm::all(glm::lessThanEqual(glm::abs(color), glm::dvec3(1e30)))) return color;
    throw Error(entity.problem("comes to more than 1e30", "lower its scale"));
}

}  // namespace tintype::pbrt
