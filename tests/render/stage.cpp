#include "stage.h"

#include <algorithm>

#include "support/optix.h"

namespace tintype::test {
namespace {

double half(const kernel::ColorPixel& pixel, int which) { return pixel.sum[which].g / pixel.count[which]; }

}  // namespace

glm::dmat4 placed(glm::dvec3 position, glm::dvec3 scale) {
    return glm::scale(glm::translate(glm::dmat4(1), position), scale);
}

Object& add_mesh(Scene& scene, Mesh mesh, Material material, const glm::dmat4& to_world) {
    return scene.objects.emplace_back(Object{.mesh = add(scene.meshes, std::move(mesh)),
                                             .material = add(scene.materials, std::move(material)),
                                             .to_world = to_world});
}

Object& add_sphere(Scene& scene, Material material, glm::dvec3 center, double radius) {
    return scene.objects.emplace_back(Object{.mesh = unit_sphere,
                                             .material = add(scene.materials, std::move(material)),
                                             .to_world = placed(center, glm::dvec3(radius))});
}

RenderSettings from_above(double width, int pixels, double height) {
    return {.camera = {.eye = {0, 0, height},
                       .target = {0, 0, height - 1},
                       .projection = Projection::orthographic,
                       .orthographic_extent = width},
            .resolution = glm::ivec2(pixels),
            .filter = PixelFilter::box};
}

RenderSettings looking(glm::dvec3 eye, glm::dvec3 target, double fov_degrees, int pixels) {
    return {.camera = {.eye = eye, .target = target, .up = {0, 0, 1}, .fov_degrees = fov_degrees},
            .resolution = glm::ivec2(pixels),
            .filter = PixelFilter::box};
}

Scene still_life() {
    Scene scene;
    ByteImage blotches({4, 4});
    for (int i = 0; i < 16; ++i)
        blotches.pixels[i] = glm::u8vec4(100 + 37 * i % 60, 100 + 53 * i % 60, 240, 90 * i % 256);
    const ImageId image = add(scene.images, blotches);
    const TextureId color = add(scene.textures, ImageTexture{.image = image, .srgb = true});
    const TextureId tilt = add(scene.textures, ImageTexture{.image = image});
    const TextureId holes = add(scene.textures, ImageTexture{.image = image, .channel = Channel::alpha});

    add_mesh(scene, make_quad(),
             {.lobes = metallic_roughness_lobes({.base_color = {1, color}}), .relief = {.normal_map = tilt}},
             placed({0, 0, 0}, {4, 4, 1}));
    add_sphere(scene, {.lobes = glass_lobes(1.5f, 0.4f)}, {-1, 0, 0.6}, 0.6);
    add_mesh(scene, make_sphere_mesh({16, 8}), {.lobes = metallic_roughness_lobes({.base_color = 0.9f, .metallic = 1})},
             placed({0.5, 0.8, 0.5}, glm::dvec3(0.5)));
    add_mesh(scene, make_quad(), {.lobes = matte_lobes(0.7f), .opacity = {1, holes}},
             placed({0, -1, 0.9}, glm::dvec3(0.5)));
    add_mesh(scene, make_box(), {.boundary_only = true}, placed({1.3, -0.5, 0.45}, glm::dvec3(0.4))).media =
        MediumBoundary{
            add(scene.media, {.absorption = {0.1, 0.5, 1}, .scattering = glm::vec3(1.5f), .anisotropy = 0.3f})};
    add_mesh(scene, make_quad(), {.emission = 3}, placed({0, 0, 3}, {1, 1, -1}));
    scene.point_lights.push_back({.position = {2, -2, 2}, .intensity = {3, 2, 1}});
    scene.suns.push_back({.to_sun = {-1, -1, 1}, .irradiance = glm::vec3(0.5f), .angular_radius = 0.4f});
    scene.environment = {.radiance = glm::vec3(0.4f), .image = to_float(blotches, true)};
    return scene;
}

RenderSettings still_life_view() { return looking({0.5, -4, 2.5}, {0, 0, 0.3}, 45, 48); }

glm::dvec3 mean_color(const FloatImage& image) {
    glm::dvec3 sum(0);
    for (const glm::vec4 pixel : image.pixels) sum += glm::dvec3(pixel);
    return sum / static_cast<double>(image.pixels.size());
}

Extremes extremes(const FloatImage& image) {
    const auto [least, most] = std::ranges::minmax(image.pixels, {}, [](glm::vec4 pixel) { return pixel.g; });
    return {least.g, most.g};
}

double brightness_z_score(const Accumulation& a, const Accumulation& b) {
    double difference = 0, variance = 0;
    for (size_t i = 0; i < a.film.pixels().size(); ++i) {
        const kernel::ColorPixel &x = a.film.pixels()[i], &y = b.film.pixels()[i];
        difference += half(x, 0) + half(x, 1) - half(y, 0) - half(y, 1);
        variance += std::pow(half(x, 0) - half(x, 1), 2) + std::pow(half(y, 0) - half(y, 1), 2);
    }
    return difference / std::sqrt(variance);
}

double difference_over_noise(const Accumulation& a, const Accumulation& b) {
    double between = 0, within = 0;
    for (size_t i = 0; i < a.film.pixels().size(); ++i) {
        const double a0 = half(a.film.pixels()[i], 0), a1 = half(a.film.pixels()[i], 1);
        const double b0 = half(b.film.pixels()[i], 0), b1 = half(b.film.pixels()[i], 1);
        // Relative to the pixel's level, so that a few bright ones do not decide.
        const double scale = 1 / std::pow(a0 + a1 + b0 + b1 + 0.01, 2);
        between += std::pow(a0 + a1 - b0 - b1, 2) * scale;
        within += (std::pow(a0 - a1, 2) + std::pow(b0 - b1, 2)) * scale;
    }
    return between / within;
}

bool same_bits(const Accumulation& a, const Accumulation& b) {
    return std::ranges::equal(a.film.pixels(), b.film.pixels(), [](const auto& x, const auto& y) {
        return x.sum[0] == y.sum[0] && x.sum[1] == y.sum[1] && x.count[0] == y.count[0] && x.count[1] == y.count[1];
    });
}

double relative_difference(const FloatImage& a, const FloatImage& b, double floor) {
    double largest = 0;
    for (size_t i = 0; i < b.pixels.size(); ++i) {
        for (int channel = 0; channel < 4; ++channel) {
            const double ours = a.pixels.at(i)[channel], theirs = b.pixels[i][channel];
            const double difference = std::abs(ours - theirs) / std::max(std::abs(theirs), floor);
            largest = std::isnan(difference) ? INFINITY : std::max(largest, difference);
        }
    }
    return largest;
}

Accumulation advance_to(Renderer& renderer, uint32_t sample_limit) {
    while (!renderer.progress().reached(sample_limit)) renderer.advance(sample_limit);
    return renderer.accumulation();
}

void OnEveryDevice::SetUp() {
    if (GetParam() == "gpu" && query_cuda().gpus.empty()) GTEST_SKIP() << query_cuda().obstacle;
    if (GetParam() != "optix") return;
    TT_SKIP_WITHOUT_OPTIX();
}

DeviceInfo OnEveryDevice::device() const {
    return GetParam() == "optix" ? gpu_with_optix() : choose_device(GetParam() == "gpu" ? "cuda" : "cpu");
}

FloatImage OnEveryDevice::picture(const Scene& scene, const RenderSettings& settings, uint32_t samples) const {
    const Accumulation accumulation = accumulate(scene, settings, samples);
    EXPECT_TRUE(std::ranges::all_of(accumulation.film.pixels(), [&](const kernel::ColorPixel& pixel) {
        return pixel.count[0] + pixel.count[1] == samples;
    })) << "some samples were not finite";
    return average(accumulation);
}

}  // namespace tintype::test
