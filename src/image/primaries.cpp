#include "image/primaries.h"

#include <algorithm>
#include <cfloat>
#include <cmath>
#include <glm/common.hpp>
#include <glm/geometric.hpp>
#include <glm/matrix.hpp>

namespace tintype {
namespace {

glm::dmat3 to_xyz(const Chromaticities& space) {
    const auto xyz = [&](int i) { return glm::dvec3(space[i], 1 - space[i].x - space[i].y); };
    const glm::dvec3 weights = glm::inverse(glm::dmat3(xyz(0), xyz(1), xyz(2))) * xyz(3) / space[3].y;
    return {xyz(0) * weights[0], xyz(1) * weights[1], xyz(2) * weights[2]};
}

}  // namespace

glm::dmat3 light_to_rec709(const Chromaticities& space) {
    return glm::inverse(to_xyz(rec709_chromaticities)) * to_xyz(space);
}

glm::dmat3 reflectance_to_rec709(const Chromaticities& space) {
    const glm::dmat3 matrix = light_to_rec709(space);
    const glm::dvec3 white = matrix * glm::dvec3(1);
    return {matrix[0] / white, matrix[1] / white, matrix[2] / white};
}

bool differs_from_rec709(const Chromaticities& space) {
    const auto is_near = [](glm::dvec2 a, glm::dvec2 b) { return glm::distance(a, b) < 5e-4; };
    return std::isfinite(glm::determinant(reflectance_to_rec709(space))) &&
           !std::ranges::equal(space, rec709_chromaticities, is_near);
}

void convert_colors(FloatImage& image, const glm::dmat3& matrix) {
    for (glm::vec4& texel : image.pixels) {
        texel = {glm::vec3(glm::clamp(matrix * glm::dvec3(texel), 0.0, double{FLT_MAX})), texel.a};
    }
}

}  // namespace tintype
