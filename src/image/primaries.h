#pragma once

#include <array>
#include <glm/mat3x3.hpp>

#include "image/image.h"

namespace tintype {

/// The CIE 1931 x and y of a colour space's red, green, blue and white.
using Chromaticities = std::array<glm::dvec2, 4>;

inline constexpr Chromaticities rec709_chromaticities{{{0.64, 0.33}, {0.3, 0.6}, {0.15, 0.06}, {0.3127, 0.329}}};

/// Takes light from that space to Rec. 709. Its white keeps its tint.
glm::dmat3 light_to_rec709(const Chromaticities& space);

/// The same for a reflectance, whose white stays white.
glm::dmat3 reflectance_to_rec709(const Chromaticities& space);

/// Whether colours need converting: the space is a real one, and not Rec. 709 to within a file's rounding.
bool differs_from_rec709(const Chromaticities& space);

/// Multiplies each colour by `matrix`, and clips what falls outside the gamut.
void convert_colors(FloatImage& image, const glm::dmat3& matrix);

}  // namespace tintype
