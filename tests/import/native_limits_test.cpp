#include <fmt/core.h>
#include <sys/stat.h>
#include <zlib.h>

#include <cmath>
#include <limits>

#include "core/files.h"
#include "core/platform/memory.h"
#include "native_support.h"
#include "support/caps.h"

// Files that are not what their names say, and small files that ask for a great deal of memory or time.

namespace tintype::test {
namespace {

using namespace std::string_literals;
using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;

const std::string vertices = "v 0 0 0\nv 1 0 0\nv 0 1 0\nvt 0 0\n", face = "f 1/1 2/1 3/1\n";
const std::string lfs_pointer = "version https://git-lfs.github.com/spec/v1\noid sha256:4d7a\nsize 12345\n";

/// The header of a lossless WebP of 16383x16383 pixels, which take 1 GiB.
const std::string vast_webp = "RIFF\x16\0\0\0WEBPVP8L\x0a\0\0\0\x2f\xfe\xbf\xff\x0f\0\0\0\0\0"s;

/// `pattern` with each number from 0 in the place of its "{0}".
std::string numbered(std::string_view pattern, int count) {
    std::string text;
    for (int i = 0; i < count; ++i) text += fmt::format(fmt::runtime(pattern), i);
    return text;
}

class BadFiles : public TextScenes {
protected:
    std::string capped(const std::string& name, std::string_view text) {
        return refusal_under_caps([&] { read(name, text); });
    }

    std::string error_opening(const std::filesystem::path& file) {
        return refusal_under_caps([&] { load_scene(file, {}, warnings); });
    }
};

TEST_F(BadFiles, AnotherFormatIsToldTheSupportedOnes) {
    const auto lists_them =
        AllOf(HasSubstr(".toml, .pbrt"), HasSubstr(".glb, .gltf, .usdz"), HasSubstr(".stl, .off, .zip"));
    for (const std::string name : {"a.blend", "a.MAX", "a.c4d", "a"}) {
        EXPECT_THAT(error_in(name, "x"), AllOf(HasSubstr(name + ": this is not a scene format"), lists_them));
    }
    EXPECT_THAT(error_in("a.mtl", "x"), HasSubstr("open the .obj"));
    EXPECT_THAT(error_in("a.hdr", "x"), HasSubstr("--env"));
    EXPECT_THAT(error_opening(folder.path()), AllOf(HasSubstr("this is a folder"), lists_them));
}

TEST_F(BadFiles, WhatStandsInTheFilesPlaceIsNamed) {
    for (const std::string name : {"a.obj", "a.ply", "a.stl", "a.toml"}) {
        const std::filesystem::path file = folder / name;
        EXPECT_THAT(error_opening(folder.write(name, "")), AllOf(HasSubstr(name + ": "), HasSubstr("is empty")));
        EXPECT_THAT(error_opening(folder.write(name, lfs_pointer)), HasSubstr(name + ": this is a Git LFS pointer"));

        std::filesystem::remove(file);
        ASSERT_EQ(mkfifo(file.c_str(), 0600), 0);
        EXPECT_THAT(error_opening(file), HasSubstr(name + ": cannot read: it is a pipe or a device"));
        std::filesystem::remove(file);
        std::filesystem::create_directory(file);
        EXPECT_THAT(error_opening(file), HasSubstr(name + ": cannot read: is a directory"));
    }
}

TEST_F(BadFiles, AModelDoesWithoutALibraryOrATextureThatCannotBeRead) {
    folder.write("a.mtl", lfs_pointer);
    folder.write("b.mtl", "newmtl m\nmap_Kd a.png\nmap_Ks pipe.png");
    folder.write("a.png", lfs_pointer);
    ASSERT_EQ(mkfifo((folder / "pipe.png").c_str(), 0600), 0);
    EXPECT_EQ(capped("a.obj", "mtllib a.mtl b.mtl\nusemtl m\n" + vertices + face), "no error");
    EXPECT_THAT(warnings.lines(), ElementsAre(HasSubstr("a.mtl\" is left out: this is a Git LFS pointer"),
                                              HasSubstr("\"pipe.png\" is missing"),
                                              HasSubstr("a.png\" is left out: this is a Git LFS pointer")));
}

TEST_F(BadFiles, ASceneThatIsLeftEmptySaysWhy) {
    folder.write("sky.toml", "environment = 1");
    EXPECT_THAT(error_opening(folder.write("a.toml", "model.file = 'sky.toml'")),
                AllOf(HasSubstr("a.toml: the scene is empty"), HasSubstr("\"sky.toml\" is left out")));
}

TEST_F(BadFiles, TexelsThatAreNotFiniteBecomeBlackWithAWarning) {
    FloatImage image({2, 1});
    image.pixels = {{std::nanf(""), 0.5, std::numeric_limits<float>::infinity(), 1}, {1, 2, 3, 1}};
    write_image(folder / "a.exr", image);
    const Scene scene = read("a.toml", "box.material.color = 'a.exr'");
    EXPECT_THAT(std::get<FloatImage>(*scene.images.at(0)).pixels,
                ElementsAre(glm::vec4(0, 0.5, 0, 1), glm::vec4(1, 2, 3, 1)));
    EXPECT_THAT(warnings.lines(), ElementsAre(HasSubstr("a.exr\" has texels that are not finite")));
}

TEST_F(BadFiles, APlyElementHasFewerThanTwoBillionRows) {
    EXPECT_THAT(capped("a.ply", "ply\nformat ascii 1.0\nelement vertex 2147483648\nend_header\n"),
                HasSubstr("a.ply:3: "));
}

TEST_F(BadFiles, TinyImagesCannotAddUpToAllTheMemory) {
    for (int i = 0; i < 40; ++i) folder.write(fmt::format("{}.webp", i), vast_webp);
    EXPECT_THAT(capped("a.toml", numbered("material.m{0}.color = '{0}.webp'\n", 40)),
                HasSubstr("a.toml: the textures would take 40.0 GiB once decoded, from only 1.2 KiB"));
    EXPECT_THAT(capped("a.toml", "environment = '0.webp'"), HasSubstr("0.webp: the environment would take 4.0 GiB"));
}

TEST_F(BadFiles, GzipStopsAtItsLimit) {
    const std::string zeros(size_t{1} << 20, '\0');
    gzFile member = gzopen((folder / "member").c_str(), "wb");
    gzwrite(member, zeros.data(), zeros.size());
    gzclose(member);
    EXPECT_THAT(capped("a.ply.gz", repeat(read_file(folder / "member"), 2000)),
                HasSubstr("a.ply.gz: it decompresses to more than 256.0 MiB"));
}

TEST_F(BadFiles, CountsAreHeldToTheLengthOfTheFile) {
    const std::string header = "ply\nformat binary_little_endian 1.0\nelement face ";
    EXPECT_THAT(capped("a.ply", header + "2147483647\nproperty list uchar int vertex_indices\nend_header\n\3"),
                HasSubstr("too short"));
    EXPECT_THAT(capped("a.ply", header + "1\nproperty list uint char vertex_indices\nend_header\n\xff\xff\xff\xff"),
                HasSubstr("ends too soon"));
    EXPECT_THAT(capped("a.ply", header + "0\n" + repeat("element nothing 2147483647\n", 100) + "end_header\n"),
                HasSubstr("empty"));
    EXPECT_THAT(capped("a.stl", std::string(80, '\0') + "\xff\xff\xff\xff"),
                HasSubstr("promises 4294967295 triangles"));
}

TEST_F(BadFiles, LongNamesAreNotCopiedWithoutEnd) {
    const std::string name(1'000'000, 'n');
    EXPECT_EQ(capped("a.obj", vertices + "o " + name + "\nusemtl " + name + "\n" + numbered("g {0}\n" + face, 2000)),
              "no error");
    EXPECT_THAT(warned(), HasSubstr("a.obj:5: names are cut to 1024 bytes"));

    const std::string message = capped("a.toml", name + " = [" + repeat("0,", 2000) + "]");
    EXPECT_THAT(message, AllOf(HasSubstr("a.toml:1: unknown key \"nnn"), HasSubstr("nnn\" in the scene")));
    EXPECT_LT(message.size(), 1000);

    folder.write("balls.toml", repeat("[[sphere]]\n", 2000));
    EXPECT_THAT(capped("a.toml", "model = { file = 'balls.toml', name = '" + name + "' }"), HasSubstr("grows beyond"));
    EXPECT_THAT(capped("a.toml", "material." + name + "a = {}\nbox.material = '" + name + "'"),
                HasSubstr("there is no material named"));
}

TEST_F(BadFiles, LookingForFilesTakesLinearTime) {
    for (const std::string& path : {repeat("./", 2000), repeat("../", 1300), repeat("a/", 500'000)}) {
        EXPECT_THAT(capped("a.toml", "model.file = '" + path + "lost.obj'"), HasSubstr("lost.obj\" is missing"));
    }
    for (int i = 0; i < 1500; ++i) folder.write(fmt::format("{}.mtl", i), "");
    EXPECT_EQ(capped("a.obj", numbered("mtllib {0}.MTL\n", 1500) + vertices + face), "no error");
    EXPECT_EQ(warnings.lines().size(), 1500);
}

TEST_F(BadFiles, AnAtlasIsLookedOverOnce) {
    write_image(folder / "atlas.pfm", FloatImage({512, 512}));
    folder.write("a.mtl", numbered("newmtl {0}\nmap_d atlas.pfm\nbump atlas.pfm\n", 2000));
    EXPECT_EQ(capped("a.obj", "mtllib a.mtl\n" + vertices + numbered("usemtl {0}\n" + face, 2000)), "no error");
}

TEST_F(BadFiles, TomlCannotNestThroughKeysAndBracketsTogether) {
    for (const std::string& level : {"x = 1, " + repeat("a.", 1900) + "a = { ", "x = 1, " + repeat("a.", 60) + "a = { ",
                                     "x = \"\"\"\"#\"\"\"\", y = '\\', " + repeat("\"]\".", 1900) + "a = { "}) {
        EXPECT_THAT(capped("a.toml", "a = { " + repeat(level, 250) + repeat("}", 251)),
                    HasSubstr("a.toml:1: tables and arrays nest more than 64 deep"));
    }
}

TEST_F(BadFiles, CyclesAreFoundUnderAnyName) {
    EXPECT_THAT(capped(".toml", "model.file = '.toml'"), HasSubstr("is placed inside itself"));
    folder.write("b.toml", "base = 'A.TOML'");
    EXPECT_THAT(capped("a.toml", "model.file = 'b.toml'"), HasSubstr("b.toml:1: \"A.TOML\" is placed inside itself"));
    std::filesystem::create_directory_symlink(".", folder / "again");
    EXPECT_THAT(capped("a.toml", "base = 'again/a.toml'"), HasSubstr("is placed inside itself"));

    for (int i = 0; i < 20; ++i) folder.write(fmt::format("{}.toml", i), fmt::format("base = '{}.toml'", i + 1));
    EXPECT_THAT(capped("a.toml", "base = '0.toml'"), HasSubstr("more than 16 deep"));
}

TEST_F(BadFiles, ScenesThatMultiplyAreRefusedBeforeAnyIsPlaced) {
    folder.write("0.toml", "[[sphere]]");
    const auto write_levels = [&](int levels, int copies, const std::string& keys) {
        for (int i = 0; i < levels; ++i) {
            const std::string table = fmt::format("[[model]]\nfile = '{}.toml'\n{}\n", i, keys);
            folder.write(fmt::format("{}.toml", i + 1), numbered(table, copies));
        }
        return capped("a.toml", fmt::format("model.file = '{}.toml'", levels));
    };
    EXPECT_THAT(write_levels(3, 1900, ""), HasSubstr("the scene grows beyond 4000000"));
    EXPECT_THAT(write_levels(14, 3, ""), HasSubstr("the scene grows beyond 4000000"));
    EXPECT_THAT(write_levels(8, 4, "frame_time = {0}"), HasSubstr("1000 in all"));
}

TEST_F(BadFiles, AFileIsReadAgainOnlyForAPoseThatItCanHaveAndThatFits) {
    folder.write("a.obj", vertices + face);
    EXPECT_EQ(read("a.toml", numbered("[[model]]\nfile = 'a.obj'\nframe_time = {0}\n", 3)).meshes.size(), 1);

    constexpr uint64_t poses = 5000, part_bytes = uint64_t{48} << 20;
    const std::string posed = numbered("[[model]]\nfile = 'b.toml'\nframe_time = {0}\n", poses);
    folder.write("a.pfm", "Pf\n2048 2048\n-1\n" + std::string(part_bytes / 3, '\0'));
    folder.write("b.toml", "box.material.color = 'a.pfm'");
    EXPECT_THAT(capped("a.toml", posed), HasSubstr("or 1000 in all")) << "poses share their images";

    if (memory_limit_bytes() >= poses * part_bytes) GTEST_SKIP() << "this computer has room for them";
    std::string points(part_bytes, '\0');
    points[15] = points[31] = '\x3f';  // (0.5, 0, 0) and (0, 0.5, 0) follow the origin
    folder.write("a.ply",
                 "ply\nformat binary_little_endian 1.0\nelement vertex 4194304\nproperty float x\nproperty float y\n"
                 "property float z\nelement face 1\nproperty list uchar uchar vertex_indices\nend_header\n" +
                     points + "\3\0\1\2"s);
    folder.write("b.toml", "[[model]]\nfile = 'a.ply'");
    EXPECT_THAT(capped("a.toml", posed), HasSubstr("a.toml:2: the scene's models would take 234.4 GiB"));
}

TEST_F(BadFiles, SoundNumbersWhoseProductOverflowsAreRefused) {
    write_texture("a.png", {9, 9, 9, 255});
    folder.write("a.mtl", "newmtl m\nbump -bm 1e18 -mm 0 1e18 -s 0 0 a.png");
    const std::string vast = "v 0 0 0\nv 1e9 0 0\nv 0 1e9 0\nvt 0 0\nvt 1 0\nvt 0 1\nf 1/1 2/2 3/3";
    EXPECT_THAT(error_opening(folder.write("a.obj", "mtllib a.mtl\nusemtl m\n" + vast)),
                AllOf(HasSubstr("a.obj"), HasSubstr("finite")));
}

TEST_F(BadFiles, AFileLargerThanMemoryIsNotRead) {
    std::error_code reason;
    std::filesystem::resize_file(folder.write("a.stl", ""), memory_limit_bytes() + 1, reason);
    if (reason) GTEST_SKIP() << "this file system has no sparse files";
    EXPECT_THAT(error_opening(folder / "a.stl"), HasSubstr("do not fit in memory"));
}

TEST_F(BadFiles, AbsurdValuesInTomlNameTheirLine) {
    folder.write("lamp.toml", "light = { type = 'point', position = [1e18, 0, 0] }");
    folder.write("ball.toml", "sphere.radius = 1e10");
    for (const auto& [text, message] : std::vector<std::pair<std::string, std::string>>{
             {"model = { file = 'lamp.toml', scale = 1e18 }", "a light of the model is placed beyond"},
             {"model = { file = 'ball.toml', scale = 1e10 }", "the transform holds a number that is too large"},
             {"box.matrix = [[1, 1, 0, 0], [1, 1, 0, 0], [0, 0, 1, 0], [0, 0, 0, 1]]", "the transform flattens space"},
             {"render.samples = 9223372036854775807", "samples"},
             {"render.resolution = [0, 1]", "resolution 0 is out of range"},
             {"camera = { eye = [0, 0, 1], fov = 180 }", "fov 180 is out of range"},
             {"base = { file = 'ball.toml', environment = '1,2' }", "\"1,2\" is not a colour"},
         }) {
        EXPECT_THAT(capped("a.toml", text), HasSubstr("a.toml:1: " + message));
    }
}

}  // namespace
}  // namespace tintype::test
