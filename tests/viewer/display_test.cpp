// The way from a renderer to the framebuffer, in this process, read back at each stage.

#include <gmock/gmock.h>

#include <cstdlib>
#include <cstring>

#include "core/scope_exit.h"
#include "image/read_image.h"
#include "viewer/desktop.h"
#include "viewer/display/picture_quad.h"
#include "viewer/display/window.h"
#include "viewer/fixtures.h"

namespace tintype::viewer {
namespace {

constexpr glm::ivec2 size(101, 75);  // odd, to catch assumptions about alignment

bool same_bits(const FloatImage& a, const FloatImage& b) {
    return a.size == b.size && std::memcmp(a.pixels.data(), b.pixels.data(), a.pixels.size() * sizeof(glm::vec4)) == 0;
}

class Display : public testing::TestWithParam<DisplayPath> {
protected:
    void SetUp() override {
        const std::optional<Device> device = GetParam() == DisplayPath::cpu ? cpu_device() : test::find_gpu();
        if (!device) GTEST_SKIP() << "there is no GPU";
        if (const auto tool = test::Desktop::missing_tool(); !tool.empty()) GTEST_SKIP() << tool << " is not installed";
        desktop.emplace();
        window.emplace();
        setenv("TINTYPE_DISPLAY", GetParam() == DisplayPath::copy ? "copy" : "", 1);
        picture.emplace(*device);
        unsetenv("TINTYPE_DISPLAY");
        if (picture->path() != GetParam()) GTEST_SKIP() << "no interop: " << describe(picture->why_copying());

        const OpenedScene opened = test::open_scene_file(scratch.write("scene.toml", test::corners_scene));
        renderer.emplace(opened.scene, *device);
        settings = opened.settings;
        settings.resolution = size;
    }

    void TearDown() override {
        if (IsSkipped() || !picture) return;
        EXPECT_EQ(glGetError(), static_cast<GLenum>(GL_NO_ERROR));
        EXPECT_EQ(picture->path(), GetParam()) << describe(picture->why_copying());
    }

    /// Returns what a saved EXR holds.
    FloatImage render_and_show() {
        renderer->restart(settings);
        while (renderer->progress().samples < 4) renderer->advance(4);
        EXPECT_EQ(picture->update(*renderer, settings.resolution).value().samples, 4u);
        save(renderer->accumulation(), scratch / "saved.exr", {});
        return std::get<FloatImage>(read_image(scratch / "saved.exr"));
    }

    FloatImage read_texture() const {
        FloatImage texture(picture->size());
        glBindTexture(GL_TEXTURE_2D, picture->texture());
        glGetTexImage(GL_TEXTURE_2D, 0, GL_RGBA, GL_FLOAT, texture.pixels.data());
        return texture;
    }

    /// Draws into an 8-bit framebuffer, because a hidden window's own pixels are undefined.
    ByteImage draw(const Look& look, const WindowMetrics& metrics) const {
        const glm::ivec2 extent = metrics.framebuffer;
        const GlObject target = GlObject::texture();
        glBindTexture(GL_TEXTURE_2D, target.name());
        glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA8, extent.x, extent.y, 0, GL_RGBA, GL_UNSIGNED_BYTE, nullptr);
        GLuint framebuffer = 0;
        glGenFramebuffers(1, &framebuffer);
        const ScopeExit destroy([&] { glDeleteFramebuffers(1, &framebuffer); });
        glBindFramebuffer(GL_FRAMEBUFFER, framebuffer);
        glFramebufferTexture2D(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_TEXTURE_2D, target.name(), 0);

        PictureQuad().draw(*picture, false, look, letterbox(picture->size(), image_area(metrics, false)), metrics);
        ByteImage drawn(extent);
        for (int y = 0; y < extent.y; ++y) {
            glReadPixels(0, extent.y - 1 - y, extent.x, 1, GL_RGBA, GL_UNSIGNED_BYTE, &drawn.at(0, y));
        }
        return drawn;
    }

    test::Scratch scratch;
    std::optional<test::Desktop> desktop;
    std::optional<Window> window;
    std::optional<Renderer> renderer;
    std::optional<PictureTexture> picture;
    RenderSettings settings;
};

INSTANTIATE_TEST_SUITE_P(, Display, testing::Values(DisplayPath::cpu, DisplayPath::interop, DisplayPath::copy),
                         [](const auto& test) { return std::string(name_of(test.param)); });

TEST_P(Display, ThePixelBufferAndTextureHoldTheSavedBits) {
    for (const glm::ivec2 resolution : {size, glm::ivec2(1, 1), 3 * size}) {
        settings.resolution = resolution;
        const FloatImage saved = render_and_show();
        EXPECT_TRUE(same_bits(read_texture(), saved));
        if (GetParam() != DisplayPath::interop) continue;

        FloatImage buffer(resolution);
        glBindBuffer(GL_COPY_READ_BUFFER, picture->pixel_buffer());
        glGetBufferSubData(GL_COPY_READ_BUFFER, 0, buffer.pixels.size() * sizeof(glm::vec4), buffer.pixels.data());
        EXPECT_TRUE(same_bits(buffer, saved));
    }
}

TEST_P(Display, TheLastPictureStaysUntilThereIsAWholePass) {
    const FloatImage saved = render_and_show();
    settings.resolution = size / 2;
    renderer->restart(settings);
    EXPECT_FALSE(picture->update(*renderer, settings.resolution));
    EXPECT_TRUE(same_bits(read_texture(), saved));
}

TEST_P(Display, EveryLookMatchesTheDevelopedPicture) {
    const FloatImage saved = render_and_show();
    for (const ToneMap tone_map : {ToneMap::agx, ToneMap::aces, ToneMap::neutral, ToneMap::srgb}) {
        for (const float exposure : {-4.0f, 0.0f, 2.5f}) {
            const Look look{exposure, tone_map};
            EXPECT_LE(test::difference(draw(look, {size, size}), develop(saved, look)).largest, 1);
        }
    }
}

TEST_P(Display, ThePictureFillsAFramebufferOfAnyDensity) {
    const Look look{.tone_map = ToneMap::srgb};
    const ByteImage developed = develop(render_and_show(), look);
    ByteImage doubled(2 * size);
    for (int y = 0; y < doubled.size.y; ++y) {
        for (int x = 0; x < doubled.size.x; ++x) doubled.at(x, y) = developed.at(x / 2, y / 2);
    }
    EXPECT_LE(test::difference(draw(look, {size, 2 * size, 2}), doubled).largest, 1);
    EXPECT_EQ(test::corner_colors(draw(look, {size / 3, size / 3})), "r g b rg");
}

TEST_P(Display, ATransparentRenderLiesOnACheckerboard) {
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
    const Device elsewhere{.cuda_index = 99};
    const DisplaySupport support = probe_display(elsewhere);
    EXPECT_NE(support.gl_renderer, "");
    EXPECT_FALSE(support.interop);
    EXPECT_NE(support.obstacle, "");
    EXPECT_NE(support.remedy, "");

    const Window window;
    PictureTexture picture(elsewhere);
    EXPECT_EQ(picture.path(), DisplayPath::copy);

    // On a GPU, an error left pending would make the renderer's first launch fail.
    const test::Scratch scratch;
    OpenedScene opened = test::open_scene_file(scratch.write("scene.toml", test::corners_scene));
    opened.settings.resolution = size;
    Renderer renderer(opened.scene, choose_device("auto"));
    renderer.restart(opened.settings);
    while (renderer.progress().samples == 0) renderer.advance(1);
    ASSERT_TRUE(picture.update(renderer, size));
    FloatImage texture(size);
    glGetTexImage(GL_TEXTURE_2D, 0, GL_RGBA, GL_FLOAT, texture.pixels.data());
    EXPECT_TRUE(same_bits(texture, average(renderer.accumulation())));
}

}  // namespace
}  // namespace tintype::viewer
