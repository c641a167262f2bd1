#include "image/image.h"

#include <cmath>
#include <limits>
#include <span>

namespace tintype {
namespace {

template <class Pixel>
FloatImage decode(const Raster<Pixel>& image, bool srgb) {
    FloatImage decoded(image.size);
    for (size_t i = 0; i < image.pixels.size(); ++i) {
        const glm::vec4 v = glm::vec4(image.pixels[i]) / float{std::numeric_limits<typename Pixel::value_type>::max()};
        decoded.pixels[i] = srgb ? glm::vec4(srgb_to_linear(glm::vec3(v)), v.a) : v;
    }
    return decoded;
}

FloatImage decode(const FloatImage& image, bool /*srgb*/) { return image; }

}  // namespace

uint64_t pixel_bytes(const Image& image) {
    return std::visit([](const auto& raster) { return std::span(raster.pixels).size_bytes(); }, image);
}

glm::ivec2 size_of(const Image& image) {
    return std::visit([](const auto& raster) { return raster.size; }, image);
}

FloatImage to_float(const Image& image, bool srgb) {
    return std::visit([&](const auto& raster) { return decode(raster, srgb); }, image);
}

float srgb_to_linear(float encoded) {
    return encoded <= 0.04045f ? encoded / 12.92f : std::pow((encoded + 0.055f) / 1.055f, 2.4f);
}

}  // namespace tintype
