// What the interface makes of odd scenes and their names, and of the user's locale.

#include <fmt/core.h>
#include <gmock/gmock.h>

#include <functional>

#include "core/files.h"
#include "core/scope_exit.h"
#include "image/write_image.h"
#include "support/image_magick.h"
#include "support/locales.h"
#include "viewer/desktop.h"
#include "viewer/editing/outline.h"
#include "viewer/panels/widgets.h"
#include "viewer/windowless.h"
#include "viewer/workspace/readouts.h"

namespace tintype::viewer {
namespace {

using testing::HasSubstr;

/// How many letters `draw` puts in a window that has nothing else.
int letters_drawn(const std::function<void()>& draw) {
    ImGui::NewFrame();
    ImGui::SetNextWindowPos({0, 0});
    ImGui::SetNextWindowSize(ImGui::GetIO().DisplaySize);
    ImGui::Begin("test", nullptr, ImGuiWindowFlags_NoDecoration | ImGuiWindowFlags_NoBackground);
    draw();
    const int corners = ImGui::GetWindowDrawList()->VtxBuffer.Size;
    ImGui::End();
    ImGui::EndFrame();
    return corners / 4;
}

TEST(Names, AreDrawnLetterForLetterUpToALength) {
    ImGui::CreateContext();
    const ScopeExit destroy([] { ImGui::DestroyContext(); });
    ImGui::GetIO().IniFilename = nullptr;
    ImGui::GetIO().DisplaySize = {4000, 4000};
    apply_theme({.size = {4000, 4000}, .framebuffer = {4000, 4000}});
    ImGui::GetIO().Fonts->Build();

    const std::string name = "a##b###c%s%n%%";
    EXPECT_EQ(letters_drawn([&] { text(name); }), name.size());
    EXPECT_EQ(letters_drawn([&] { fitted_text(name); }), name.size());
    EXPECT_EQ(letters_drawn([&] { list_item(0, name); }), name.size());
    EXPECT_EQ(letters_drawn([&] { ImGui::Selectable(name.c_str()); }), 1) << "ImGui's own label hides the rest";
    EXPECT_EQ(letters_drawn([&] { paragraph(std::string(1'000'000, 'x')); }), 2003);
}

TEST(Names, InAnyScriptGetTheirGlyphsOnceTheyAreShown) {
    ImGui::CreateContext();
    const ScopeExit destroy([] { ImGui::DestroyContext(); });
    ImGui::GetIO().IniFilename = nullptr;
    ImGui::GetIO().DisplaySize = {4000, 4000};
    apply_theme({.size = {4000, 4000}, .framebuffer = {4000, 4000}});
    ImGui::GetIO().Fonts->Build();
    if (!test::is_installed("fc-list")) GTEST_SKIP() << "fontconfig's tools are not installed";
    test::Process list({"fc-list", ":charset=6905 3044 30ac 2460:outline=true:color=false"});
    if (list.wait_for_exit() != 0 || list.output().empty()) GTEST_SKIP() << "no Japanese font is installed";

    std::string typed = "\u30ac";
    const std::vector<std::pair<ImWchar, std::function<void()>>> ways{
        {0x6905, [] { text("a \u6905"); }},
        {0x3044, [] { list_item(0, "\u3044"); }},
        {0x30ac, [&] { text_box("##box", typed, ""); }},
        {0x2460, [] { fitted_text("\xff \u2460 \xe3"); }}};
    for (const auto& [character, draw] : ways) {
        letters_drawn(draw);
        if (needs_more_glyphs()) load_fonts(1);
        ImGui::GetIO().Fonts->Build();
        for (const Font face : {Font::body, Font::strong, Font::caption}) {
            const ImFontGlyph* glyph = font(face)->FindGlyphNoFallback(character);
            EXPECT_TRUE(glyph != nullptr && glyph->Visible) << character;
        }
    }
    EXPECT_NE(font(Font::body)->FindGlyphNoFallback(0x6905), nullptr) << "the earlier ones stay";
    EXPECT_EQ(font(Font::body)->FindGlyphNoFallback(0x5b50), nullptr) << "what was never shown takes no room";

    const auto unassigned = [] { text("\u0378"); };
    letters_drawn(unassigned);
    load_fonts(1);
    ImGui::GetIO().Fonts->Build();
    letters_drawn(unassigned);
    EXPECT_FALSE(needs_more_glyphs()) << "what no font has is looked for once";
}

TEST(Theme, DrawsAtAnyRatioOfPixelsToCoordinates) {
    ImGui::CreateContext();
    const ScopeExit destroy([] { ImGui::DestroyContext(); });
    ImGui::GetIO().IniFilename = nullptr;
    ImGui::GetIO().DisplaySize = {4000, 4000};
    for (const int pixels : {100, 400, 1600}) {
        apply_theme({.size = {400, 400}, .framebuffer = {pixels, pixels}});
        ImGui::GetIO().Fonts->Build();
        EXPECT_EQ(letters_drawn([] { text("abc"); }), 3) << pixels;
    }
}

TEST(Names, AreOneShortLineInListsAndInTheTitle) {
    Scene scene;
    scene.materials = {{.name = "two\nlines"}, {.name = std::string(255, 'x').append("\u00e9").append(1'000'000, 'x')}};
    const SceneParts parts = parts_of(scene);
    EXPECT_EQ(label_of(parts, {PartKind::material, 0}), "two\\x0alines");
    EXPECT_EQ(label_of(parts, {PartKind::material, 1}), std::string(255, 'x').append("..."));

    ViewerState state;
    state.scene.name = "caf\xe9\n\x1b.toml";
    EXPECT_THAT(window_title(state, {}, {}), testing::StartsWith("caf\\xe9\\x0a\\x1b.toml - "));
}

TEST(Readouts, SamplesThatWereDroppedAreCounted) {
    EXPECT_THAT(progress_summary({.progress = {.rejected_samples = 1200}}), HasSubstr("1,200 not finite, dropped"));
    EXPECT_THAT(progress_summary({}), testing::Not(HasSubstr("dropped")));
}

TEST(Names, OfScenesCannotLeadASaveOutOfItsFolder) {
    const test::Scratch scratch;
    for (const std::string& name : test::Words{"../../a.toml", "/a", "..", "-rf \n$(a).obj", std::string(999, 'a')}) {
        const std::filesystem::path file = NewName(scratch.path(), name, ".exr").with(".exr");
        EXPECT_EQ(file.parent_path(), scratch.path());
        EXPECT_THAT(file.filename().string(), testing::MatchesRegex("tintype-[a-z-]{1,48}-001\\.exr"));
    }
}

/// A poster of the four corners in each image format, side by side and 48x32 pixels each.
std::string write_posters(const test::Scratch& scratch, const test::Words& formats) {
    std::string scene = "camera = { name = \"%s##\\n\", eye = [0, 0, 1.5], orthographic = 2 }\n";
    for (size_t i = 0; i < formats.size(); ++i) {
        const std::filesystem::path file = scratch / ("in." + formats[i]);
        if (formats[i] == "exr") {
            write_image(file, test::four_corners());
        } else {
            test::image_magick(fmt::format("{} -orient TopLeft -type TrueColor -quality 100 '{}'",
                                           test::draw_four_corners, file.string()));
        }
        scene += fmt::format(
            "[[quad]]\nname = \"%n##\\n{}\"\nsize = [3, 2]\nnormal = [0, 0, 1]\nposition = [{}, 0, 0]\n"
            "material = {{ type = 'matte', color = 0, emission = 'in.{}' }}\n",
            std::string(10'000, 'w'), 3 * (i + 0.5 - formats.size() / 2.0), formats[i]);
    }
    return scene;
}

TEST(TurkishWindow, ShowsTheCornersOfEveryImageFormatAndSavesNumbersWithPoints) {
    if (const std::string tool = test::Desktop::missing_tool(); !tool.empty())
        GTEST_SKIP() << tool << " is not installed";
    if (!test::has_image_magick()) GTEST_SKIP() << "ImageMagick is not installed";
    const test::Scratch scratch;
    std::optional<test::Words> environment = test::build_turkish_locale(scratch);
    if (!environment) GTEST_SKIP() << "the package locales is not installed";
    environment->push_back("XDG_STATE_HOME=" + scratch.path().string());
    const test::Words formats{"png", "jpg", "webp", "tga", "bmp", "hdr", "pfm", "exr"};
    const std::filesystem::path scene = scratch.write("IRIS %s.TOML", write_posters(scratch, formats));

    const test::Desktop desktop;
    test::Process program({test::program_path(), scene, "--resolution", "384x32", "--spp", "1", "--filter", "box",
                           "--tonemap", "srgb", "--exposure", "0"},
                          *environment, scratch.path());
    const test::RemoteWindow window(program);
    ASSERT_TRUE(window.wait_for_title("IRIS %s.TOML - 384x32 - 1 spp (finished)"));
    window.key("Tab");
    window.resize({384, 32});
    for (int i = 0; i < std::ssize(formats); ++i) {
        const Rect poster{.origin = {48 * i + 8, 6}, .size = {32, 20}};
        ASSERT_TRUE(test::eventually([&] {
            const ByteImage seen = window.screenshot(poster);
            return !seen.pixels.empty() && test::corner_error(seen, 255) < 0.03;
        })) << formats[i];
    }

    window.resize({800, 600});
    for (const char* key : {"Tab", "ctrl+3", "b", "ctrl+2", "ctrl+e"}) window.key(key);
    ASSERT_TRUE(test::eventually([&] { return exists(scratch / "IRIS %s-edited.toml"); }));
    window.key("ctrl+q");
    EXPECT_EQ(program.wait_for_exit(), 0) << program.errors();
    EXPECT_EQ(test::open_scene_file(scratch / "IRIS %s-edited.toml").settings.camera.eye.z, 1.5);
    EXPECT_THAT(read_file(scratch / "tintype/viewer.toml"), HasSubstr("eye = [ 0, 0, 1.5 ]"));
}

}  // namespace
}  // namespace tintype::viewer
