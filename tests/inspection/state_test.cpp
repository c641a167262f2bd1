// The parts of inspection that are functions of plain data.

#include <gmock/gmock.h>

#include <glm/geometric.hpp>
#include <numeric>

#include "kernel/camera.h"
#include "viewer/inspection/coloring.h"
#include "viewer/inspection/noise_axes.h"
#include "viewer/inspection/path_story.h"
#include "viewer/inspection/zoom.h"

namespace tintype::viewer {
namespace {

using testing::ElementsAre;
using testing::Field;

/// A render of 200x100 in a bare window of 800x600 pixels, two to a screen coordinate.
ViewerState letterboxed() {
    ViewerState state;
    state.window = {.size = {400, 300}, .framebuffer = {800, 600}, .content_scale = 2};
    state.resolution = {200, 100};
    state.panel_visible = false;
    return state;
}

TEST(Zoom, KeepsThePixelUnderTheCursor) {
    ViewerState state = letterboxed();
    const glm::dvec2 cursor(301, 171);
    ASSERT_EQ(pixel_at(state, cursor), glm::ivec2(150, 60));
    for (const double wanted : {9.0, 50.0, 200.0, 20.0}) {
        magnify_about(state, 2.0 * cursor + 0.5, wanted);
        EXPECT_NEAR(magnification(state), wanted, 1e-9);
        EXPECT_EQ(pixel_at(state, cursor), glm::ivec2(150, 60));
    }
    magnify_about(state, cursor, 0.1);
    EXPECT_EQ(state.zoom, Zoom{});
    EXPECT_FALSE(pixel_at(state, {200, 10}));
}

TEST(Zoom, PansAsFarAsTheEdges) {
    ViewerState state = letterboxed();
    magnify_about(state, {400, 300}, 100);
    pan_image(state, {1e9, 1e9});
    EXPECT_EQ(visible_pixels(state), (Rect{{0, 0}, {8, 6}}));
    pan_image(state, {-150, 0});
    EXPECT_EQ(visible_pixels(state), (Rect{{1, 0}, {9, 6}}));
    pan_image(state, {-1e9, -1e9});
    EXPECT_EQ(visible_pixels(state), (Rect{{192, 94}, {8, 6}}));
}

TEST(Zoom, StepsToValuesAndBackToFitting) {
    ViewerState state = letterboxed();
    state.resolution = {1600, 800};
    std::vector<double> seen;
    for (int i = 0; i < 4; ++i) {
        step_zoom(state, {10, 300});
        seen.push_back(magnification(state));
    }
    EXPECT_THAT(seen, ElementsAre(1, 16, 2 * values_magnification, 0.5));
}

TEST(Region, IsCutToTheImageWhicheverWayItIsDragged) {
    const ViewerState state = letterboxed();
    EXPECT_EQ(pixels_between(state, {20.5, 30.5}, {10.5, -40}), (Rect{{10, 0}, {11, 31}}));
    EXPECT_EQ(pixels_between(state, {20, -30}, {90, -4}), Rect{});
}

TEST(PreviewFilter, FadesWithSamplesAndWithNoise) {
    EXPECT_EQ(filter_strength(1, std::nullopt), 1);
    EXPECT_NEAR(filter_strength(64, 50), 0.5, 1e-6);
    EXPECT_EQ(filter_strength(256, 50), 0);
    EXPECT_GT(filter_strength(4, 10), filter_strength(4, 5));
    EXPECT_EQ(filter_strength(4, 0), 0);
}

TEST(Layers, AHugeRenderGathersOnlyWhatIsAskedFor) {
    const glm::ivec2 huge(7680, 4320);
    EXPECT_FALSE(layers_for({}, huge).has(FilmSum::surface) || layers_for({}, huge).has(FilmSum::variance));
    EXPECT_TRUE(layers_for({.view = View::depth}, huge).has(FilmSum::depth));
    EXPECT_TRUE(layers_for({.denoise = true}, huge).has(FilmSum::surface));
    EXPECT_TRUE(layers_for({.view = View::variance}, huge).has(FilmSum::variance));
}

TEST(Revision, SlowWorkIsRedoneAsSamplesGrowAndWhenTheyStop) {
    const auto status = [](Activity activity, uint32_t samples, uint64_t serial = 1, int divisor = 1) {
        const Progress progress{.samples = samples, .paths = 100 * samples, .region_samples = samples};
        return RenderStatus{activity, {.serial = serial, .divisor = divisor, .progress = progress}};
    };
    const Revision done = revision_of(status(Activity::rendering, 100).film);
    EXPECT_FALSE(is_outdated(done, status(Activity::rendering, 149), 1.5));
    EXPECT_TRUE(is_outdated(done, status(Activity::rendering, 150), 1.5));
    EXPECT_TRUE(is_outdated(done, status(Activity::paused, 101), 1.5));
    EXPECT_FALSE(is_outdated(done, status(Activity::finished, 100), 1.5));
    EXPECT_TRUE(is_outdated(done, status(Activity::rendering, 1, 2), 1.5));
    EXPECT_FALSE(is_outdated(done, status(Activity::rendering, 1, 2, 4), 1.5));
}

TEST(Histogram, CountsStopsFromTheExposedGrey) {
    FloatImage image({5, 1});
    image.pixels = {
        {0.046f, 0.092f, 0, 1}, {0.046f, 1e9f, -1, 1}, {0.046f, 0, 0, 1}, {NAN, 1, 1, 1}, {1, INFINITY, 1, 1}};
    const Histogram histogram = histogram_of(View::picture, {.look = {.exposure = 2}}, image);
    EXPECT_EQ(histogram.counts[Histogram::bins * 10 / 18].r, 3u);
    EXPECT_EQ(histogram.counts[Histogram::bins * 11 / 18].g, 1u);
    EXPECT_EQ(histogram.counts.back().g, 1u);
    EXPECT_EQ(histogram.counts.front().b, 3u);
    EXPECT_EQ(std::accumulate(histogram.counts.begin(), histogram.counts.end(), glm::uvec3(0)), glm::uvec3(3));
}

TEST(Legend, DepthSpansTheSurfacesAndNotTheSky) {
    FloatImage grid({1000, 1});
    for (int i = 100; i < 1000; ++i) grid.pixels[i] = glm::vec4(glm::vec3(i < 500 ? 2 : 6), 1);
    grid.pixels.back() = glm::vec4(1e6f);
    const Legend legend = legend_of(View::depth, coloring_of(View::depth, {}, grid, {})).value();
    const auto label = [](const char* text) { return Field(&Tick::label, text); };
    EXPECT_THAT(legend.ticks, ElementsAre(label("2"), label("3"), label("4"), label("5"), label("6")));
}

TEST(Legend, EveryViewButThePictureHasOneEvenOfAnEmptyScene) {
    for (size_t i = 0; i < views.size(); ++i) {
        const auto view = static_cast<View>(i);
        const Coloring coloring = coloring_of(view, {}, FloatImage({4, 4}), {});
        EXPECT_EQ(legend_of(view, coloring).has_value(), view != View::picture);
        EXPECT_LT(coloring.scale.low, coloring.scale.high) << views[i].name;
        EXPECT_LT(coloring.low.z, view == View::normal ? 2 : coloring.high.z) << views[i].name;
    }
}

TEST(NoisePlot, HoldsTheHistoryAndTheTarget) {
    NoiseForecast forecast;
    EXPECT_FALSE(noise_axes(forecast, 1));
    for (int samples = 4; samples <= 256; samples *= 2) {
        forecast.add({.seconds = samples / 16.0, .samples = 1.0 * samples, .percent = 80 / std::sqrt(samples)});
    }
    const NoiseAxes axes = noise_axes(forecast, 1).value();
    EXPECT_NEAR(axes.arrival.value().seconds, 400, 40);
    EXPECT_GT(axes.seconds.high, axes.arrival->seconds);
    EXPECT_LT(axes.percent.low, 1);
    EXPECT_GT(axes.percent.high, 40);
    EXPECT_GE(axes.time_ticks.size(), 3u);
    EXPECT_FALSE(noise_axes(forecast, 10)->arrival);
}

constexpr double close = 1e-5;

/// At the origin, looking down -z, with the image's edges at 45 degrees.
const Camera square_camera{.eye = {0, 0, 0}, .target = {0, 0, -1}, .fov_degrees = 90};

TEST(Projector, UndoesTheRenderersCamera) {
    for (const Projection projection : {Projection::perspective, Projection::orthographic}) {
        const Camera camera{.eye = {1, 2, 3}, .target = {0, 1, -1}, .mirrored = true, .projection = projection};
        const CameraAxes axes = axes_of(camera);
        const kernel::CameraRecord record{.eye = camera.eye,
                                          .right = axes.right,
                                          .up = axes.up,
                                          .forward = axes.forward,
                                          .half_extent = half_extent(camera, 2),
                                          .focus_distance = 1,
                                          .projection = projection};
        const kernel::Ray ray = kernel::camera_ray(record, {0.2f, 0.7f}, {0, 0});
        const Projector projector(camera, 2);
        EXPECT_LT(glm::distance(projector.point(ray.origin + 5.0f * ray.direction).value(), {0.2, 0.7}), close);
        EXPECT_FALSE(projector.point(ray.origin - 5.0f * ray.direction));
    }
}

TEST(Projector, ALineThatPassesBehindTheCameraLeavesOnItsOwnSide) {
    const Projector projector(square_camera, 1);
    const ImageLine line = projector.segment({1, 0, -4}, {1, 0, 4}).value();
    EXPECT_LT(glm::distance(line.from, {0.625, 0.5}), close);
    EXPECT_LT(glm::distance(line.to, {1, 0.5}), close);
    EXPECT_FALSE(projector.segment({1, 0, 1}, {-1, 0, 4}));
    EXPECT_FALSE(projector.segment({9, 0, -1}, {9, 5, -2}));
    EXPECT_FALSE(projector.segment({1e-7, 0, -1e-7}, {0.1, 0.2, -3}));  // the camera's own ray, rounded
}

TEST(Projector, ARayEndsAtItsVanishingPointOrTheEdge) {
    const Projector projector(square_camera, 1);
    EXPECT_LT(glm::distance(projector.ray({1, 0, -4}, {0, 0.6, -0.8}).value().to, {0.5, 0.125}), close);
    EXPECT_LT(glm::distance(projector.ray({0, -1, -4}, {0, 0, 1}).value().to, {0.5, 1}), close);

    Camera flat = square_camera;
    flat.projection = Projection::orthographic;
    EXPECT_LT(glm::distance(Projector(flat, 1).ray({0, 0, -4}, {-0.6, 0, -0.8}).value().to, {0, 0.5}), close);
}

TEST(PathStory, NamesWhereMostOfTheLightComesFrom) {
    const SceneNames names{[](uint32_t i) { return std::array{"Floor", "Pane", "Mirror", "Lamp"}[i]; },
                           [](uint32_t) { return "paint"; }};
    LightPath path{.value = glm::vec3(10)};
    path.vertices = {
        {.position = {0, -1, -3},
         .event = PathEvent::reflected,
         .object = 0,
         .material = 0,
         .shadow = ShadowRay{.end = {0, 2, -3}, .object = 3, .light = glm::vec3(1)}},
        {.position = {1, 0, -4}, .event = PathEvent::passed, .object = 1},
        {.position = {2, 1, -5}, .event = PathEvent::mirrored, .object = 2, .shadow = ShadowRay{.object = 3}},
        {.position = {0, 2, -3}, .object = 3, .emitted = glm::vec3(9)}};
    const PathStory story = tell_story(path, names);
    EXPECT_EQ(story.summary, "Light from Lamp, after 2 bounces");
    EXPECT_EQ(story.steps[0].light, "sampled from Lamp");
    EXPECT_NEAR(story.steps[3].share, 0.9, close);

    const std::vector<PathLine> lines = lines_of(path, Projector(square_camera, 1));
    EXPECT_EQ(lines.size(), 4u);
    EXPECT_EQ(std::ranges::count(lines, true, &PathLine::is_shadow), 1);  // the blocked one is not drawn
    EXPECT_EQ(tell_story({.vertices = {{.event = PathEvent::escaped}}}, names).summary,
              "No sample of this pixel has found any light");
}

}  // namespace
}  // namespace tintype::viewer
