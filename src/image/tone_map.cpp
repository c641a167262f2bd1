#include "image/tone_map.h"

#include <tbb/parallel_for.h>

#include <glm/common.hpp>
#include <glm/exponential.hpp>
#include <glm/mat3x3.hpp>

namespace tintype {
namespace {

namespace curves {
using namespace glm;
#include "tone_curves.glsl"
}  // namespace curves

glm::u8vec4 develop_pixel(glm::vec4 linear, const Look& look) {
    linear = glm::mix(linear, glm::vec4(0), glm::isnan(linear));
    // The curves are not linear, so they must see the surface's own colour, or edges would come out dark.
    const float alpha = glm::clamp(linear.a, 0.0f, 1.0f);
    const glm::vec3 straight = glm::vec3(linear) / (alpha > 0 ? alpha : 1);
    const glm::vec3 shown = curves::to_display(straight, look.exposure, static_cast<int>(look.tone_map));
    return {glm::vec4(shown, alpha) * 255.0f + 0.5f};
}

}  // namespace

ByteImage develop(const FloatImage& linear, const Look& look) {
    ByteImage picture(linear.size);
    tbb::parallel_for(0, linear.size.y, [&](int y) {
        for (int x = 0; x < linear.size.x; ++x) picture.at(x, y) = develop_pixel(linear.at(x, y), look);
    });
    return picture;
}

}  // namespace tintype
