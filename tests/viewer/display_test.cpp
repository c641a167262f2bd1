// The way from a renderer to the framebuffer, in this process, read back at each stage.

#include <gmock/gmock.h>

#include <cstdlib>
#include <cstring>

#include "checkpoint/file.h"
#include "image/read_image.h"
#include "inspection/offscreen.h"
#include "viewer/desktop.h"
#include "viewer/display/film_transfer.h"
#include "viewer/display/picture_quad.h"
#include "viewer/display/window.h"
#include "viewer/fixtures.h"

namespace tintype::viewer {
namespace {

constexpr glm::ivec2 size(101, 75);  // odd, to catch assumptions about alignment

bool same_bits(const FloatImage& a, const FloatImage& b) {
    return a.size == b.size && std::memcmp(a.pixels.data(), b.pixels.data(), a.pixels.size() * sizeof(glm::vec4)) == 0;
}

class Transfer : public testing::TestWithParam<DisplayPath> {
protected:
    void SetUp() override {
        const std::optional<DeviceInfo> device = GetParam() == DisplayPath::cpu ? cpu_device() : test::find_gpu();
        if (!device) GTEST_SKIP() << "there is no GPU";
        if (const auto tool = test::Desktop::missing_tool(); !tool.empty()) GTEST_SKIP() << tool << " is not installed";
        desktop.emplace();
        window.emplace();
        setenv("TINTYPE_DISPLAY", GetParam() == DisplayPath::copy ? "copy" : "", 1);
        transfer.emplace(*device);
        picture.emplace();
        unsetenv("TINTYPE_DISPLAY");
        if (transfer->path() != GetParam()) GTEST_SKIP() << "no interop: " << describe(transfer->why_copying());

        const OpenedScene opened = test::open_scene_file(scratch.write("scene.toml", test::corners_scene));
        renderer.emplace(opened.scene, *device);
        settings = opened.settings;
        settings.resolution = size;
    }

    void TearDown() override {
        if (IsSkipped() || !picture) return;
        EXPECT_EQ(glGetError(), static_cast<GLenum>(GL_NO_ERROR));
        EXPECT_EQ(transfer->path(), GetParam()) << describe(transfer->why_copying());
    }

    std::vector<Progress> fetch() {
        return transfer->fetch(*renderer, settings.resolution, {{{FilmLayer::color, &*picture}}});
    }

    /// Returns what a saved EXR holds.
    FloatImage render_and_show() {
        renderer->restart(settings);
        while (renderer->progress().samples < 4) renderer->advance(4);
        EXPECT_EQ(fetch().at(0).samples, 4u);
        save(scratch / "saved.exr", renderer->accumulation(), {});
        return std::get<FloatImage>(read_image(scratch / "saved.exr"));
    }

    FloatImage read_texture() const { return picture->read({.size = picture->size()}); }

    ByteImage draw(const Look& look, const WindowMetrics& metrics) const {
        const Rect area = image_area(metrics, false);
        return test::draw_offscreen(metrics.framebuffer, [&] {
            PictureQuad().draw(*picture, {.look = look}, {letterbox(picture->size(), area), area}, metrics);
        });
    }

    test::Scratch scratch;
    std::optional<test::Desktop> desktop;
    std::optional<Window> window;
    std::optional<Renderer> renderer;
    std::optional<FloatTexture> picture;
    std::optional<FilmTransfer> transfer;
    RenderSettings settings;
};

INSTANTIATE_TEST_SUITE_P(, Transfer, testing::Values(DisplayPath::cpu, DisplayPath::interop, DisplayPath::copy),
                         [](const auto& test) { return std::string(name_of(test.param)); });

TEST_P(Transfer, ThePixelBufferAndTextureHoldTheSavedBits) {
    for (const glm::ivec2 resolution : {size, glm::ivec2(1, 1), 3 * size}) {
        settings.resolution = resolution;
        const FloatImage saved = render_and_show();
        EXPECT_TRUE(same_bits(read_texture(), saved));
        if (GetParam() != DisplayPath::interop) continue;

        FloatImage buffer(resolution);
        glBindBuffer(GL_COPY_READ_BUFFER, transfer->pixel_buffer());
        glGetBufferSubData(GL_COPY_READ_BUFFER, 0, buffer.pixels.size() * sizeof(glm::vec4), buffer.pixels.data());
        EXPECT_TRUE(same_bits(buffer, saved));
    }
}

TEST_P(Transfer, TheLastPictureStaysUntilThereIsAWholePass) {
    const FloatImage saved = render_and_show();
    settings.resolution = size / 2;
    renderer->restart(settings);
    EXPECT_TRUE(fetch().empty());
    EXPECT_TRUE(same_bits(read_texture(), saved));
}

TEST_P(Transfer, LayersArriveTogetherAsFarAsTheFilmHasThem) {
    renderer->restart(settings, {.sums = {FilmSum::surface}});
    while (!renderer->progress().reached(4)) renderer->advance(4);
    FloatTexture albedo, variance;
    const std::vector<LayerTarget> targets{
        {FilmLayer::color, &*picture}, {FilmLayer::albedo, &albedo}, {FilmLayer::variance, &variance}};
    ASSERT_EQ(transfer->fetch(*renderer, size, targets).size(), 2u);
    EXPECT_TRUE(same_bits(read_texture(), average(renderer->accumulation())));
    EXPECT_TRUE(same_bits(albedo.read({.size = size}), layer_image(renderer->accumulation(), FilmLayer::albedo)));
    EXPECT_TRUE(variance.empty());
}

TEST_P(Transfer, EveryLookMatchesTheDevelopedPicture) {
    const FloatImage saved = render_and_show();
    for (const ToneMap tone_map : {ToneMap::agx, ToneMap::aces, ToneMap::neutral, ToneMap::srgb}) {
        for (const float exposure : {-4.0f, 0.0f, 2.5f}) {
            const Look look{exposure, tone_map};
            EXPECT_LE(test::difference(draw(look, {size, size}), develop(saved, look)).largest, 1);
        }
    }
}

TEST_P(Transfer, ThePictureFillsAFramebufferOfAnyDensity) {
    const Look look{.tone_map = ToneMap::srgb};
    const ByteImage developed = develop(render_and_show(), look);
    ByteImage doubled(2 * size);
    for (int y = 0; y < doubled.size.y; ++y) {
        for (int x = 0; x < doubled.size.x; ++x) doubled.at(x, y) = developed.at(x / 2, y / 2);
    }
    EXPECT_LE(test::difference(draw(look, {size, 2 * size, 2}), doubled).largest, 1);
    EXPECT_EQ(test::corner_colors(draw(look, {size / 3, size / 3})), "r g b rg");
}

TEST_P(Transfer, ATransparentRenderLiesOnACheckerboard) {
    settings.transparent = true;
    const ByteImage developed = develop(render_and_show(), {});
    const ByteImage drawn = draw({}, {size, size});
    ByteImage expected(size);
    for (int y = 0; y < size.y; ++y) {
        for (int x = 0; x < size.x; ++x) {
            const glm::vec4 straight(developed.at(x, y));
            const glm::vec4 square((x / 12 + y / 12) % 2 == 0 ? 102 : 153);
            expected.at(x, y) = glm::mix(square, straight, straight.a / 255) + 0.5f;
        }
    }
    EXPECT_EQ(developed.at(50, 0).a, 0);
    EXPECT_LE(test::difference(drawn, expected).largest, 1);
}

/// No GPU has this index, so interop fails as it does when OpenGL runs elsewhere, even in a build without CUDA.
TEST(Interop, FailingGivesTheSamePixelsByCopyAndAReason) {
    if (const auto tool = test::Desktop::missing_tool(); !tool.empty()) GTEST_SKIP() << tool << " is not installed";
    const test::Desktop desktop;
    const DeviceInfo elsewhere{.cuda_index = 99};
    const DisplaySupport support = probe_display(elsewhere);
    EXPECT_NE(support.gl_renderer, "");
    EXPECT_FALSE(support.interop);
    EXPECT_NE(support.obstacle, "");
    EXPECT_NE(support.remedy, "");

    const Window window;
    FilmTransfer transfer(elsewhere);
    EXPECT_EQ(transfer.path(), DisplayPath::copy);

    // On a GPU, an error left pending would make the renderer's first launch fail.
    const test::Scratch scratch;
    OpenedScene opened = test::open_scene_file(scratch.write("scene.toml", test::corners_scene));
    opened.settings.resolution = size;
    Renderer renderer(opened.scene, choose_device("auto"));
    renderer.restart(opened.settings);
    while (renderer.progress().samples == 0) renderer.advance(1);
    FloatTexture texture;
    ASSERT_EQ(transfer.fetch(renderer, size, {{{FilmLayer::color, &texture}}}).size(), 1u);
    EXPECT_TRUE(same_bits(texture.read({.size = size}), average(renderer.accumulation())));
}

}  // namespace
}  // namespace tintype::viewer
