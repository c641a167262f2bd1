#include <fmt/core.h>
#include <gmock/gmock.h>
#include <sys/resource.h>

#include <csignal>
#include <cstdlib>
#include <functional>
#include <glm/geometric.hpp>
#include <random>

#include "checkpoint/file.h"
#include "checkpoint/project.h"
#include "compare/picture.h"
#include "core/files.h"
#include "core/scope_exit.h"
#include "core/text.h"
#include "film/channels.h"
#include "image/read_image.h"
#include "image/write_image.h"

namespace tintype::test {
namespace {

namespace fs = std::filesystem;
using testing::AllOf;
using testing::HasSubstr;
using testing::Not;

std::set<FilmLayer> every_layer() {
    std::set<FilmLayer> layers;
    for (const LayerInfo& entry : saved_layers()) layers.insert(entry.layer);
    return layers;
}

/// The named channels as an image, with zero in the rest.
FloatImage channels_of(const fs::path& file, const std::vector<std::string>& names) {
    ExrFile exr(file);
    FloatImage image(exr.size());
    for (size_t c = 0; c < names.size(); ++c) {
        ExrChannels channels{{names[c], {}}};
        exr.read(channels);
        for (size_t i = 0; i < image.pixels.size(); ++i) image.pixels[i][c] = std::get<0>(channels[names[c]])[i];
    }
    return image;
}

FloatImage without_w(FloatImage image) {
    for (glm::vec4& pixel : image.pixels) pixel.w = 0;
    return image;
}

/// What a command prints; unset if it is not installed.
std::optional<std::string> run_tool(const std::string& tool, const std::string& arguments) {
    if (std::system(fmt::format("command -v {} > /dev/null", tool).c_str()) != 0) return std::nullopt;
    const Scratch scratch;
    const int status =
        std::system(fmt::format("{} {} > {} 2>&1", tool, arguments, shell_quote((scratch / "out").string())).c_str());
    std::string output = read_file(scratch / "out");
    EXPECT_EQ(status, 0) << output;
    return output;
}

class SavedRender : public testing::Test {
protected:
    void keep(const Checkpoint& checkpoint, const SaveOptions& options = {}) const {
        save(file, checkpoint.accumulation, checkpoint.recipe, options);
    }

    /// A copy of `file` after `change` to its attributes and film, as another program might leave it.
    fs::path rewritten(const std::function<void(ExrExtras&)>& change) const {
        ExrFile exr(file);
        ExrExtras extras{.channels = read_film_channels(exr), .attributes = exr.attributes()};
        change(extras);
        write_image(scratch / "b.exr", std::get<FloatImage>(read_image(file)), {}, extras);
        return scratch / "b.exr";
    }

    const Scratch scratch;
    const fs::path file = scratch / "a.exr";
    Job job = load_job(copy_project(scratch / "project"));
};

TEST_F(SavedRender, KeepsEveryFieldInFullPrecision) {
    Checkpoint saved = job.render(3);
    RenderSettings& settings = saved.accumulation.settings;
    settings = {.camera = {"a \"camera\"\n",
                           {1e7 + 0.1, 1.0 / 3, -2},
                           {0.1, 0.2, 0.3},
                           {0, 0.6, 0.8},
                           true,
                           Projection::orthographic,
                           FovAxis::diagonal,
                           100.0 / 3,
                           0.7,
                           {0.1, -0.2},
                           1.3,
                           std::nullopt,
                           1.1,
                           0.01,
                           2.2,
                           0.003},
                .resolution = settings.resolution,
                .max_bounces = 0,
                .seed = UINT64_MAX,
                .sampler = SamplerKind::philox,
                .filter = PixelFilter::tent,
                .transparent = true,
                .repair_normals = false,
                .adaptive = true};
    saved.accumulation.held = {.ranges = {{0, 0, 3}, {0, 7, 1, 100}, {UINT64_MAX, 2, 5}},
                               .extras = {{77, 9, 800}, {78, 2, 24, PixelRegion{{1, 2}, {5, 5}}}}};
    saved.accumulation.samples = 10;
    Recipe& recipe = saved.recipe;
    recipe.source.import = {.frame_time = 0.1, .variant = "caf\xe9 noir"};
    recipe.source.edits = "[edit]\nname = 'x; y'\n";
    recipe.look = {-1.1f, ToneMap::neutral};
    recipe.layers = {FilmLayer::depth, FilmLayer::samples};
    recipe.denoise = true;
    recipe.target = {1000, 60.5, 0.3};
    recipe.shard = {2, 7};
    recipe.seconds = 12.345;
    keep(saved);

    for (const Checkpoint& read : {read_checkpoint(file), *read_checkpoint_header(file)}) {
        EXPECT_EQ(read.accumulation.settings, settings);
        EXPECT_EQ(read.accumulation.held, saved.accumulation.held);
        EXPECT_EQ(read.accumulation.samples, 10);
        EXPECT_TRUE(fs::equivalent(*read.recipe.source.file, *recipe.source.file));
        EXPECT_TRUE(fs::equivalent(*read.recipe.source.environment, *recipe.source.environment));
        EXPECT_EQ(read.recipe.source.import.frame_time, 0.1);
        EXPECT_EQ(read.recipe.source.import.variant, recipe.source.import.variant);
        EXPECT_EQ(read.recipe.source.edits, recipe.source.edits);
        EXPECT_EQ(read.recipe.fingerprint, recipe.fingerprint);
        EXPECT_EQ(read.recipe.look.exposure, -1.1f);
        EXPECT_EQ(read.recipe.look.tone_map, ToneMap::neutral);
        EXPECT_EQ(read.recipe.layers, recipe.layers);
        EXPECT_TRUE(read.recipe.denoise);
        EXPECT_EQ(read.recipe.target, recipe.target);
        EXPECT_EQ(read.recipe.shard, recipe.shard);
        EXPECT_EQ(read.recipe.seconds, 12.345);
    }
}

TEST_F(SavedRender, ResumesToTheUninterruptedRenderInEveryLayer) {
    job.recipe.layers = every_layer();
    const Accumulation whole = job.render(16).accumulation;
    for (const bool quick : {false, true}) {
        keep(job.render(5), {.quick = quick});
        const Accumulation resumed = resume(file, 16).accumulation;
        EXPECT_EQ(resumed.held, whole.held);
        EXPECT_LT(worst_difference(average(resumed), average(whole)), 1e-6);
        EXPECT_NEAR(noise_of(resumed)->percent, noise_of(whole)->percent, 1e-4);
        for (const FilmLayer layer : every_layer()) {
            EXPECT_LT(worst_difference(layer_image(resumed, layer), layer_image(whole, layer)), 1e-4) << int(layer);
        }
    }
}

TEST_F(SavedRender, ResumesWithTheViewersEdits) {
    const FloatImage unedited = average(job.render(8).accumulation);
    SceneSource edited = job.recipe.source;
    edited.edits =
        "[[edit.material]]\nname = 'clay'\ncolor = [0, 0, 1]\n[edit.environment]\nuse = 'textures/tiles.pfm'\n";
    job = load_job(edited);
    keep(job.render(3));
    const FloatImage resumed = average(resume(file, 8).accumulation);
    EXPECT_LT(worst_difference(resumed, average(job.render(8).accumulation)), 1e-6);
    EXPECT_GT(worst_difference(resumed, unedited), 0.5);
}

TEST_F(SavedRender, HasItsLayersUnderPbrtsNames) {
    job.recipe.layers = every_layer();
    const Checkpoint saved = job.render(4);
    const FloatImage denoised(job.settings.resolution, {9, 8, 7, 1});
    keep(saved, {.denoised = &denoised});

    EXPECT_EQ(channels_of(file, {"R", "G", "B", "A"}).pixels, average(saved.accumulation).pixels);
    EXPECT_EQ(channels_of(file, {"denoised.R", "denoised.G", "denoised.B", "denoised.A"}).pixels, denoised.pixels);
    const std::vector<std::pair<FilmLayer, std::vector<std::string>>> layers{
        {FilmLayer::albedo, {"Albedo.R", "Albedo.G", "Albedo.B"}},
        {FilmLayer::normal, {"Ns.X", "Ns.Y", "Ns.Z"}},
        {FilmLayer::normal, {"N.X", "N.Y", "N.Z"}},
        {FilmLayer::position, {"P.X", "P.Y", "P.Z"}},
        {FilmLayer::depth, {"Z", "Z", "Z"}},
        {FilmLayer::variance, {"Variance.R", "Variance.G", "Variance.B"}},
        {FilmLayer::samples, {"SampleCount", "SampleCount", "SampleCount"}}};
    for (const auto& [layer, names] : layers) {
        EXPECT_LT(worst_difference(channels_of(file, names), without_w(layer_image(saved.accumulation, layer))), 1e-6)
            << names[0];
    }

    save(scratch / "a.pfm", saved.accumulation, saved.recipe, {.denoised = &denoised});
    EXPECT_EQ(std::get<FloatImage>(read_image(scratch / "a.pfm")).pixels, denoised.pixels);
}

TEST_F(SavedRender, ShowsOnlyTheLayersAskedForYetCanGoOnWithTheRest) {
    job.recipe.layers = {FilmLayer::position};
    const Checkpoint saved = job.render(4);
    keep(saved);
    const ExrFile exr(file);
    EXPECT_TRUE(exr.has_channel("P.X"));
    for (const char* name : {"Albedo.R", "Ns.X", "Z", "Variance.R", "SampleCount", "denoised.R"})
        EXPECT_FALSE(exr.has_channel(name)) << name;
    EXPECT_LT(worst_difference(layer_image(read_checkpoint(file).accumulation, FilmLayer::albedo),
                               layer_image(saved.accumulation, FilmLayer::albedo)),
              1e-6);
}

TEST_F(SavedRender, IsReadByOpenExrsTools) {
    job.recipe.layers = every_layer();
    keep(job.render(4));
    const auto header = run_tool("exrheader", shell_quote(file.string()));
    if (!header) GTEST_SKIP() << "exrheader, of the package openexr, is not installed";
    EXPECT_THAT(*header, AllOf(HasSubstr("R, 32-bit floating-point"), HasSubstr("Albedo.G, 32-bit floating-point"),
                               HasSubstr("tintype:version (type int): 2"), HasSubstr("\"seed 0 first 0 count 4\""),
                               HasSubstr("tintype:camera:eye (type v3d)"), Not(HasSubstr("incomplete"))));

    // Rewriting it without loss does not stop it being continued.
    const fs::path copy = scratch / "tiled.exr";
    run_tool("exrmaketiled", fmt::format("-z piz {} {}", shell_quote(file.string()), shell_quote(copy.string())));
    EXPECT_EQ(average(resume(copy, 6).accumulation).pixels, average(resume(file, 6).accumulation).pixels);
}

TEST_F(SavedRender, IsReadByOpenImageIo) {
    job.recipe.layers = every_layer();
    const Checkpoint saved = job.render(4);
    for (const bool quick : {false, true}) {
        keep(saved, {.quick = quick});
        const std::string name = shell_quote(file.string()), picture = shell_quote((scratch / "picture.exr").string());
        const auto info = run_tool("oiiotool", fmt::format("--info -v {} --ch R,G,B,A -o {}", name, picture));
        if (!info) GTEST_SKIP() << "oiiotool, of the package openimageio-tools, is not installed";
        EXPECT_THAT(*info, AllOf(HasSubstr("channel list: R (float), G (float), B (float), A (float)"),
                                 HasSubstr("tintype:sampler: \"sobol\"")));
        EXPECT_EQ(read_picture(scratch / "picture.exr").image.pixels, average(saved.accumulation).pixels);
    }
    EXPECT_THAT(error_from([&] { read_checkpoint(scratch / "picture.exr"); }), HasSubstr("picture.exr: "));
}

TEST_F(SavedRender, AFullDiskKeepsThePreviousFileAndSaysSo) {
    keep(job.render(2));
    const std::string before = read_file(file);
    const Checkpoint later = job.render(4);
    rlimit usual{};
    getrlimit(RLIMIT_FSIZE, &usual);
    const auto handler = std::signal(SIGXFSZ, SIG_IGN);
    for (const rlim_t room : {rlim_t{0}, rlim_t{100}, rlim_t{before.size() / 2}}) {
        std::string message;
        {
            const rlimit tight{room, usual.rlim_max};
            setrlimit(RLIMIT_FSIZE, &tight);
            const ScopeExit lift{[&] { setrlimit(RLIMIT_FSIZE, &usual); }};
            message = error_from([&] { keep(later); });
        }
        EXPECT_THAT(message,
                    AllOf(HasSubstr("a.exr: cannot write: the disk is full"), HasSubstr("previous file is kept")));
        EXPECT_EQ(read_file(file), before);
        EXPECT_EQ(std::distance(fs::directory_iterator(scratch.path()), {}), 2);
    }
    std::signal(SIGXFSZ, handler);
}

TEST_F(SavedRender, WithoutARecipeIsOnlyAPicture) {
    const Checkpoint saved = job.render(4);
    keep(saved);
    const fs::path old = rewritten([](ExrExtras& extras) { extras.attributes = {{"tintype:samples", 4}}; });
    EXPECT_TRUE(read_checkpoint_header(file));
    EXPECT_FALSE(read_checkpoint_header(old));
    EXPECT_THAT(error_from([&] { read_checkpoint(old); }), HasSubstr("b.exr: it is only a picture"));
    const Picture picture = read_picture(old);
    EXPECT_EQ(picture.image.pixels, average(saved.accumulation).pixels);
    EXPECT_EQ(picture.variance.size, picture.image.size);

    EXPECT_FALSE(read_checkpoint_header(*job.recipe.source.file));
    EXPECT_THAT(error_from([&] { read_checkpoint(*job.recipe.source.file); }), HasSubstr("not an EXR"));
}

TEST_F(SavedRender, ABadAttributeIsNamed) {
    keep(job.render(4));
    struct Case {
        const char* name;
        std::optional<ExrAttribute> value;
        const char* message;
    };
    const std::vector<Case> cases{
        {"version", 3, "version 3 of the format, and this Tintype reads up to version 2; use a newer Tintype"},
        {"version", "1", "tintype:version has the wrong type"},
        {"sampler", std::nullopt, "tintype:sampler is missing"},
        {"filter", "\x1b[2J", "tintype:filter is \"\\x1b[2J\""},
        {"seed", "-1", "tintype:seed is \"-1\""},
        {"samples", 5, "tintype:samples is not the number"},
        {"ranges", "seed 0 first 0 count 3; seed 0 first 2 count 1", "tintype:ranges cannot be right"},
        {"ranges", "seed 0 first 4294967295 count 4", "tintype:ranges cannot be right"},
        {"ranges", "seed 0 count 4", "tintype:ranges has"},
        {"ranges", std::string(2'000'000, ';'), "tintype:ranges is too long"},
        {"extraSamples", "seed 1 most 1 paths 1 left 0 top 0 right 99 bottom 1", "tintype:extraSamples has a region"},
        {"maxBounces", -1, "tintype:maxBounces is -1"},
        {"camera:fov", std::nan(""), "tintype:camera:fov is nan"},
        {"camera:eye", glm::dvec3(0, INFINITY, 0), "tintype:camera:eye is inf"},
        {"camera:eye", job.settings.camera.target, "tintype:camera:target is at the eye"},
        {"target:shard", "3/3", "tintype:target:shard is \"3/3\""},
        {"scene", std::string("a\0b", 3), "tintype:scene is not a path"},
        {"scene:relative", std::string("a\0b", 3), "tintype:scene:relative is not a path"},
        {"fingerprint:files", std::nullopt, "tintype:fingerprint is not that of its parts"},
    };
    for (const Case& bad : cases) {
        const fs::path changed = rewritten([&](ExrExtras& extras) {
            extras.attributes.erase(std::string("tintype:") + bad.name);
            if (bad.value) extras.attributes[std::string("tintype:") + bad.name] = *bad.value;
        });
        EXPECT_THAT(error_from([&] { read_checkpoint(changed); }), AllOf(HasSubstr("b.exr: "), HasSubstr(bad.message)));
    }
    const fs::path extended = rewritten([](ExrExtras& extras) { extras.attributes["tintype:later"] = 1; });
    EXPECT_EQ(read_checkpoint(extended).accumulation.samples, 4);
}

TEST_F(SavedRender, ChangedSamplesAreRefused) {
    keep(job.render(4));
    const auto message = [&](bool mend_checksum, const std::function<void(ExrChannels&)>& change) {
        const fs::path changed = rewritten([&](ExrExtras& extras) {
            change(extras.channels);
            if (mend_checksum) extras.attributes["tintype:checksum"] = checksum_of(extras.channels);
        });
        EXPECT_TRUE(read_picture(changed).variance.pixels.empty());
        return error_from([&] { read_checkpoint(changed); });
    };
    EXPECT_THAT(message(false, [](ExrChannels& film) { std::get<0>(film["odd.G"])[7] += 1; }),
                HasSubstr("changed or damaged"));
    EXPECT_THAT(message(true, [](ExrChannels& film) { std::get<0>(film["odd.G"])[7] = NAN; }),
                HasSubstr("odd.G has values"));
    EXPECT_THAT(message(true, [](ExrChannels& film) { std::get<1>(film["odd.count"])[200] = 99; }),
                HasSubstr("lacks samples"));
    EXPECT_THAT(message(true, [](ExrChannels& film) { film.erase("even.A"); }), HasSubstr("lacks the channel even.A"));
}

TEST_F(SavedRender, DamageGivesAnErrorOrTheSameSamples) {
    const Checkpoint saved = job.render(2);
    std::mt19937 random(5);
    for (const bool quick : {false, true}) {
        keep(saved, {.quick = quick});
        const std::string whole = read_file(file);
        const FloatImage expected = average(read_checkpoint(file).accumulation);
        for (size_t length = 4; length < whole.size(); length += 97) {
            const fs::path cut = scratch.write("cut.exr", whole.substr(0, length));
            ASSERT_THAT(error_from([&] { read_checkpoint_header(cut); }), HasSubstr("cut.exr: ")) << length;
        }
        for (int trial = 0; trial < 500; ++trial) {
            std::string bytes = whole;
            bytes[random() % (trial % 2 == 0 ? 3000 : bytes.size())] = static_cast<char>(random());
            const fs::path damaged = scratch.write("damaged.exr", bytes);
            const std::string message =
                error_from([&] { EXPECT_EQ(average(read_checkpoint(damaged).accumulation).pixels, expected.pixels); });
            ASSERT_THAT(message, testing::AnyOf("no error", HasSubstr("damaged.exr: ")));
        }
    }
}

TEST_F(SavedRender, ClaimsOfSizeAreRefusedBeforeAllocating) {
    keep(job.render(2));
    const auto with_word = [&](std::string_view after, size_t skip, std::string_view word) {
        std::string bytes = read_file(file);
        bytes.replace(bytes.find(after) + after.size() + skip, word.size(), word);
        return error_from([&] { read_checkpoint(scratch.write("big.exr", bytes)); });
    };
    using namespace std::string_view_literals;
    EXPECT_THAT(with_word("tintype:seed\0string\0"sv, 0, "\xff\xff\xff\x7f"),
                HasSubstr("header is longer than the file"));
    EXPECT_THAT(with_word("dataWindow\0box2i\0"sv, 12, "\xff\x3f\0\0\xff\x3f\0\0"sv), HasSubstr("damaged"));
    EXPECT_THAT(with_word("dataWindow\0box2i\0"sv, 12, "\xff\xff\xff\x0f"), HasSubstr("big.exr: "));
}

// Every later release must pass this with the file as it is. Its samples may differ, so the picture is compared
// loosely.
TEST(Version1, OpensAndResumes) {
    const fs::path file = source_path("tests/checkpoint/version1/render.exr");
    const Checkpoint saved = read_checkpoint(file);
    const RenderSettings& settings = saved.accumulation.settings;
    EXPECT_TRUE(fs::equivalent(*saved.recipe.source.file, file.parent_path() / "scene.toml"));
    EXPECT_EQ(settings.resolution, glm::ivec2(24, 16));
    EXPECT_EQ(settings.seed, 7);
    EXPECT_EQ(settings.max_bounces, 8);
    EXPECT_EQ(settings.camera.eye, glm::dvec3(0, 1.5, 3.5));
    EXPECT_EQ(saved.accumulation.held.ranges, std::vector<SampleRange>({{7, 0, 64}}));
    EXPECT_EQ(saved.recipe.layers.size(), 6);
    EXPECT_LT(worst_difference(average(saved.accumulation), read_picture(file).image), 1e-6);

    const Accumulation resumed = resume(file, 256).accumulation;
    EXPECT_EQ(resumed.held.ranges, std::vector<SampleRange>({{7, 0, 256}}));
    EXPECT_LT(noise_of(resumed)->percent, 0.7 * noise_of(saved.accumulation)->percent);
    const auto total = [](const FloatImage& image) {
        glm::vec3 sum(0);
        for (const glm::vec4 pixel : image.pixels) sum += glm::vec3(pixel) * pixel.w;  // a sliver has a whole normal
        return sum;
    };
    for (const FilmLayer layer : {FilmLayer::color, FilmLayer::albedo, FilmLayer::normal, FilmLayer::position}) {
        const glm::vec3 before = total(layer_image(saved.accumulation, layer));
        EXPECT_LT(glm::distance(total(layer_image(resumed, layer)), before), 0.02 * glm::length(before)) << int(layer);
    }
}

}  // namespace
}  // namespace tintype::test
