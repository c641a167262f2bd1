#include "image/tone_map.h"

#include <tbb/parallel_for.h>

#include <glm/common.hpp>
#include <glm/exponential.hpp>
#include <glm/mat3x3.hpp>

namespace tintype {
namespace {

namespace curves {
using namespace glm;
#include <glm/geometric.hpp>
#include "tone_curves.glsl"
}  // namespace curves

glm::vec4 develop_pixel(glm::vec4 linear, const Look& look) {
    return curves::to_picture(glm::mix(linear, glm::vec4(0), glm::isnan(linear)), look.exposure,
                              static_cast<int>(look.tone_map), look.backing.premultiplied(),
                              look.backing.has_loose_light);
}

template <class Pixel, class Develop>
Raster<Pixel> for_each_pixel(glm::ivec2 size, const Develop& develop_at) {
    Raster<Pixel> picture(size);
    tbb::parallel_for(0, size.y, [&](int y) {
        for (int x = 0; x < size.x; ++x) picture.at(x, y) = develop_at(x, y);
    });
    return picture;
}

}  // namespace

ByteImage develop(const FloatImage& linear, const Look& look) {
    return for_each_pixel<glm::u8vec4>(linear.size, [&](int x, int y) {
        const glm::vec4 own = linear.at(x, y);
        const bool dithers = look.dither && curves::has_gradient(own, linear.at(std::max(x - 1, 0), y),
                                                                 linear.at(x, std::max(y - 1, 0)));
        const float offset = dithers ? curves::dither_at(x, y) : 0;
        return develop_pixel(own, look) * 255.0f + 0.5f + offset;
    });
}

WordImage develop_deeply(const FloatImage& linear, const Look& look) {
    return for_each_pixel<glm::u16vec4>(
        linear.size, [&](int x, int y) { return develop_pixel(linear.at(x, y), look) * 65535.0f + 0.5f; });
}

FloatImage backed(FloatImage linear, const Backing& backing) {
    if (!backing.color) return linear;
    for (glm::vec4& pixel : linear.pixels) pixel = {glm::vec3(pixel) + (1 - pixel.a) * *backing.color, 1};
    return linear;
}

glm::vec3 linear_to_srgb(glm::vec3 linear) { return curves::encode_srgb(linear); }

}  // namespace tintype
