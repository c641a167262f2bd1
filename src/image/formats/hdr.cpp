#include <algorithm>
#include <array>
#include <cmath>
#include <glm/vec3.hpp>
#include <span>
#include <vector>

#include "core/text.h"
#include "image/formats/formats.h"

// Reads Radiance's RGBE pictures: lines of text, a blank one, the size, then rows of four bytes a pixel, which may be
// run-length coded a channel at a time. stb counts its floats' bytes in an int, which a 16K environment overflows.

namespace tintype {
namespace {

constexpr uint64_t most_pixels_per_byte = 16;  // a run of 127 takes two bytes in each channel

std::string_view take(std::string_view& rest, size_t count) {
    if (count > rest.size()) throw damaged_image("HDR", "it ends early");
    const std::string_view taken = rest.substr(0, count);
    rest.remove_prefix(count);
    return taken;
}

std::string_view take_line(std::string_view& rest) {
    return trim(take(rest, std::min(rest.find('\n'), rest.size()) + 1));
}

/// Leaves the rows in `rest`.
glm::ivec2 take_header(std::string_view& rest) {
    for (std::string_view line; !(line = take_line(rest)).empty();) {
        if (line.starts_with("FORMAT=") && line != "FORMAT=32-bit_rle_rgbe") {
            throw Error({"", "the HDR image does not hold RGB", "convert it to EXR"});
        }
    }
    const std::string_view size = take_line(rest);
    const size_t across = size.find("+X ");
    if (!size.starts_with("-Y ") || across == std::string_view::npos) {
        throw damaged_image("HDR", "or of a rare kind: its size is not written as -Y ROWS +X COLUMNS");
    }
    const std::optional<int64_t> height = parse_integer(trim(size.substr(3, across - 3)));
    const std::optional<int64_t> width = parse_integer(trim(size.substr(across + 3)));
    if (!width || !height) throw damaged_image("HDR", "its size is not two numbers");
    return checked_image_size(*width, *height, rest.size() * most_pixels_per_byte);
}

void take_runs(std::string_view& rest, std::span<glm::u8vec4> row, int channel) {
    while (!row.empty()) {
        const auto code = static_cast<uint8_t>(take(rest, 1).front());
        const bool repeats = code > 128;
        const size_t count = repeats ? code - 128 : code;
        if (count == 0 || count > row.size()) throw damaged_image("HDR", "a run does not fit its row");
        const std::string_view values = take(rest, repeats ? 1 : count);
        for (size_t x = 0; x < count; ++x) row[x][channel] = values[repeats ? 0 : x];
        row = row.subspan(count);
    }
}

/// A coded row starts with 2, 2 and its width in 15 bits, which no properly scaled pixel does.
void take_row(std::string_view& rest, std::span<glm::u8vec4> row) {
    const bool may_be_coded = row.size() >= 8 && row.size() < 0x8000 && rest.size() >= 4;
    if (!may_be_coded || !rest.starts_with("\2\2") || (rest[2] & 0x80) != 0) {
        take(rest, row.size_bytes()).copy(reinterpret_cast<char*>(row.data()), row.size_bytes());
        return;
    }
    const std::string_view start = take(rest, 4);
    if (static_cast<uint8_t>(start[2]) * size_t{256} + static_cast<uint8_t>(start[3]) != row.size()) {
        throw damaged_image("HDR", "a row has the wrong width");
    }
    for (int channel = 0; channel < 4; ++channel) take_runs(rest, row, channel);
}

}  // namespace

ImageLayout measure_hdr(std::string_view bytes) { return {take_header(bytes), sizeof(glm::vec4)}; }

Image decode_hdr(std::string_view bytes) {
    std::array<float, 256> scales{};  // an exponent of 0 is black
    for (int exponent = 1; exponent < 256; ++exponent) scales[exponent] = std::ldexp(1.0f, exponent - 136);

    FloatImage image;
    image.size = take_header(bytes);
    image.pixels.reserve(static_cast<size_t>(image.size.x) * image.size.y);  // untouched, if the file ends early
    std::vector<glm::u8vec4> row(image.size.x);
    for (int y = 0; y < image.size.y; ++y) {
        take_row(bytes, row);
        for (const glm::u8vec4 pixel : row) image.pixels.emplace_back(glm::vec3(pixel) * scales[pixel.a], 1);
    }
    return image;
}

}  // namespace tintype
