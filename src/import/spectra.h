#pragma once

#include <glm/vec3.hpp>
#include <optional>
#include <span>
#include <string_view>
#include <vector>

#include "core/files.h"

// Spectra as linear Rec. 709 colours. One outside that gamut has a negative component, which the caller must clamp.

namespace tintype {

/// A spectrum is linear between its samples, whose wavelengths increase, and zero outside them.
struct SpectralSample {
    double nanometres = 0;
    double value = 0;
};

/// Wavelengths and values in turn, among comments that start with #. Throws Error.
std::vector<double> read_spectrum_file(const fs::path& file);

double value_at(std::span<const SpectralSample> spectrum, double nanometres);

/// The colour of a surface with this reflectance in daylight (D65). A constant 1 gives (1, 1, 1).
glm::dvec3 reflectance_to_rgb(std::span<const SpectralSample> spectrum);

/// The colour of this light. A constant 1 has luminance 1, and is slightly pink beside daylight.
glm::dvec3 emission_to_rgb(std::span<const SpectralSample> spectrum);

/// As emission_to_rgb, for Planck's law in W / (m^2 sr nm).
glm::dvec3 blackbody_to_rgb(double kelvin);

/// Planck's law at its peak, in W / (m^2 sr nm).
double blackbody_peak(double kelvin);

/// The colour of luminance 1 at CIE 1931 chromaticity (x, y).
glm::dvec3 chromaticity_to_rgb(double x, double y);

double luminance_of(glm::dvec3 rgb);

/// A conductor's index of refraction, eta + i k.
struct ComplexIndex {
    glm::vec3 eta{0}, k{1};
};

/// By chemical symbol, as Mitsuba names them: "Au", "CuZn", "TiO2", "a-C", "Cu_palik". Case does not matter.
std::optional<ComplexIndex> named_conductor(std::string_view name);

/// The index of refraction of one of Mitsuba's materials ("water", "bk7", "acrylic glass") or of pbrt's glasses
/// ("glass-BAF10"). Case does not matter.
std::optional<float> named_dielectric(std::string_view name);

}  // namespace tintype
