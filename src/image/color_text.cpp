#include "image/color_text.h"

#include <fmt/core.h>

#include <charconv>

#include "core/text.h"
#include "image/tone_map.h"

namespace tintype {

std::optional<glm::vec3> parse_hex_color(std::string_view text) {
    uint32_t bits = 0;
    if (text.size() != 7 || text[0] != '#' || std::from_chars(&text[1], text.end(), bits, 16).ptr != text.end())
        return std::nullopt;
    const auto channel = [&](int shift) { return srgb_to_linear(static_cast<float>(bits >> shift & 255) / 255); };
    return glm::vec3(channel(16), channel(8), channel(0));
}

std::optional<glm::vec3> parse_color(std::string_view text) {
    if (text.starts_with('#')) return parse_hex_color(text);
    if (text == "white" || text == "black") return glm::vec3(text == "white" ? 1 : 0);
    const std::vector<std::string_view> parts = split(text, ',');
    if (parts.size() != 1 && parts.size() != 3) return std::nullopt;
    glm::vec3 color;
    for (int i = 0; i < 3; ++i) {
        const std::optional<double> number = parse_double(trim(parts[i % parts.size()]));
        if (!number) return std::nullopt;
        color[i] = static_cast<float>(*number);
    }
    return color;
}

std::string color_text(glm::vec3 color) {
    const glm::ivec3 bytes(linear_to_srgb(color) * 255.0f + 0.5f);
    std::string hex = fmt::format("#{:02x}{:02x}{:02x}", bytes.r, bytes.g, bytes.b);
    return parse_hex_color(hex) == color ? hex : fmt::format("{},{},{}", color.r, color.g, color.b);
}

}  // namespace tintype
