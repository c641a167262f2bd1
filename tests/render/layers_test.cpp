// What a film tells besides its colour: layers, one pixel's figures, and its brightest path.

#include <gmock/gmock.h>

#include <set>

#include "kernel/film/surface.h"
#include "stage.h"
#include "support/files.h"

namespace tintype::test {
namespace {

using testing::ElementsAre;

const FilmLayers all_layers{.sums = {FilmSum::surface, FilmSum::variance, FilmSum::depth}};

template <class A, class B>
double apart(A a, B b) {
    return glm::distance(glm::dvec3(a), glm::dvec3(b));
}

std::vector<PathEvent> events_of(const LightPath& path) {
    std::vector<PathEvent> events(path.vertices.size());
    std::ranges::transform(path.vertices, events.begin(), &LightPathVertex::event);
    return events;
}

glm::vec3 light_along(const LightPath& path) {
    glm::vec3 sum(0);
    for (const LightPathVertex& vertex : path.vertices)
        sum += vertex.emitted + (vertex.shadow ? vertex.shadow->light : glm::vec3(0));
    return sum;
}

TT_ON_CPU_AND_GPU(Layers);

TEST_P(Layers, DescribeTheFirstSurfaceInCameraSpace) {
    Scene scene;
    const glm::dvec3 far(1e6, 0, 0), color(0.8, 0.4, 0.2);
    // Seen from behind, tilted about y, and covering the left half of the third column.
    add_mesh(scene, make_quad(), matte(glm::vec3(color)),
             placed(far) * glm::rotate(glm::dmat4(1), 0.5, {0, 1, 0}) * placed({-5, 0, 0}, {5, 5, -1}));
    add_mesh(scene, make_box(), {.boundary_only = true}, placed(far + glm::dvec3(0, 0, 3), {4, 4, 0.1})).media =
        MediumBoundary{add(scene.media, {.absorption = glm::vec3(0.1f)})};
    RenderSettings settings = from_above(5, 5);
    settings.camera.eye += far;
    settings.camera.target += far;
    Renderer renderer(scene, device());
    renderer.restart(settings, all_layers);
    const Accumulation film = advance_to(renderer, 256);
    const auto at = [&](FilmLayer layer, int x, int y) { return layer_image(film, layer).at(x, y); };

    const glm::dvec3 normal(std::sin(0.5), 0, -std::cos(0.5));
    EXPECT_LT(apart(at(FilmLayer::albedo, 1, 0), color), 1e-6);
    EXPECT_LT(apart(at(FilmLayer::normal, 1, 0), normal), 1e-5);
    EXPECT_LT(apart(at(FilmLayer::position, 1, 0), glm::dvec3(-1, 2, 5 - std::tan(0.5))), 2e-3);
    EXPECT_NEAR(at(FilmLayer::depth, 1, 0).x, 5 - std::tan(0.5), 1e-5);
    EXPECT_EQ(at(FilmLayer::guide, 1, 0),
              glm::vec4(glm::vec3(at(FilmLayer::normal, 1, 0)), at(FilmLayer::position, 1, 0).z));

    EXPECT_NEAR(at(FilmLayer::albedo, 2, 2).w, 0.5, 0.01);
    EXPECT_LT(apart(at(FilmLayer::albedo, 2, 2), color / 2.0), 0.01);
    EXPECT_LT(apart(at(FilmLayer::normal, 2, 2), normal), 1e-5);
    EXPECT_NEAR(at(FilmLayer::position, 2, 2).z, 5 - std::tan(0.5) / 4, 2e-3);
    for (const FilmLayer layer : {FilmLayer::albedo, FilmLayer::normal, FilmLayer::position, FilmLayer::depth})
        EXPECT_EQ(at(layer, 4, 2), glm::vec4(0));
}

TEST_P(Layers, AlbedoIsWhatAWhiteSkyShows) {
    Scene scene{.environment = Environment{.radiance = glm::vec3(1)}};
    add_mesh(scene, make_quad(),
             {.lobes = metallic_roughness_lobes(
                  {.base_color = glm::vec3(0.7, 0.3, 0.1), .metallic = 0.4f, .roughness = 0.4f})});
    Renderer renderer(scene, device());
    renderer.restart(looking({0, -3, 2}, {0, 0, 0}, 3, 4), all_layers);
    const Accumulation film = advance_to(renderer, 512);
    EXPECT_LT(apart(mean_color(layer_image(film, FilmLayer::albedo)), mean_color(average(film))), 0.02);
}

TEST_P(Layers, VarianceIsThatOfOneSampleWheneverItStarts) {
    Scene scene;
    add_mesh(scene, make_quad(), {.emission = 6, .opacity = 0.5f});
    Renderer renderer(scene, device());
    renderer.restart(from_above(1, 32), {.sums = {FilmSum::variance}});
    const Accumulation flips = advance_to(renderer, 10);
    const double mean = average(flips).at(3, 3).g;
    EXPECT_NEAR(layer_image(flips, FilmLayer::variance).at(3, 3).g, mean * (6 - mean) * 10 / 9, 1e-5);

    renderer.set_layers({});
    renderer.set_layers({.sums = {FilmSum::variance}});
    EXPECT_NEAR(mean_color(layer_image(advance_to(renderer, 20), FilmLayer::variance)).g, 9, 0.2);
}

TEST_P(Layers, ChangeNoColourAndCanStartLate) {
    Renderer renderer(still_life(), device());
    const RenderSettings settings = still_life_view();
    renderer.restart(settings, all_layers);
    const Accumulation from_the_start = advance_to(renderer, 12);

    FloatImage shown(settings.resolution);
    renderer.restart(settings);
    const Accumulation plain = advance_to(renderer, 8);
    EXPECT_FALSE(has_layer(plain, FilmLayer::albedo) || has_layer(plain, FilmLayer::variance));
    EXPECT_NE(error_from([&] { layer_image(plain, FilmLayer::depth); }), "no error");
    renderer.set_layers(all_layers);
    EXPECT_FALSE(renderer.progress().reached(8));
    EXPECT_FALSE(renderer.resolve(shown.size, shown.pixels, FilmLayer::normal));
    const Accumulation late = advance_to(renderer, 12);
    EXPECT_TRUE(same_bits(late, from_the_start));
    EXPECT_EQ(layer_image(late, FilmLayer::normal).pixels, layer_image(from_the_start, FilmLayer::normal).pixels);

    renderer.resume(plain, {.sums = {FilmSum::surface}, .surface_samples = 5});
    const Accumulation capped = advance_to(renderer, 12);
    EXPECT_TRUE(same_bits(capped, from_the_start));
    EXPECT_EQ(capped.film.at<kernel::SurfacePixel>(20, 20).count, 5);
}

TEST_P(Layers, AreResolvedAsTheyAreSaved) {
    Renderer renderer(still_life(), device());
    renderer.restart(still_life_view(), all_layers);
    const Accumulation film = advance_to(renderer, 6);
    FloatImage shown(film.film.size);
    for (int i = 0; i <= static_cast<int>(FilmLayer::noise); ++i) {
        ASSERT_TRUE(renderer.resolve(shown.size, shown.pixels, static_cast<FilmLayer>(i)));
        EXPECT_LT(relative_difference(shown, layer_image(film, static_cast<FilmLayer>(i)), 1e-6), 1e-5) << i;
    }
    const PixelReading reading = renderer.read_pixel({47, 30}).value();
    EXPECT_EQ(reading.color, average(film).at(47, 30));
    EXPECT_EQ(reading.samples, 6);
    EXPECT_EQ(reading.albedo, glm::vec3(layer_image(film, FilmLayer::albedo).at(47, 30)));
    EXPECT_FALSE(renderer.read_pixel({48, 0}) || renderer.read_pixel({0, -1}));
}

TEST_P(Layers, APixelsStandardErrorKnowsOfStratification) {
    Scene scene{.environment = Environment{.radiance = glm::vec3(1)}};
    add_mesh(scene, make_quad(), matte(1));
    add_sphere(scene, matte(0), {2, 0, 2}, 1.5);
    Renderer renderer(scene, device());
    RenderSettings settings = from_above(1e-3, 16, 0.1);  // so every pixel has the same true value
    for (const SamplerKind sampler : {SamplerKind::sobol, SamplerKind::philox}) {
        settings.sampler = sampler;
        renderer.restart(settings, all_layers);
        const FloatImage image = average(advance_to(renderer, 256));
        double squares = 0;
        const double mean = mean_color(image).g;
        for (const glm::vec4 pixel : image.pixels) squares += std::pow(pixel.g - mean, 2);
        for (const glm::ivec2 pixel : {glm::ivec2(2, 2), glm::ivec2(8, 7), glm::ivec2(13, 12)})
            EXPECT_NEAR(std::log(renderer.read_pixel(pixel)->standard_error->g / std::sqrt(squares / 255)), 0,
                        std::log(1.6));
    }
}

TT_ON_EVERY_DEVICE(BrightestPath);

TEST_P(BrightestPath, TellsEachBounceAndWhereItsLightCameFrom) {
    const glm::dvec3 far(1e5, 0, 0);
    Scene scene{.point_lights = {{.position = far + glm::dvec3(2, 0, 1), .intensity = glm::vec3(std::acos(-1.0f))}}};
    add(scene.materials, matte(0));
    add_mesh(
        scene, make_quad(), {.lobes = metallic_roughness_lobes({.base_color = 1, .metallic = 1, .roughness = 0})},
        placed(far) * glm::rotate(glm::dmat4(1), glm::radians(45.0), {0, 1, 0}) * placed({0, 0, 0}, glm::dvec3(0.1)));
    add_mesh(scene, make_quad(), matte(0.5f),
             placed(far + glm::dvec3(3, 0, 0)) * glm::rotate(glm::dmat4(1), glm::radians(-90.0), {0, 1, 0}));
    RenderSettings settings = from_above(1e-4, 1);
    settings.camera.eye += far;
    settings.camera.target += far;
    settings.max_bounces = 2;
    Renderer renderer(scene, device(), tracer());
    renderer.restart(settings);
    EXPECT_FALSE(renderer.brightest_path({0, 0}));
    advance_to(renderer, 1);

    const LightPath path = renderer.brightest_path({0, 0}).value();
    ASSERT_THAT(events_of(path), ElementsAre(PathEvent::mirrored, PathEvent::reflected, PathEvent::escaped));
    EXPECT_LT(apart(path.start, settings.camera.eye), 1e-3);
    const LightPathVertex& wall = path.vertices[1];
    EXPECT_LT(apart(wall.position, far + glm::dvec3(3, 0, 0)), 1e-3);
    EXPECT_EQ(wall.object, 1);
    EXPECT_EQ(wall.material, 2);
    EXPECT_EQ(wall.shadow.value().source, LightSource::point);
    EXPECT_LT(apart(wall.shadow->end, scene.point_lights[0].position), 1e-3);
    EXPECT_NEAR(wall.shadow->light.g, 0.5 * std::sqrt(0.5) / 2, 1e-3);
    EXPECT_NEAR(path.vertices[2].throughput.g, 0.5, 1e-3);
    EXPECT_FALSE(renderer.brightest_path({1, 0}));
    EXPECT_FALSE(renderer.brightest_path({0, 0}, [] { return true; }));
}

TEST_P(BrightestPath, IsTheBrightestOfTheSamplesAndAddsUpToIt) {
    Renderer renderer(still_life(), device(), tracer());
    RenderSettings settings = still_life_view();
    settings.resolution = {16, 16};
    FloatImage brightest(settings.resolution);
    const auto luminance = [](glm::vec3 color) { return glm::dot(color, glm::vec3(0.2126, 0.7152, 0.0722)); };
    for (uint32_t sample = 3; sample < 11; ++sample) {
        renderer.restart(settings);
        renderer.seek(sample);
        std::ranges::transform(average(advance_to(renderer, 1)).pixels, brightest.pixels, brightest.pixels.begin(),
                               [&](glm::vec4 a, glm::vec4 b) { return luminance(a) > luminance(b) ? a : b; });
    }
    renderer.seek(3);
    const Accumulation film = advance_to(renderer, 8);

    std::set<PathEvent> seen;
    for (int i = 0; i < 256; ++i) {
        const LightPath path = renderer.brightest_path({i % 16, i / 16}).value();
        ASSERT_EQ(path.searched, 8);
        ASSERT_EQ(path.value, glm::vec3(brightest.pixels[i]));
        ASSERT_LE(apart(light_along(path), path.value), 1e-4 * glm::length(path.value));
        for (const LightPathVertex& vertex : path.vertices) {
            seen.insert(vertex.event);
            if (!vertex.shadow || vertex.shadow->source != LightSource::surface) continue;
            ASSERT_EQ(vertex.shadow->object, 5);
        }
    }
    EXPECT_THAT(seen, testing::IsSupersetOf({PathEvent::reflected, PathEvent::transmitted, PathEvent::passed,
                                             PathEvent::scattered, PathEvent::escaped, PathEvent::ended}));
    EXPECT_TRUE(same_bits(renderer.accumulation(), film));
}

TEST_P(BrightestPath, SearchesRegionsAndAdaptiveSamplesToo) {
    Renderer renderer(still_life(), device(), tracer());
    RenderSettings settings = still_life_view();
    settings.resolution = {24, 24};
    settings.adaptive = true;
    renderer.restart(settings);
    advance_to(renderer, 30);
    renderer.set_region(PixelRegion{{0, 0}, {12, 12}});
    const Accumulation film = advance_to(renderer, 35);
    for (const bool resumed : {false, true}) {
        if (resumed) renderer.resume(film);
        for (int i = 0; i < 24; ++i) {
            const PixelReading reading = renderer.read_pixel({i, i}).value();
            const LightPath path = renderer.brightest_path({i, i}).value();
            EXPECT_EQ(path.searched, reading.samples);
            EXPECT_GE(glm::length(path.value), 0.9f * glm::length(glm::vec3(reading.color)));
        }
    }
}

}  // namespace
}  // namespace tintype::test
