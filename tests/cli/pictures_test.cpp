#include <fmt/core.h>

#include <array>
#include <map>

#include "image/write_image.h"
#include "support/image_magick.h"
#include "support/program.h"

// What the options and formats do to the picture.

namespace tintype::test {
namespace {

constexpr float exact = 1e-5f;

/// The share of the image that surfaces cover, in a render with --transparent.
double coverage(const FloatImage& image) {
    double sum = 0;
    for (const glm::vec4& pixel : image.pixels) sum += pixel.a;
    return sum / image.pixels.size();
}

std::string poster_scene(const std::string& texture) {
    return fmt::format(R"(
        camera = {{ eye = [0, 0, 1], orthographic = 1.6 }}
        render = {{ resolution = [32, 32], samples = 1, filter = "box", tonemap = "srgb" }}
        quad = [{{ size = 2, normal = [0, 0, 1], material = {{ type = "matte", color = 0, emission = "{}" }} }}]
    )",
                       texture);
}

TEST_F(CommandLine, FourCornersPassThroughEveryImageFormat) {
    if (!has_image_magick()) GTEST_SKIP() << "ImageMagick is not installed";
    write_image(folder / "in.exr", four_corners());  // the image tests check our EXRs against OpenEXR's own reader
    for (const std::string format : {"png", "jpg", "webp", "tga", "bmp", "hdr", "pfm", "exr"}) {
        SCOPED_TRACE(format);
        const std::string input = "in." + format;
        if (format != "exr") {
            image_magick(fmt::format("{} -orient TopLeft -type TrueColor -quality 100 '{}'", draw_four_corners,
                                     (folder / input).string()));
        }
        folder.write("poster.toml", poster_scene(input));
        ASSERT_EQ(run("render poster.toml --strict -o a.png a.jpg a.hdr a.pfm a.exr").exit_code, 0);
        for (const char* output : {"a.png", "a.jpg", "a.hdr", "a.pfm"}) {
            EXPECT_LE(corner_error(read_with_image_magick(folder / output), 255), 0.03) << output;
        }
        EXPECT_LE(corner_error(read("a.exr")), 0.03);
    }
}

/// The same poster in each format that can hold one, seen by the file's own camera if it can have one.
const std::map<std::string, std::string> poster_files{
    {"a.mtl", "newmtl poster\nillum 1\nKd 1 1 1\nmap_Kd in.png\n"},
    {"a.obj",
     "mtllib a.mtl\nusemtl poster\nv -1 -1 0\nv 1 -1 0\nv 1 1 0\nv -1 1 0\nvt 0 0\nvt 1 0\nvt 1 1\nvt 0 1\nf 1/1 2/2 "
     "3/3 4/4\n"},
    {"a.ply",
     "ply\nformat ascii 1.0\nelement vertex 4\nproperty float x\nproperty float y\nproperty float z\n"
     "property uchar red\nproperty uchar green\nproperty uchar blue\n"
     "element face 1\nproperty list uchar int vertex_indices\nend_header\n"
     "-.8 -.8 0 0 0 255\n.8 -.8 0 255 255 0\n.8 .8 0 0 255 0\n-.8 .8 0 255 0 0\n4 0 1 2 3\n"},
    {"a.gltf", R"({"asset": {"version": "2.0"}, "scenes": [{"nodes": [0, 1]}],
        "nodes": [{"mesh": 0}, {"camera": 0, "translation": [0, 0, 0.8]}],
        "cameras": [{"type": "perspective", "perspective": {"yfov": 1.5708, "znear": 0.1}}],
        "meshes": [{"primitives": [{"attributes": {"POSITION": 0, "TEXCOORD_0": 1}, "mode": 6, "material": 0}]}],
        "materials": [{"pbrMetallicRoughness": {"baseColorTexture": {"index": 0}, "metallicFactor": 0}}],
        "textures": [{"source": 0}], "images": [{"uri": "in.png"}],
        "accessors": [{"bufferView": 0, "componentType": 5126, "count": 4, "type": "VEC3"},
                      {"bufferView": 0, "byteOffset": 12, "componentType": 5126, "count": 4, "type": "VEC2"}],
        "bufferViews": [{"buffer": 0, "byteLength": 80, "byteStride": 20}],
        "buffers": [{"uri": "a.bin", "byteLength": 80}]})"},
    {"a.pbrt", R"(LookAt 0 0 -0.8  0 0 0  0 1 0  Camera "perspective" "float fov" 90
        WorldBegin
        Texture "poster" "spectrum" "imagemap" "string filename" "in.png"
        Material "diffuse" "texture reflectance" "poster"
        Shape "trianglemesh" "point3 P" [-1 -1 0  1 -1 0  1 1 0  -1 1 0] "point2 uv" [0 0  1 0  1 1  0 1]
            "integer indices" [0 1 2  0 2 3])"},
    {"a.xml", R"(<scene version="3.0.0">
        <sensor type="perspective"><float name="fov" value="90"/>
            <transform name="to_world"><lookat origin="0, 0, 0.8" target="0, 0, 0" up="0, 1, 0"/></transform></sensor>
        <shape type="obj"><string name="filename" value="a.obj"/>
            <bsdf type="diffuse"><texture type="bitmap" name="reflectance">
                <string name="filename" value="in.png"/></texture></bsdf></shape></scene>)"},
};

TEST_F(CommandLine, FourCornersPassThroughEverySceneFormat) {
    write_image(folder / "in.png", four_corners(), {.tone_map = ToneMap::srgb});
    for (const auto& [name, text] : poster_files) folder.write(name, text);
    const std::array<float, 20> positions_and_uvs{-1, -1, 0, 0, 1, 1, -1, 0, 1, 1, 1, 1, 0, 1, 0, -1, 1, 0, 0, 0};
    folder.write("a.bin", {reinterpret_cast<const char*>(positions_and_uvs.data()), sizeof positions_and_uvs});

    const std::string head_on = " --eye 0,0,0.8 --target 0,0,0 --fov 90";
    for (const std::string& scene :
         std::vector<std::string>{"a.obj" + head_on, "a.ply" + head_on, "a.gltf", "a.pbrt", "a.xml"}) {
        // Gloss and blended vertex colours allow some error; a corner out of place makes it 1.
        EXPECT_LE(corner_error(render(scene + " --env 1,1,1 --resolution 24x24 --spp 64 --filter box")), 0.2) << scene;
    }
}

TEST_F(CommandLine, AHalfCoveredPixelIsPremultipliedInExrAndStraightInPng) {
    folder.write("half.toml", R"(
        environment = [0, 9, 0]
        camera = { eye = [0, 0, 1], orthographic = 1 }
        quad = [{ size = 2, position = [1, 0, 0], normal = [0, 0, 1], material = { type = "matte", color = 0, emission = 1 } }]
    )");
    const glm::vec4 pixel =
        render("half.toml -o a.png --resolution 1x1 --spp 1024 --filter box --transparent --tonemap srgb").at(0, 0);
    for (int i = 0; i < 4; ++i) EXPECT_NEAR(pixel[i], 0.5, exact);
    EXPECT_EQ(read("a.png").at(0, 0), glm::vec4(1, 1, 1, 128 / 255.0f));
}

TEST_F(CommandLine, TheLookChangesPngAndLeavesAMillionInExr) {
    folder.write("ball.toml", ball_scene);
    EXPECT_EQ(render("ball.toml --env 1e6,1e6,1e6 --exposure -22 --tonemap srgb -o a.png").at(0, 0).g, 1e6f);
    EXPECT_NEAR(srgb_to_linear(read("a.png").at(0, 0).g), 1e6 / (1 << 22), 0.003);
}

TEST_F(CommandLine, TheScenesHintsApplyUnlessOverridden) {
    folder.write("a.toml", R"(
        environment = [1, 1, 1]
        camera = { eye = [0, 0, 4] }
        render = { resolution = [9, 7], max_bounces = 0, exposure = -2, tonemap = "srgb" }
        sphere = [{ material = { type = "matte", color = 0.5 } }]
    )");
    const FloatImage hinted = render("a.toml -o a.png");
    ASSERT_EQ(hinted.size, glm::ivec2(9, 7));
    EXPECT_EQ(hinted.at(4, 3).g, 0);
    EXPECT_NEAR(srgb_to_linear(read("a.png").at(0, 0).g), 0.25, 0.003);

    for (const char* limit : {"1", "none"}) {
        const FloatImage image =
            render(fmt::format("a.toml -o a.png --resolution 15x11 --exposure -1 --max-bounces {}", limit));
        EXPECT_NEAR(image.at(7, 5).g, 0.5, 0.05) << limit;
        EXPECT_NEAR(srgb_to_linear(read("a.png").at(0, 0).g), 0.5, 0.005);
    }
}

TEST_F(CommandLine, ACamerasAspectShapesTheDefaultResolution) {
    folder.write("a.bin", std::string(36, '\0').replace(14, 2, "\x80\x3f").replace(30, 2, "\x80\x3f"));
    folder.write("a.gltf", R"({"asset": {"version": "2.0"}, "scenes": [{"nodes": [0, 1]}],
        "nodes": [{"mesh": 0}, {"camera": 0, "translation": [0, 0, 3]}],
        "cameras": [{"type": "perspective", "perspective": {"yfov": 1, "znear": 0.1, "aspectRatio": 0.1}}],
        "meshes": [{"primitives": [{"attributes": {"POSITION": 0}}]}],
        "accessors": [{"bufferView": 0, "componentType": 5126, "count": 3, "type": "VEC3"}],
        "bufferViews": [{"buffer": 0, "byteLength": 36}], "buffers": [{"uri": "a.bin", "byteLength": 36}]})");
    EXPECT_EQ(render("a.gltf --spp 1").size, glm::ivec2(72, 720));
}

TEST_F(CommandLine, EnvReplacesOrRemovesTheEnvironment) {
    folder.write("ball.toml", ball_scene);
    EXPECT_EQ(render("ball.toml --env 0.25,0.5,2").at(0, 0), glm::vec4(0.25, 0.5, 2, 1));
    EXPECT_EQ(render("ball.toml --env none").at(8, 6), glm::vec4(0, 0, 0, 1));
    write_image(folder / "dusk, 2.exr", FloatImage({4, 2}, {3, 2, 1, 1}));
    EXPECT_NEAR(render("ball.toml --env 'dusk, 2.exr'").at(0, 0).r, 3, exact);
}

TEST_F(CommandLine, TheSameOptionsGiveTheSameBitsAndOthersDoNot) {
    folder.write("ball.toml", ball_scene);
    const FloatImage first = render("ball.toml");
    EXPECT_TRUE(render("ball.toml --seed 0 --sampler sobol --filter gaussian --device auto").pixels == first.pixels);
    for (const char* change : {"--seed 1", "--seed 4294967296", "--sampler philox", "--filter box", "--filter tent"}) {
        EXPECT_FALSE(render(fmt::format("ball.toml {}", change)).pixels == first.pixels) << change;
    }
}

TEST_F(CommandLine, RepairNormalsIsASwitch) {
    folder.write("a.obj", "v -1 0 1\nv 1 0 1\nv 0 0 -1\nvn 0 1 -2\nf 1//1 2//1 3//1\n");
    const auto pixels = [&](const std::string& options) {
        return render("a.obj --resolution 8x8 --spp 4 --env 1,1,1 " + options).pixels;
    };
    EXPECT_TRUE(pixels("--repair-normals on") == pixels(""));
    EXPECT_FALSE(pixels("--repair-normals off") == pixels(""));
}

TEST_F(CommandLine, CamerasAreChosenByNameOrIndexOrPlaced) {
    folder.write("a.toml", R"(
        camera = [{ name = "far", eye = [0, 0, 10], fov = 90 }, { name = "near", eye = [0, 0, 2], fov = 90 }]
        render = { resolution = [64, 32], samples = 16, filter = "box" }
        quad = [{ size = 2, normal = [0, 0, 1] }]
    )");
    const auto covered = [&](const std::string& options) {
        return coverage(render("a.toml --transparent " + options));
    };
    EXPECT_NEAR(covered(""), 0.005, 0.001);
    EXPECT_NEAR(covered("--camera near"), 0.125, 0.001);
    EXPECT_NEAR(covered("--camera 1"), 0.125, 0.001);
    EXPECT_NEAR(covered("--eye 0,0,-1 --target 0,0,0"), 0.5, 0.001);  // with the first camera's field of view
    EXPECT_NEAR(covered("--camera near --fov 53.1301"), 0.5, 0.001);  // 2 atan(1/2): the quad fills the height
    EXPECT_EQ(covered("--eye -3,0,1 --target -3,0,2"), 0);
}

TEST_F(CommandLine, ApertureBlursWhatIsOutOfFocus) {
    folder.write("a.toml", R"(
        camera = { eye = [0, 0, 2], fov = 90 }
        render = { resolution = [16, 16], samples = 64, filter = "box" }
        quad = [{ size = 2, normal = [0, 0, 1] }]
    )");
    // The quad ends after column 11. Focused at 1, a lens of diameter 1 spreads its edge by two columns each way.
    const auto beside_edge = [&](const std::string& options) { return render("a.toml --transparent " + options); };
    EXPECT_LT(beside_edge("--aperture 1").at(12, 8).a, 0.02);
    const FloatImage blurred = beside_edge("--aperture 1 --focus 1");
    EXPECT_GT(blurred.at(12, 8).a, 0.2);
    EXPECT_EQ(blurred.at(14, 8).a, 0);
}

TEST_F(CommandLine, ASceneWithNoCameraIsFramedOnItsUpAxis) {
    folder.write("tower.toml", "box = [{ size = [1, 1, 30], position = [5000, 0, 0] }]");
    const auto framed = [&](const std::string& options) {
        return render("tower.toml --resolution 32x32 --spp 4 --filter box --transparent " + options);
    };
    for (const char* options : {"", "--fov 100", "--up 0,0,1"}) {
        const FloatImage image = framed(options);
        EXPECT_GT(coverage(image), 0.01) << options;
        for (int i = 0; i < 32; ++i)
            EXPECT_EQ(image.at(i, 0).a + image.at(i, 31).a + image.at(0, i).a + image.at(31, i).a, 0) << options;
    }
    const FloatImage upright = framed("--up 0,0,1");
    EXPECT_GT(upright.at(16, 4).a, 0);
    EXPECT_GT(upright.at(16, 24).a, 0);
}

}  // namespace
}  // namespace tintype::test
