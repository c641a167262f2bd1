#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>

#include "core/text.h"
#include "image/formats/formats.h"

// Portable float map: "PF" (RGB) or "Pf" (grey), width, height and a scale that is negative for little-endian data,
// then float32 rows from the bottom up.

namespace tintype {
namespace {

constexpr bool host_is_little_endian = std::endian::native == std::endian::little;

/// Takes the next word of the header, and leaves the white space after it.
std::string_view take_word(std::string_view& rest) {
    constexpr std::string_view space = " \t\r\n";
    const size_t start = rest.find_first_not_of(space);
    const size_t end = rest.find_first_of(space, start);
    if (end == std::string_view::npos) throw damaged_image("PFM", "it ends in its header");
    const std::string_view word = rest.substr(start, end - start);
    rest.remove_prefix(end);
    return word;
}

float take_float(std::string_view& rest, bool swap) {
    std::array<char, 4> bytes{rest[0], rest[1], rest[2], rest[3]};
    rest.remove_prefix(bytes.size());
    if (swap) std::ranges::reverse(bytes);
    return std::bit_cast<float>(bytes);
}

struct Header {
    glm::ivec2 size;
    size_t channels;
    double scale;
};

Header take_header(std::string_view& bytes) {
    const size_t channels = take_word(bytes) == "PF" ? 3 : 1;
    const std::optional<int64_t> width = parse_integer(take_word(bytes));
    const std::optional<int64_t> height = parse_integer(take_word(bytes));
    const std::optional<double> scale = parse_double(take_word(bytes));
    if (!width || !height || !scale || *scale == 0) throw damaged_image("PFM", "its header lacks a size or a scale");

    // One character ends the header, or the rest of its line; only the length tells that from data that begins so.
    const size_t pixel_bytes = channels * sizeof(float), line_feed = bytes.find_first_not_of(" \t\r");
    const bool whole_line =
        line_feed < bytes.size() && bytes[line_feed] == '\n' && (bytes.size() - line_feed - 1) % pixel_bytes == 0;
    bytes.remove_prefix(whole_line ? line_feed + 1 : 1);
    return {checked_image_size(*width, *height, bytes.size() / pixel_bytes), channels, *scale};
}

}  // namespace

ImageLayout measure_pfm(std::string_view bytes) { return {take_header(bytes).size, sizeof(glm::vec4)}; }

Image decode_pfm(std::string_view bytes) {
    const Header header = take_header(bytes);
    FloatImage image(header.size);
    const bool swap = (header.scale < 0) != host_is_little_endian, grey = header.channels == 1;
    const auto next = [&] { return take_float(bytes, swap) * static_cast<float>(std::abs(header.scale)); };
    for (int y = image.size.y - 1; y >= 0; --y) {
        for (int x = 0; x < image.size.x; ++x) {
            const float first = next();
            image.at(x, y) = grey ? glm::vec4{first, first, first, 1} : glm::vec4{first, next(), next(), 1};
        }
    }
    return image;
}

std::string encode_pfm(const FloatImage& linear) {
    constexpr size_t pixel_bytes = 3 * sizeof(float);
    std::string bytes =
        fmt::format("PF\n{} {}\n{}\n", linear.size.x, linear.size.y, host_is_little_endian ? "-1.0" : "1.0");
    bytes.reserve(bytes.size() + linear.pixels.size() * pixel_bytes);
    for (int y = linear.size.y - 1; y >= 0; --y) {
        for (int x = 0; x < linear.size.x; ++x) {
            bytes.append(reinterpret_cast<const char*>(&linear.at(x, y)), pixel_bytes);
        }
    }
    return bytes;
}

}  // namespace tintype
