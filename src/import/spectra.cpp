#include "import/spectra.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cfloat>
#include <cmath>
#include <glm/geometric.hpp>
#include <glm/mat3x3.hpp>

#include "core/error.h"
#include "core/text.h"
#include "import/word_reader.h"

namespace tintype {
namespace {

constexpr int shortest = 360, longest = 830;  // nanometres

/// The CIE 1931 observer, by the multi-lobe fit of Wyman, Sloan and Shirley (2013).
glm::dvec3 color_matching(double nanometres) {
    const auto lobe = [&](double peak, double inverse_width_below, double inverse_width_above) {
        const double t = (nanometres - peak) * (nanometres < peak ? inverse_width_below : inverse_width_above);
        return std::exp(-t * t / 2);
    };
    return {
        0.362 * lobe(442.0, 0.0624, 0.0374) + 1.056 * lobe(599.8, 0.0264, 0.0323) - 0.065 * lobe(501.1, 0.0490, 0.0382),
        0.821 * lobe(568.8, 0.0213, 0.0247) + 0.286 * lobe(530.9, 0.0613, 0.0322),
        1.217 * lobe(437.0, 0.0845, 0.0278) + 0.681 * lobe(459.0, 0.0385, 0.0725)};
}

/// CIE standard illuminant D65.
double daylight(int nanometres) {
    static constexpr std::array every_10_nm{
        46.64,  52.09,  49.98,  54.65,  82.75,  91.49,  93.43,  86.68,  104.87, 117.01, 117.81, 114.86,
        115.92, 108.81, 109.35, 107.80, 104.79, 107.69, 104.41, 104.05, 100.00, 96.33,  95.79,  88.69,
        90.01,  89.60,  87.70,  83.29,  83.70,  80.03,  80.21,  82.28,  78.28,  69.72,  71.61,  74.35,
        61.60,  69.89,  75.09,  63.59,  46.42,  66.81,  63.38,  64.30,  59.45,  51.96,  57.44,  60.31};
    const size_t below = (nanometres - shortest) / 10;
    return std::lerp(every_10_nm[below], every_10_nm[std::min(below + 1, every_10_nm.size() - 1)],
                     nanometres % 10 / 10.0);
}

/// In W / (m^2 sr nm).
double planck(double nanometres, double kelvin) {
    constexpr double c1 = 1.191042972e20, c2 = 1.438776877e7;  // 2 h c^2 and h c / k, in nanometres
    return c1 / (std::pow(nanometres, 5) * std::expm1(c2 / (nanometres * kelvin)));
}

glm::dvec3 xyz_to_rgb(glm::dvec3 xyz) {
    return xyz * glm::dmat3(3.2404542, -1.5371385, -0.4985314,  //
                            -0.9692660, 1.8760108, 0.0415560,   //
                            0.0556434, -0.2040259, 1.0572252);
}

/// A constant 1 gives (1, 1, 1) in XYZ, as it does with the tabulated observer.
template <class Spectrum>
glm::dvec3 integrate_to_rgb(const Spectrum& spectrum) {
    glm::dvec3 xyz(0), total(0);
    for (int nanometres = shortest; nanometres <= longest; ++nanometres) {
        const glm::dvec3 response = color_matching(nanometres);
        xyz += response * spectrum(nanometres);
        total += response;
    }
    return xyz_to_rgb(xyz / total);
}

}  // namespace

std::vector<double> read_spectrum_file(const fs::path& file) {
    const std::string text = read_text_file(file);
    WordReader words(text);
    std::vector<double> numbers;
    for (std::string_view word; !(word = words.next_word()).empty();) {
        if (const size_t comment = word.find('#'); comment != word.npos) {
            words.rest_of_line();
            if (word = word.substr(0, comment); word.empty()) continue;
        }
        const std::optional<double> number = parse_double(word);
        if (!number || std::abs(*number) > FLT_MAX) {
            throw Error({fmt::format("{}:{}", file.string(), words.line()),
                         fmt::format("\"{:.40}\" is not a finite number", word),
                         word.find(',') != word.npos ? "use decimal points, and spaces between numbers"
                                                     : "list wavelengths and values"});
        }
        numbers.push_back(*number);
    }
    return numbers;
}

double value_at(std::span<const SpectralSample> spectrum, double nanometres) {
    const auto above = std::ranges::lower_bound(spectrum, nanometres, {}, &SpectralSample::nanometres);
    if (above == spectrum.end()) return 0;
    if (above->nanometres == nanometres) return above->value;
    if (above == spectrum.begin()) return 0;
    const SpectralSample& below = above[-1];
    return std::lerp(below.value, above->value,
                     (nanometres - below.nanometres) / (above->nanometres - below.nanometres));
}

glm::dvec3 reflectance_to_rgb(std::span<const SpectralSample> spectrum) {
    static const glm::dvec3 white = integrate_to_rgb(daylight);
    return integrate_to_rgb([&](int nanometres) { return value_at(spectrum, nanometres) * daylight(nanometres); }) /
           white;
}

glm::dvec3 emission_to_rgb(std::span<const SpectralSample> spectrum) {
    return integrate_to_rgb([&](int nanometres) { return value_at(spectrum, nanometres); });
}

glm::dvec3 blackbody_to_rgb(double kelvin) {
    if (!(kelvin > 0)) return glm::dvec3(0);
    return integrate_to_rgb([&](int nanometres) { return planck(nanometres, kelvin); });
}

double blackbody_peak(double kelvin) {
    constexpr double wien = 2.897771955e6;  // nanometre kelvins
    return planck(wien / kelvin, kelvin);
}

glm::dvec3 chromaticity_to_rgb(double x, double y) { return xyz_to_rgb({x / y, 1, (1 - x - y) / y}); }

double luminance_of(glm::dvec3 rgb) { return glm::dot(rgb, {0.2126729, 0.7151522, 0.0721750}); }

}  // namespace tintype
