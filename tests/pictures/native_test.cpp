#include <fmt/core.h>
#include <gtest/gtest.h>

#include <cmath>
#include <numbers>

#include "image/write_image.h"
#include "import/import.h"
#include "session/session.h"
#include "support/files.h"
#include "support/image_magick.h"

// OBJ and TOML scenes whose pictures are known in closed form.

namespace tintype::test {
namespace {

/// Looks along -z at the square [-1, 1]^2.
const std::string front_view = "camera = { eye = [0, 0, 5], orthographic = 2 }\n";

const std::string obj_square =
    "v -1 -1 0\nv 1 -1 0\nv 1 1 0\nv -1 1 0\nvt 0 0\nvt 1 0\nvt 1 1\nvt 0 1\nusemtl m\nf 1/1 2/2 3/3 4/4";

class TextScenePicture : public testing::Test {
protected:
    FloatImage picture(const std::string& toml, int side, uint32_t samples, std::optional<uint32_t> bounces = {}) {
        Warnings warnings;
        const Scene scene = load_scene(folder.write("scene.toml", toml), {}, warnings);
        EXPECT_TRUE(warnings.empty()) << warnings.lines().front();
        const RenderSettings settings{.camera = scene.cameras.at(0),
                                      .resolution = {side, side},
                                      .max_bounces = bounces,
                                      .filter = PixelFilter::box};
        return average(render(scene, settings, samples, cpu_device()));
    }

    /// Writes model.obj, and returns the line of TOML that places it.
    std::string model(const std::string& geometry, const std::string& material) {
        folder.write("model.mtl", "newmtl m\n" + material);
        folder.write("model.obj", "mtllib model.mtl\n" + geometry);
        return "model.file = 'model.obj'\n";
    }

    Scratch folder;
};

TEST_F(TextScenePicture, AConcaveFaceLeavesItsNotchOpen) {
    const std::string ell =
        model("v 1 0 0\nv 0 0 0\nv 0 1 0\nv -1 1 0\nv -1 -1 0\nv 1 -1 0\nusemtl m\nf 1 2 3 4 5 6", "Ke 1");
    const FloatImage image = picture(front_view + ell, 2, 64);
    EXPECT_NEAR(image.at(1, 0).g, 0, 0.02);
    for (const glm::vec4 covered : {image.at(0, 0), image.at(0, 1), image.at(1, 1)}) EXPECT_NEAR(covered.g, 1, 0.02);
}

TEST_F(TextScenePicture, MtlSurfacesReadTheirAlbedoAndOpacityUnderAWhiteSky) {
    for (const auto& [material, expected] :
         std::vector<std::pair<std::string, double>>{{"Kd 0.5\nKs 0 0 0", 0.5},
                                                     {"Kd 0.5\nKs 1 1 1\nillum 1", 0.5},
                                                     {"Kd 0.2\nKs 0.5\nillum 3", 0.7},
                                                     {"Kd 0\nTr 0.25", 0.25}}) {
        const std::string scene = front_view + "environment = 1\n" + model(obj_square, material);
        EXPECT_NEAR(picture(scene, 1, 16384).at(0, 0).g, expected, 0.015) << material;
    }
}

TEST_F(TextScenePicture, AnImageStandsUprightOnEveryShape) {
    FloatImage corners({2, 2});
    corners.pixels = {{1, 0, 0, 1}, {0, 1, 0, 1}, {0, 0, 1, 1}, {1, 1, 0, 1}};
    write_image(folder / "corners.pfm", corners);
    const std::string glow = "material.glow.emission = { file = 'corners.pfm', nearest = true }\n";
    const std::string placed = model(obj_square, "map_Ke -clamp on corners.pfm");
    for (const std::string& shape : std::vector<std::string>{
             "quad = { size = 2, normal = [0, 0, 1], material = 'glow' }",
             "disk = { normal = [0, 0, 1], material = 'glow' }", "box = { size = 2, material = 'glow' }",
             "cylinder = { height = 2, material = 'glow' }", "sphere.material = 'glow'", placed,
             placed + "model.material = 'glow'"}) {
        const FloatImage image = picture(fmt::format("{}{}{}", front_view, glow, shape), 10, 4, 0);
        for (int corner = 0; corner < 4; ++corner) {
            const glm::vec3 seen = image.at(2 + corner % 2 * 5, 2 + corner / 2 * 5);
            EXPECT_LT(glm::distance(seen, glm::vec3(corners.pixels[corner])), 0.15) << shape << " at corner " << corner;
        }
    }
}

TEST_F(TextScenePicture, ATextureLooksTheSameInEveryFormWhateverItsExtension) {
    if (!has_image_magick()) GTEST_SKIP() << "ImageMagick is not installed";
    const std::string scene = front_view + model(obj_square, "map_Ke texture.png");
    const auto picture_with = [&](const std::string& form) {
        image_magick(fmt::format("-size 8x8 xc:'gray(64)' xc:'gray(192)' +append {}:'{}'", form,
                                 (folder / "texture.png").string()));
        return picture(scene, 4, 1, 0);
    };
    const FloatImage clean = picture_with("PNG24");
    EXPECT_GT(clean.at(2, 0).g, 2 * clean.at(1, 0).g);
    for (const char* form : {"-define png:color-type=0 PNG", "PNG8", "PNG48", "-quality 100 -interlace JPEG JPEG",
                             "-quality 100 -colorspace CMYK JPEG", "-define webp:lossless=true WEBP", "TGA"}) {
        const FloatImage image = picture_with(form);
        for (size_t i = 0; i < clean.pixels.size(); ++i)
            EXPECT_LT(glm::distance(image.pixels[i], clean.pixels[i]), 0.01) << form;
    }
}

TEST_F(TextScenePicture, GreenInANormalMapTiltsUpTheImage) {
    const float tilted = 0.5f + 0.5f * std::sqrt(0.5f);
    write_image(folder / "up.pfm", FloatImage({1, 1}, {0.5f, tilted, tilted, 1}));
    const std::string setting =
        "camera = { eye = [0, 0, 5], orthographic = 0.02 }\n"
        "material.m = { type = 'matte', color = 1, normal_map = 'up.pfm' }\n";
    const std::string placed = model(obj_square, "Kd 1\nnorm up.pfm");
    for (const std::string& shape :
         std::vector<std::string>{"quad = { normal = [0, 0, 1], material = 'm' }", "sphere.material = 'm'",
                                  "cylinder.material = 'm'", placed, placed + "model.material = 'm'"}) {
        const auto lit_from = [&](int elevation) {
            const std::string sun =
                fmt::format("light = {{ type = 'sun', azimuth = 0, elevation = {}, size = 0 }}\n", elevation);
            return picture(fmt::format("{}{}{}", setting, sun, shape), 1, 64).at(0, 0).g;
        };
        EXPECT_GT(lit_from(30), 2 * lit_from(-30)) << shape;
    }
}

TEST_F(TextScenePicture, AMediumHasItsColourAtItsDistance) {
    const glm::vec4 seen = picture(front_view +
                                       "environment = 1\n"
                                       "box = { size = [4, 4, 3], medium = { color = [1, 0.5, 0.25], distance = 3 } }",
                                   1, 16384)
                               .at(0, 0);
    EXPECT_LT(glm::distance(glm::vec3(seen), glm::vec3(1, 0.5, 0.25)), 0.02);
}

TEST_F(TextScenePicture, TheStrengthOfEachLightIsIrradiance) {
    const std::string card = "camera = { eye = [0, 0, 5], orthographic = 0.01 }\nquad.normal = [0, 0, 1]\n";
    for (const std::string light :
         {"type = 'point', position = [0, 0, 2], strength = 8", "type = 'spot', position = [0, 0, 1], strength = 2",
          "type = 'sun', azimuth = 60, elevation = 0, strength = 4"}) {
        const float seen = picture(fmt::format("{}light = {{ {} }}", card, light), 1, 64).at(0, 0).g;
        EXPECT_NEAR(seen, 2 * 0.8 / std::numbers::pi, 0.005) << light;
    }
}

}  // namespace
}  // namespace tintype::test
