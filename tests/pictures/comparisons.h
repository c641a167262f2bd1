#pragma once

#include <gtest/gtest.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <functional>
#include <glm/geometric.hpp>
#include <numbers>

#include "session/session.h"
#include "support/gltf_writer.h"

// The small pictures by which the same thing is checked in several formats.

namespace tintype::test {

inline constexpr int picture_side = 16;

/// Looks down -z at a square `extent` wide.
inline FloatImage picture(const Scene& scene, uint32_t samples, double extent = 2) {
    const Camera camera{.eye = {0, 0, 5}, .projection = Projection::orthographic, .orthographic_extent = extent};
    const RenderSettings settings{.camera = camera,
                                  .resolution = {picture_side, picture_side},
                                  .filter = PixelFilter::box,
                                  .repair_normals = scene.hints->repair_normals};
    return average(render(scene, settings, samples, choose_device("auto")));
}

inline double mean(const FloatImage& image) {
    double sum = 0;
    for (const glm::vec4 pixel : image.pixels) sum += pixel.g;
    return sum / static_cast<double>(image.pixels.size());
}

/// The mean absolute difference, relative to the mean of `expected`.
inline double difference(FloatImage found, const FloatImage& expected) {
    for (size_t i = 0; i < found.pixels.size(); ++i) found.pixels[i] = glm::abs(found.pixels[i] - expected.pixels[i]);
    return mean(found) / mean(expected);
}

inline FloatImage mirror(FloatImage image) {
    for (int y = 0; y < picture_side; ++y) std::reverse(&image.at(0, y), &image.at(0, y) + picture_side);
    return image;
}

/// Of a tetrahedron that has no plane of symmetry. The first three run anticlockwise seen from outside.
inline std::array<glm::vec3, 4> tetrahedron_corners() {
    return {{{-0.9, -0.8, 0}, {0.3, 0.1, 0.9}, {-0.5, 0.9, -0.1}, {0.9, -0.5, -0.3}}};
}

/// `scene_at` gives that tetrahedron, scaled along x by 1 or -1.
inline void expect_mirror_images(const std::function<Scene(int)>& scene_at) {
    Environment sky{.image = FloatImage({1, 2}, glm::vec4(0))};  // bright above, and the same to left and right
    sky.image.at(0, 0) = glm::vec4(1);
    const auto at_scale = [&](int scale_x) {
        Scene scene = scene_at(scale_x);
        scene.environment = sky;
        return picture(scene, 256);
    };
    const FloatImage plain = at_scale(1), mirrored = at_scale(-1);
    EXPECT_LT(difference(mirror(mirrored), plain), 0.015);
    EXPECT_GT(difference(mirrored, plain), 0.045);
}

/// Of a sphere of radius 2, over a point of [-1, 1]^2 that is given as a place in an image.
inline glm::vec3 dome_normal(int column, int row, int size) {
    const glm::vec2 p = (glm::vec2(column, size - 1 - row) + 0.5f) / static_cast<float>(size) - 0.5f;
    return {p, std::sqrt(1 - glm::dot(p, p))};
}

inline std::string dome_normal_map() {
    constexpr int size = 64;
    std::vector<std::array<uint8_t, 4>> texels;
    for (int i = 0; i < size * size; ++i) {
        const glm::u8vec3 code(dome_normal(i % size, i / size, size) * 127.5f + 128.0f);
        texels.push_back({code.x, code.y, code.z, 255});
    }
    return png_of(size, texels);
}

/// `scene` is a matte white square with that map. `slopes` is -1 along an axis on which the dome is to be hollow.
inline void expect_dome(Scene scene, glm::vec2 slopes = {1, 1}) {
    const glm::vec3 to_sun = glm::normalize(glm::vec3(0.4, 0.5, 1));
    FloatImage dome({picture_side, picture_side});
    for (int i = 0; i < picture_side * picture_side; ++i) {
        const glm::vec3 normal = dome_normal(i % picture_side, i / picture_side, picture_side) * glm::vec3(slopes, 1);
        dome.pixels[i] = glm::vec4(glm::dot(normal, to_sun));
    }
    scene.suns.push_back({.to_sun = to_sun, .irradiance = glm::vec3(std::numbers::pi_v<float>)});
    const FloatImage found = picture(scene, 8);
    EXPECT_LT(difference(found, dome), 0.03);
    EXPECT_GT(difference(mirror(found), dome), 0.15);
}

}  // namespace tintype::test
