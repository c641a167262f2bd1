#pragma once

#include <glm/vec3.hpp>
#include <optional>
#include <string>
#include <string_view>

// Linear colours as people write them.

namespace tintype {

/// "#rrggbb", which is sRGB.
std::optional<glm::vec3> parse_hex_color(std::string_view text);

/// That, "white", "black", a linear grey level or linear "R,G,B".
std::optional<glm::vec3> parse_color(std::string_view text);

/// What `parse_color` reads as the same bits: hexadecimal if that will do.
std::string color_text(glm::vec3 color);

}  // namespace tintype
