#pragma once

#include <glm/mat3x3.hpp>
#include <optional>
#include <string_view>

namespace tintype::pbrt {

enum class ColorSpace : uint8_t { srgb, dci_p3, rec2020, aces };

std::optional<ColorSpace> named_color_space(std::string_view name);

/// Takes light from that space to Rec. 709. As in pbrt, there is no adaptation between white points.
glm::dmat3 to_rec709(ColorSpace space);

}  // namespace tintype::pbrt
