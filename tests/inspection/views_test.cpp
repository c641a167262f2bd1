// What the Display draws for each choice, read back from OpenGL, on each display path.

#include <glm/geometric.hpp>

#include "image/write_image.h"
#include "inspection/inspected.h"
#include "inspection/offscreen.h"
#include "viewer/desktop.h"
#include "viewer/display/display.h"
#include "viewer/display/window.h"
#include "viewer/inspection/zoom.h"

namespace tintype::viewer {
namespace {

/// A matte wall of two colours behind a matte ball, lit from one side by a large lamp that is out of sight.
constexpr std::string_view wall_scene = R"(
version = 1
camera = { eye = [0, 0, 10], target = [0, 0, 0], fov = 20 }
box = [
    { position = [-4, 0, -2], size = [8, 12, 1], material = "light" },
    { position = [4, 0, -2], size = [8, 12, 1], material = "dark" },
    { position = [0, -3, 0], size = [20, 1, 20], material = "light" },
]
sphere = [{ radius = 0.9, material = "light" }, { position = [-5, 3, 4], radius = 2.5, material = "glow" }]
[material]
light = { type = "matte", color = 0.8 }
dark = { type = "matte", color = 0.2 }
glow = { type = "matte", color = 0, emission = 5 }
)";

MATCHER_P(is_color, expected, "") {
    const glm::vec3 apart = glm::abs(glm::vec3(arg) - 255.0f * glm::vec3(expected));
    *result_listener << "which is " << apart.r << ", " << apart.g << ", " << apart.b << " steps away";
    return std::max({apart.r, apart.g, apart.b}) <= 2;
}

class InAWindow : public testing::TestWithParam<DisplayPath> {
protected:
    void SetUp() override {
        device = GetParam() == DisplayPath::cpu ? cpu_device() : test::find_gpu();
        if (!device) GTEST_SKIP() << "there is no GPU";
        if (const auto tool = test::Desktop::missing_tool(); !tool.empty()) GTEST_SKIP() << tool << " is not installed";
        desktop.emplace();
        window.emplace();
        if (const FilmTransfer trial(*device); trial.path() != GetParam()) {
            GTEST_SKIP() << "no interop: " << describe(trial.why_copying());
        }
    }

    std::optional<DeviceInfo> device;
    std::optional<test::Desktop> desktop;
    std::optional<Window> window;
};

class Drawn : public InAWindow, public Inspected {
protected:
    void TearDown() override {
        if (!display) return;
        EXPECT_EQ(glGetError(), static_cast<GLenum>(GL_NO_ERROR));
        EXPECT_EQ(display->path(), GetParam());
        EXPECT_FALSE(workspace->state.notice.value_or(Notice{}).is_error) << workspace->state.notice->text;
    }

    void render_to(uint32_t samples, std::string_view scene = lamp_scene) {
        start(samples, *device, scene);
        workspace->state.look = plain_look;
        display.emplace(*inspector);
        show = [this](const Renderer& renderer, const FilmStatus& shown) { display->fetch(renderer, shown); };
        ASSERT_TRUE(finish());
    }

    ByteImage drawn() {
        EXPECT_TRUE(run_until([&] { return inspector->shown.view == inspector->state.view; }));
        EXPECT_FALSE(display->wants_fetch());
        display->prepare();
        return test::draw_offscreen(workspace->state.window.framebuffer, [&] { display->draw(); });
    }

    glm::u8vec4 drawn_at(View view, glm::ivec2 pixel) {
        show_view(inspector->state, view);
        return drawn().at(pixel.x, pixel.y);
    }

    void compare_with(const FloatImage& image, const char* name) {
        write_image(scratch / name, image, workspace->state.look);
        inspector->comparison.load(scratch / name);
        EXPECT_TRUE(run_until([&] { return !inspector->comparison.loading(); }));
    }

    std::optional<Display> display;
};

INSTANTIATE_TEST_SUITE_P(, Drawn, testing::Values(DisplayPath::cpu, DisplayPath::interop),
                         [](const auto& test) { return std::string(name_of(test.param)); });

TEST_P(Drawn, EachLayerHasTheColoursOfItsLegend) {
    render_to(8);
    const auto viridis = colors_of(Ramp::viridis), magma = colors_of(Ramp::magma), stops = colors_of(Ramp::exposure);
    const glm::ivec2 middle = size / 2;
    EXPECT_THAT(drawn_at(View::albedo, middle), is_color(glm::vec3(231, 170, 124) / 255.0f));

    EXPECT_GT(drawn_at(View::normal, middle).b, 250);
    EXPECT_GT(drawn_at(View::normal, middle + glm::ivec2(12, 0)).r, 220);
    EXPECT_GT(drawn_at(View::normal, middle - glm::ivec2(0, 13)).g, 220);
    EXPECT_LT(drawn_at(View::position, on_lamp).r, drawn_at(View::position, middle).r);

    EXPECT_THAT(drawn_at(View::depth, on_sky), is_color(glm::vec3(0)));
    EXPECT_NEAR(inspector->shown.coloring.scale.low, 9.1, 0.01);
    EXPECT_THAT(drawn_at(View::depth, middle), is_color(viridis.front()));
    EXPECT_THAT(drawn_at(View::samples, on_sky), is_color(viridis.back()));
    EXPECT_EQ(inspector->shown.coloring.scale.high, 8);

    for (const View view : {View::variance, View::noise}) {
        EXPECT_THAT(drawn_at(view, on_sky), is_color(magma.front()));
        EXPECT_GT(drawn_at(view, on_ball).r, 60) << facts_of(view).name;
    }

    EXPECT_THAT(drawn_at(View::exposure, on_sky), is_color(stops[4]));  // 0.05 is 1.85 stops under 0.18
    workspace->state.look.exposure = 2;
    EXPECT_THAT(drawn_at(View::exposure, on_sky), is_color(stops[6]));
}

TEST_P(Drawn, ThePreviewFilterNearsTheTruthAndKeepsEdgesAndBrightness) {
    render_to(1, wall_scene);
    const Accumulation noisy = film();
    const ByteImage plain = develop(average(noisy), plain_look);
    EXPECT_LE(test::difference(drawn(), plain).largest, 1);  // it has finished

    // Without a limit it counts as rendering, but its thread is kept busy.
    std::promise<void> let_go;
    workspace->render().run([held = let_go.get_future()](Renderer&) { held.wait(); });
    workspace->state.limits.samples.reset();
    const ByteImage filtered = drawn();
    EXPECT_THAT(inspector->badges(), testing::ElementsAre(testing::Field(&Badge::text, "Preview filter")));
    const Scene scene = test::open_scene_file(scratch / "scene.toml").scene;
    const ByteImage truth = develop(average(render(scene, noisy.settings, 128, *device)), plain_look);
    EXPECT_LT(test::difference(filtered, truth).mean, test::difference(plain, truth).mean / 3);
    for (const int x : {20, 37, 42, 60}) {  // the wall changes colour at 40
        double ratio = 0;
        for (int y = 0; y < 10; ++y) ratio += 0.1 * filtered.at(x, y).g / truth.at(x, y).g;
        EXPECT_NEAR(ratio, 1, 0.06) << x;
    }

    inspector->state.preview_filter = false;
    EXPECT_LE(test::difference(drawn(), plain).largest, 1);
    workspace->state.limits.samples = 1;
    workspace->update();
    let_go.set_value();
    EXPECT_EQ(average(film()).pixels, average(noisy).pixels);
}

TEST_P(Drawn, ZoomedPixelsAreCrispAndHaveTheirValues) {
    render_to(4);
    const FloatImage linear = average(film());
    const ByteImage developed = develop(linear, plain_look);
    for (const double wanted : {5.0, values_magnification}) {
        magnify_about(workspace->state, on_ball, wanted);
        ByteImage expected(size);
        for (int y = 0; y < size.y; ++y) {
            for (int x = 0; x < size.x; ++x) {
                const glm::ivec2 pixel = pixel_at(workspace->state, {x, y}).value();
                expected.at(x, y) = developed.at(pixel.x, pixel.y);
            }
        }
        EXPECT_LE(test::difference(drawn(), expected).largest, 1);
        const glm::ivec2 pixel = pixel_at(workspace->state, on_ball).value();
        const glm::vec3 value = linear.at(pixel.x, pixel.y);
        EXPECT_EQ(value_on_show(*inspector, pixel), wanted == 5 ? std::nullopt : std::optional(value));
    }
}

TEST_P(Drawn, TheHistogramIsOfTheLinearPicture) {
    render_to(4);
    drawn();
    EXPECT_FALSE(inspector->shown.histogram);
    workspace->state.tab = Tab::inspect;
    drawn();
    EXPECT_EQ(inspector->shown.histogram.value().counts,
              histogram_of(View::picture, {.look = plain_look}, average(film())).counts);
}

TEST_P(Drawn, AReferenceIsFlippedWipedAndSubtracted) {
    render_to(4);
    const ByteImage own = drawn();
    compare_with(FloatImage(size, {0.5f, 0.5f, 0.5f, 1}), "grey.exr");
    const glm::vec3 grey(188 / 255.0f);
    inspector->state.wipe = 0.25;
    const ByteImage wiped = drawn();
    EXPECT_EQ(wiped.at(19, 30), own.at(19, 30));
    EXPECT_THAT(wiped.at(20, 30), is_color(grey));
    flip(inspector->state);
    EXPECT_THAT(drawn().at(0, 0), is_color(grey));
    controls->move_cursor(on_sky);
    turn();
    EXPECT_EQ(inspector->status_text(), "70, 50    Reference 0.5, 0.5, 0.5");
    flip(inspector->state);
    EXPECT_EQ(drawn().pixels, own.pixels);

    // The sky is 0.05, so this is an error of 10%: two thirds of the way from 0.1% to 100%.
    compare_with(FloatImage(size, {glm::vec3(0.06176f), 1}), "near.exr");
    compare_by(inspector->state, CompareMode::error);
    const auto magma = colors_of(Ramp::magma), diverging = colors_of(Ramp::diverging);
    EXPECT_THAT(drawn().at(on_sky.x, on_sky.y), is_color(glm::mix(magma[5], magma[6], 1 / 3.0f)));
    inspector->state.signed_error = true;
    EXPECT_THAT(drawn().at(on_sky.x, on_sky.y), is_color(diverging[1]));
    EXPECT_THAT(drawn().at(on_lamp.x, on_lamp.y), is_color(diverging.back()));
}

TEST_P(Drawn, APngIsShownAsItIsAndAnotherShapeIsKept) {
    render_to(4);
    workspace->state.look = {.exposure = 1, .tone_map = ToneMap::agx};
    const ByteImage own = drawn();
    compare_with(average(film()), "same.png");
    EXPECT_LE(test::difference(drawn(), own).largest, 1);
    compare_by(inspector->state, CompareMode::error);
    inspector->state.signed_error = true;
    EXPECT_LE(test::difference(drawn(), ByteImage(size, {16, 16, 18, 255})).mean, 1);

    compare_with(FloatImage({10, 10}, glm::vec4(1e4f, 1e4f, 1e4f, 1)), "square.exr");
    EXPECT_EQ(drawn().pixels, own.pixels);  // there is no error to show
    flip(inspector->state);
    const ByteImage square = drawn();
    EXPECT_EQ(square.at(9, 30).g, 0);
    EXPECT_GT(square.at(10, 30).g, 250);
}

}  // namespace
}  // namespace tintype::viewer
