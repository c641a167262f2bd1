#include "import/pbrt/sky.h"

#include <tbb/parallel_for.h>

#include <algorithm>
#include <cmath>
#include <glm/matrix.hpp>
#include <numbers>

#include "import/spectra.h"

namespace tintype::pbrt {
namespace {

using std::numbers::pi;

constexpr int least_rows = 256, most_rows = 2048;
constexpr int fine_steps = 24;  // samples across a texel that a sun touches

/// The texel of an equal-area image of `size` by `size` in which a direction lies.
glm::ivec2 texel_towards(glm::dvec3 direction, int size) {
    const glm::vec3 d = glm::normalize(direction);
    const float radius = std::sqrt((d.x * d.x + d.y * d.y) / (1 + std::abs(d.z)));  // sqrt(1 - |z|), without cancelling
    const float v = radius * std::atan2(std::abs(d.y), std::abs(d.x)) * static_cast<float>(2 / pi), u = radius - v;
    const glm::vec2 folded = d.z >= 0 ? glm::vec2(u, v) : glm::vec2(1 - v, 1 - u);
    const glm::vec2 square(std::copysign(folded.x, d.x), std::copysign(folded.y, d.y));
    return glm::clamp(glm::ivec2((square + 1.0f) / 2.0f * static_cast<float>(size)), 0, size - 1);
}

/// Each edge of the square is folded onto itself.
glm::ivec2 wrap_octahedral(glm::ivec2 texel, int size) {
    for (int axis = 0; axis < 2; ++axis) {
        if (texel[axis] >= 0 && texel[axis] < size) continue;
        texel[axis] = (texel[axis] < 0 ? 0 : 2 * size) - 1 - texel[axis];
        texel[1 - axis] = size - 1 - texel[1 - axis];
    }
    return glm::clamp(texel, 0, size - 1);
}

/// Marks the texels within `reach` of one that stands out and holds enough of the light for its loss to show.
Raster<uint8_t> mark_suns(const FloatImage& image, int reach) {
    const auto energy = [](glm::vec4 texel) { return static_cast<double>(texel.r) + texel.g + texel.b; };
    double total = 0;
    for (const glm::vec4 texel : image.pixels) total += energy(texel);
    const double threshold = total * std::max(1e-4, 4 / static_cast<double>(image.pixels.size()));

    const int size = image.size.x;
    Raster<uint8_t> marks(image.size);
    for (int y = 0; y < size; ++y) {
        for (int x = 0; x < size; ++x) {
            if (energy(image.at(x, y)) <= threshold) continue;
            for (int i = 0, side = 2 * reach + 1; i < side * side; ++i) {
                const glm::ivec2 near = wrap_octahedral({x - reach + i % side, y - reach + i / side}, size);
                marks.at(near.x, near.y) = 1;
            }
        }
    }
    return marks;
}

/// Averages an equal-area image over the texels of a latitude-longitude one.
class Resampler {
public:
    Resampler(const Sky& sky, const glm::dmat3& to_world, glm::ivec2 size)
        : image_(sky.image),
          to_sky_(glm::inverse(sky.to_world) * to_world),
          size_(size),
          shrink_((image_.size.x + size.y - 1) / size.y),
          suns_(mark_suns(image_, 2 * shrink_)) {}

    glm::vec3 average(glm::ivec2 texel) const {
        const glm::ivec2 middle = source_of(glm::dvec2(texel) + 0.5);
        const int steps = shrink_ * (suns_.at(middle.x, middle.y) != 0 ? fine_steps : 1) + 1;
        glm::dvec3 sum(0);
        double weights = 0;
        for (int row = 0; row < steps; ++row) {
            const double y = texel.y + (row + 0.5) / steps, weight = std::sin(pi * y / size_.y);
            for (int column = 0; column < steps; ++column) {
                const glm::ivec2 source = source_of({texel.x + (column + 0.5) / steps, y});
                sum += weight * glm::dvec3(image_.at(source.x, source.y));
                weights += weight;
            }
        }
        return sum / weights;
    }

private:
    glm::ivec2 source_of(glm::dvec2 point) const {
        const glm::vec2 angles = point * pi / static_cast<double>(size_.y);
        const float radius = std::sin(angles.y);
        const glm::dvec3 direction(-radius * std::sin(angles.x), std::cos(angles.y), radius * std::cos(angles.x));
        return texel_towards(to_sky_ * direction, image_.size.x);
    }

    const FloatImage& image_;
    glm::dmat3 to_sky_;
    glm::ivec2 size_;
    int shrink_;  // texels of the source across one of ours, rounded up
    Raster<uint8_t> suns_;
};

/// A rotation that takes our +y to the sky's +z, so that turning the environment spins it about its zenith.
glm::dmat3 upright_frame(const glm::dmat3& sky_to_world) {
    const glm::dvec3 up = glm::normalize(sky_to_world[2]), back = glm::normalize(glm::cross(sky_to_world[0], up));
    return {glm::cross(up, back), up, back};
}

Environment from_equirectangular(const Sky& sky, glm::vec3 added) {
    const glm::dmat3 frame = upright_frame(sky.to_world);  // whose x is the sky's, and whose z is about its -y
    const glm::dvec3 sky_y = glm::dot(frame[2], sky.to_world[1]) > 0 ? frame[2] : -frame[2];
    Environment environment{.image = sky.image, .to_world = {-sky_y, frame[1], frame[0]}};
    for (glm::vec4& texel : environment.image.pixels)
        texel = {glm::min(glm::vec3(texel) * sky.radiance + added, 1e30f), 1};
    return environment;
}

}  // namespace

double illuminance_of(const FloatImage& image) {
    double sum = 0;
    for (int y = 0; y < image.size.y; ++y) {
        for (int x = 0; x < image.size.x; ++x) {
            const glm::dvec2 offset = glm::abs((glm::dvec2(x, y) + 0.5) * 2.0 / glm::dvec2(image.size) - 1.0);
            const double radius = offset.x + offset.y;
            sum += luminance_of(glm::dvec3(image.at(x, y))) * std::max(1 - radius * radius, 0.0);
        }
    }
    return sum * 4 * pi / static_cast<double>(image.pixels.size());
}

Environment to_environment(std::span<const Sky> skies) {
    Environment environment{.radiance = glm::vec3(0)};
    int rows = 0;
    for (const Sky& sky : skies) {
        if (sky.image.pixels.empty()) environment.radiance += sky.radiance;
        if (sky.image.size.x <= rows) continue;
        rows = sky.image.size.x;
        environment.to_world = upright_frame(sky.to_world);
    }
    if (rows == 0) return environment;
    if (const auto old = std::ranges::find(skies, true, &Sky::is_equirectangular); old != skies.end())
        return from_equirectangular(*old, environment.radiance);

    rows = std::clamp(rows, least_rows, most_rows);
    FloatImage& sum = environment.image = FloatImage({2 * rows, rows}, {environment.radiance, 1});
    environment.radiance = glm::vec3(1);
    for (const Sky& sky : skies) {
        if (sky.image.pixels.empty()) continue;
        const Resampler resampler(sky, environment.to_world, sum.size);
        tbb::parallel_for(0, rows, [&](int y) {
            for (int x = 0; x < sum.size.x; ++x) {
                const glm::vec3 added = sky.radiance * resampler.average({x, y});
                sum.at(x, y) = glm::min(sum.at(x, y) + glm::vec4(added, 0), 1e30f);
            }
        });
    }
    return environment;
}

}  // namespace tintype::pbrt
