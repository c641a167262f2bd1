#pragma once

#include <glm/ext/vector_uint4_sized.hpp>
#include <glm/vec2.hpp>
#include <glm/vec4.hpp>
#include <variant>
#include <vector>

namespace tintype {

/// Pixels in rows, top row first.
template <class Pixel>
struct Raster {
    glm::ivec2 size{0};
    std::vector<Pixel> pixels;

    Raster() = default;
    explicit Raster(glm::ivec2 extent, Pixel fill = Pixel{})
        : size(extent), pixels(static_cast<size_t>(extent.x) * extent.y, fill) {}

    Pixel& at(int x, int y) { return pixels[static_cast<size_t>(y) * size.x + x]; }
    const Pixel& at(int x, int y) const { return pixels[static_cast<size_t>(y) * size.x + x]; }
};

using ByteImage = Raster<glm::u8vec4>;
using WordImage = Raster<glm::u16vec4>;
using FloatImage = Raster<glm::vec4>;

/// RGBA at the depth that its file had, undecoded: whoever uses it knows whether it is colour or data.
using Image = std::variant<ByteImage, WordImage, FloatImage>;

glm::ivec2 size_of(const Image& image);
uint64_t pixel_bytes(const Image& image);

/// Integer texels become 0 to 1 and, with `srgb`, their colour is made linear. Float texels are copied.
FloatImage to_float(const Image& image, bool srgb);

float srgb_to_linear(float encoded);
inline glm::vec3 srgb_to_linear(glm::vec3 encoded) {
    return {srgb_to_linear(encoded.r), srgb_to_linear(encoded.g), srgb_to_linear(encoded.b)};
}

}  // namespace tintype
