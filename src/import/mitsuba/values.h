#pragma once

#include <glm/mat3x3.hpp>
#include <optional>

#include "import/mitsuba/element.h"
#include "import/mitsuba/plugin.h"

namespace tintype::mitsuba {

/// What a <float>, <point>, <rgb>, <transform> or the like holds; unset for any other tag. Throws Error.
std::optional<Value> read_value(const Element& element, Warnings& warnings);

/// From wavelengths in nanometres alternating with values. Throws Error, naming `where`.
SampledSpectrum to_spectrum(const std::vector<double>& pairs, const std::string& where);

/// The right-handed axes that Mitsuba puts around a unit vector, which is the third (Duff et al. 2017).
glm::dmat3 axes_around(glm::dvec3 z);

/// The linear part at the scale of its x axis.
glm::dmat3 unscaled(const glm::dmat4& transform);

/// Whether it only turns, mirrors and scales evenly.
bool keeps_angles(const glm::dmat4& transform, double tolerance = 1e-3);

/// An invertible matrix without its scale and shear. A mirror stays one.
glm::dmat3 orthonormal(const glm::dmat3& axes);

}  // namespace tintype::mitsuba
