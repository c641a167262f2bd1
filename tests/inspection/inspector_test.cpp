// The Inspector at work on a real render, with no window.

#include <GLFW/glfw3.h>

#include <glm/geometric.hpp>

#include "denoise/denoiser.h"
#include "image/write_image.h"
#include "inspection/inspected.h"
#include "viewer/editing/editor.h"
#include "viewer/inspection/zoom.h"

namespace tintype::viewer {
namespace {

using testing::HasSubstr;

double squared_error(const FloatImage& a, const FloatImage& b, const Rect& part) {
    double sum = 0;
    for (int y = part.origin.y; y < part.origin.y + part.size.y; ++y) {
        for (int x = part.origin.x; x < part.origin.x + part.size.x; ++x) {
            sum += glm::dot(a.at(x, y) - b.at(x, y), a.at(x, y) - b.at(x, y));
        }
    }
    return sum;
}

class Inspecting : public testing::Test, public Inspected {
protected:
    const Explanation& explain(glm::ivec2 pixel) {
        inspector->dismiss();
        workspace->state.tab = Tab::inspect;
        click(pixel);
        EXPECT_TRUE(run_until([&] { return inspector->explainer.explanation().has_value(); }));
        return inspector->explainer.explanation().value();
    }

    Comparison figures() {
        const auto latest = [&] { return inspector->comparison.figures_of(workspace->status().film); };
        EXPECT_TRUE(run_until([&] { return latest() && latest()->samples == workspace->state.limits.samples; }));
        return latest() ? latest()->comparison : Comparison{};
    }

    void load(const std::filesystem::path& file) {
        inspector->comparison.load(file);
        EXPECT_TRUE(run_until([&] { return !inspector->comparison.loading(); }));
    }

    std::string error() const { return workspace->state.notice.value_or(Notice{}).text; }
    uint64_t serial() const { return workspace->status().film.serial; }
};

TEST_F(Inspecting, LookingNeverRestartsTheRenderOrChangesASample) {
    start(4);
    ASSERT_TRUE(finish());
    const uint64_t first = serial();
    const FloatImage before = average(film());
    controls->move_cursor(on_ball);
    for (const int key : {GLFW_KEY_2, GLFW_KEY_8, GLFW_KEY_L, GLFW_KEY_P, GLFW_KEY_C, GLFW_KEY_Z, GLFW_KEY_LEFT}) {
        tap(key);
        ASSERT_TRUE(finish());
    }
    EXPECT_EQ(inspector->state.view, View::exposure);

    const Zoom zoomed = workspace->state.zoom;
    drag({40, 30}, {20, 20});
    EXPECT_NE(workspace->state.zoom, zoomed);
    for (int i = 0; i < 12; ++i) controls->scroll(-1);  // some more than it takes to fit
    EXPECT_FALSE(is_zoomed(workspace->state));
    ASSERT_TRUE(finish());
    EXPECT_EQ(serial(), first);
    EXPECT_EQ(average(film()).pixels, before.pixels);
}

TEST_F(Inspecting, HoveringGivesTheLinearValueAndItsError) {
    start(64);
    ASSERT_TRUE(finish());
    controls->move_cursor(on_lamp);
    EXPECT_TRUE(turn());
    EXPECT_THAT(inspector->status_text(), testing::StartsWith("12, 11    R 8 ± 0    G 4 ± 0    B 2 ± 0"));
    EXPECT_FALSE(turn());

    controls->move_cursor(on_ball);
    turn();
    const PixelReading reading = inspector->hovered().value().reading;
    EXPECT_EQ(reading.color, average(film()).at(on_ball.x, on_ball.y));
    EXPECT_GT(reading.standard_error.value().r, 0);
    EXPECT_LT(reading.standard_error->r, reading.color.r / 4);

    controls->leave_window();
    turn();
    EXPECT_EQ(inspector->status_text(), "");
}

TEST_F(Inspecting, AClickTellsWhereTheLightComesFrom) {
    start(16);
    EXPECT_EQ(explain(on_sky).story.summary, "Light from the sky or a sun, seen directly");  // asked before any picture
    ASSERT_TRUE(finish());
    EXPECT_EQ(explain(on_lamp).story.summary, "Light from lamp %s, seen directly");

    const Explanation& ball = explain(on_ball);
    EXPECT_EQ(ball.object, "ball");
    EXPECT_EQ(ball.material, "clay");
    EXPECT_EQ(ball.story.summary, "Light from lamp %s, after 1 bounce");
    EXPECT_GT(ball.share_of_pixel(), 1.0 / 16);
    EXPECT_LT(ball.share_of_pixel(), 1);
    const Projector projector(workspace->state.rig.camera, 4.0 / 3);
    const glm::dvec2 first = projector.point(ball.path.vertices.at(0).position).value() * glm::dvec2(size);
    EXPECT_LT(glm::distance(first, glm::dvec2(on_ball) + 0.5), 2.5);
}

TEST_F(Inspecting, APathOutlastsAnOrbitButNotAnEditOrItsScene) {
    start(2);
    ASSERT_TRUE(finish());
    const glm::dvec3 position = explain(on_ball).path.vertices.at(0).position;
    drag({10, 10}, {30, 10});
    ASSERT_TRUE(finish());
    EXPECT_EQ(inspector->explainer.explanation().value().path.vertices.at(0).position, position);
    EXPECT_NE(inspector->explainer.explanation()->serial, serial());

    workspace->editor()->edit_object(1, {.visible = false});
    EXPECT_TRUE(run_until([&] { return !inspector->explainer.explanation(); }));

    workspace->editor()->undo();  // or opening would ask first
    ASSERT_TRUE(finish());
    explain(on_sky);
    workspace->open(scratch.write("other.toml", test::corners_scene));
    EXPECT_TRUE(run_until([&] { return !inspector->explainer.explanation(); }));
}

TEST_F(Inspecting, ADraggedRegionTakesAllFurtherSamples) {
    start(4);
    ASSERT_TRUE(finish());
    const uint64_t first = serial();
    drag({40, 30}, {30, 20}, GLFW_MOD_CONTROL);
    EXPECT_EQ(workspace->state.region, (Rect{{30, 20}, {11, 11}}));
    workspace->state.limits.samples = 20;
    ASSERT_TRUE(finish());
    const FloatImage counts = layer_image(film(), FilmLayer::samples);
    EXPECT_EQ(counts.at(30, 20).x, 20);
    EXPECT_EQ(counts.at(40, 30).x, 20);
    EXPECT_EQ(counts.at(41, 30).x, 4);

    tap(GLFW_KEY_R);
    EXPECT_FALSE(workspace->state.region);
    ASSERT_TRUE(finish());
    EXPECT_EQ(layer_image(film(), FilmLayer::samples).at(41, 30).x, 20);

    tap(GLFW_KEY_R);
    drag({70, 50}, {200, 200});
    EXPECT_EQ(workspace->state.region, (Rect{{70, 50}, {10, 10}}));
    EXPECT_EQ(serial(), first);
}

TEST_F(Inspecting, TheDenoiserShowsOnlyThePresentViewAndThenRests) {
    if (const auto problem = why_no_denoiser()) GTEST_SKIP() << describe(*problem);
    start(2);
    tap(GLFW_KEY_N);
    const auto denoised = [&] { return inspector->denoiser.picture_of(workspace->status().film); };
    ASSERT_TRUE(run_until([&] { return denoised() && denoised()->samples == 2 && !inspector->denoiser.busy(); }));
    ASSERT_TRUE(finish());
    const std::shared_ptr<const DenoisedPicture> picture = denoised();
    for (int i = 0; i < 5; ++i) EXPECT_FALSE(turn() || inspector->denoiser.busy());

    const Accumulation noisy = film();
    const Scene scene = test::open_scene_file(scratch / "scene.toml").scene;
    EXPECT_EQ(average(noisy).pixels, average(render(scene, noisy.settings, 2, cpu_device())).pixels);
    const FloatImage truth = average(render(scene, noisy.settings, 128, cpu_device()));
    const Rect ball{{31, 21}, {18, 18}};
    EXPECT_LT(squared_error(picture->image->download(), truth, ball), squared_error(average(noisy), truth, ball) / 2);

    const uint64_t first = serial();
    drag({10, 10}, {30, 10});
    ASSERT_TRUE(run_until([&] { return serial() != first; }));
    EXPECT_NE(denoised(), picture);
    EXPECT_TRUE(run_until([&] { return denoised() != nullptr; }));
}

TEST_F(Inspecting, APinnedRenderDiffersByNothingAndThenByAChange) {
    start(32);
    tap(GLFW_KEY_X);
    EXPECT_EQ(inspector->state.compare, CompareMode::off);
    ASSERT_TRUE(finish());
    tap(GLFW_KEY_C);
    ASSERT_TRUE(run_until([&] { return inspector->comparison.sizes_match(); }));
    EXPECT_EQ(inspector->comparison.reference()->name, "Pinned at 32 spp");
    tap(GLFW_KEY_X);
    EXPECT_TRUE(inspector->state.flipped);

    compare_by(inspector->state, CompareMode::error);
    EXPECT_EQ(figures().verdict, Verdict::identical);
    for (int i = 0; i < 5; ++i) EXPECT_FALSE(turn());

    drag({10, 10}, {30, 10});
    ASSERT_TRUE(finish());
    EXPECT_EQ(figures().verdict, Verdict::bias);
    inspector->comparison.clear();
    EXPECT_EQ(inspector->state.compare, CompareMode::off);
}

TEST_F(Inspecting, AReferenceIsComparedAsLinearLightOrAsDisplayed) {
    start(4);
    ASSERT_TRUE(finish());
    FloatImage image = average(film());
    write_image(scratch / "same.png", image, workspace->state.look);
    for (glm::vec4& pixel : image.pixels) pixel *= glm::vec4(2, 2, 2, 1);
    write_image(scratch / "twice.pfm", image);

    load(scratch / "twice.pfm");
    EXPECT_EQ(inspector->state.compare, CompareMode::wipe);
    drag({40, 30}, {20, 30});
    EXPECT_EQ(inspector->state.wipe, 0.25);
    EXPECT_NEAR(figures().brightness_ratio, 0.5, 1e-6);

    load(scratch / "same.png");
    EXPECT_LT(figures().relative_mse, 1e-10);
    workspace->state.look.exposure += 1;
    turn();
    EXPECT_GT(figures().brightness_ratio, 1.1);
}

TEST_F(Inspecting, ABadReferenceKeepsTheLastAndAnotherSizeCanBeMatched) {
    start(2);
    write_image(scratch / "small.exr", FloatImage({30, 20}, glm::vec4(1)));
    load(scratch / "small.exr");
    load(scratch.write("broken.png", "not a picture"));
    EXPECT_THAT(error(), HasSubstr("broken.png"));
    load(scratch / "missing.exr");
    EXPECT_THAT(error(), HasSubstr("missing.exr"));
    EXPECT_EQ(inspector->comparison.reference()->name, "small.exr");

    ASSERT_TRUE(finish());
    EXPECT_FALSE(inspector->comparison.sizes_match());
    EXPECT_EQ(inspector->comparison.figures_of(workspace->status().film), nullptr);
    inspector->comparison.match_size();
    EXPECT_EQ(figures().size, glm::ivec2(30, 20));
}

}  // namespace
}  // namespace tintype::viewer
