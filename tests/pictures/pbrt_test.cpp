#include <fmt/core.h>
#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>
#include <numbers>

#include "image/read_image.h"
#include "image/write_image.h"
#include "import/import.h"
#include "import/spectra.h"
#include "layered_walk.h"
#include "session/session.h"
#include "support/files.h"

namespace tintype::test {
namespace {

using std::numbers::pi;

FloatImage render_file(const std::filesystem::path& file, glm::ivec2 resolution, uint32_t samples) {
    Warnings warnings;
    const Scene scene = import_scene(file, {}, warnings);
    const RenderSettings settings{.camera = scene.cameras.at(0),
                                  .resolution = resolution,
                                  .max_bounces = scene.hints->max_bounces,
                                  .filter = PixelFilter::box,
                                  .repair_normals = scene.hints->repair_normals};
    return average(render(scene, settings, samples, choose_device("auto")));
}

glm::dvec3 mean_of(const FloatImage& image) {
    glm::dvec3 sum(0);
    for (const glm::vec4 pixel : image.pixels) sum += glm::dvec3(pixel);
    return sum / static_cast<double>(image.pixels.size());
}

testing::AssertionResult near(glm::dvec3 actual, glm::dvec3 expected, double tolerance = 0.01) {
    if (glm::distance(actual, expected) <= tolerance) return testing::AssertionSuccess();
    return testing::AssertionFailure() << "it is " << actual.x << ", " << actual.y << ", " << actual.z;
}

const std::string sky = R"( LightSource "infinite" )";
const std::string ground = R"( Shape "disk" "float radius" 100 )";
const std::string square = R"( Shape "bilinearmesh" "point3 P" [-1 -1 0  1 -1 0  -1 1 0  1 1 0] )";
const std::string textured = R"( Material "diffuse" "texture reflectance" "t" )";

class PbrtPicture : public testing::Test {
protected:
    /// 4 by 4 pixels of the square [-1, 1]^2 times `zoom`, with +x to the right, seen at `cosine` to +z.
    FloatImage picture(const std::string& world, uint32_t samples = 16, double zoom = 1, double cosine = 1) {
        const std::string view = fmt::format(
            R"(Film "rgb" "integer xresolution" 4 "integer yresolution" 4 Integrator "volpath" "integer maxdepth" 200
            Scale -1 1 1 LookAt 0 {} {} 0 0 0 0 1 0 Camera "orthographic" "float screenwindow" [-{z} {z} -{z} {z}]
            WorldBegin )",
            -5 * std::sqrt(1 - cosine * cosine), 5 * cosine, fmt::arg("z", zoom));
        return render_file(scratch.write("scene.pbrt", view + world), {4, 4}, samples);
    }

    /// Of what lies at the origin.
    glm::dvec3 radiance(const std::string& world, uint32_t samples = 16, double cosine = 1) {
        return mean_of(picture(world, samples, 1e-3, cosine));
    }

    /// How far the rendered albedo is from the walk's. Both have a standard error below 0.004.
    double albedo_error(const Layers& layers, double cosine) {
        const std::string own =
            layers.metal_alpha
                ? fmt::format(R"("coatedconductor" "float interface.eta" {} "float interface.roughness" {}
                              "float conductor.roughness" {})",
                              layers.ior, layers.coat_alpha, *layers.metal_alpha)
                : fmt::format(R"("coateddiffuse" "float eta" {} "float roughness" {})", layers.ior, layers.coat_alpha);
        const std::string material = fmt::format(
            R"(Material {} "bool remaproughness" false "float thickness" {} "integer maxdepth" {} "rgb reflectance" [{r} {r} {r}])",
            own, layers.thickness, layers.max_depth, fmt::arg("r", layers.reflectance));
        return radiance(sky + material + ground, 256, cosine).g -
               LayeredWalk(layers).albedo(cosine, layers.metal_alpha ? 10'000 : 50'000);
    }

    /// Red and green above blue and white.
    void write_quarters() {
        FloatImage image({2, 2});
        image.pixels = {{1, 0, 0, 1}, {0, 1, 0, 1}, {0, 0, 1, 1}, {1, 1, 1, 1}};
        write_image(scratch / "quarters.pfm", image);
    }

    Scratch scratch;
};

TEST_F(PbrtPicture, AnImageStandsUprightOnASquareAndOnASphere) {
    write_quarters();
    const std::string texture =
        R"(Texture "t" "spectrum" "imagemap" "string filename" "quarters.pfm" "string filter" "point")";
    const FloatImage flat = picture(sky + texture + textured + square, 256);
    EXPECT_TRUE(near(flat.at(0, 0), {1, 0, 0}));
    EXPECT_TRUE(near(flat.at(3, 0), {0, 1, 0}));
    EXPECT_TRUE(near(flat.at(0, 3), {0, 0, 1}));

    // From its +z pole, where v is 1; u is below a half where y is positive.
    const FloatImage ball = picture(sky + texture + textured + R"(Shape "sphere" "float radius" 2)", 256);
    EXPECT_TRUE(near(ball.at(1, 0), {1, 0, 0}));
    EXPECT_TRUE(near(ball.at(1, 3), {0, 1, 0}));

    const FloatImage inverted =
        picture(sky + texture + R"("bool invert" true "float scale" 0.5)" + textured + square, 256);
    EXPECT_TRUE(near(inverted.at(0, 0), {0.5, 1, 1}));
    EXPECT_TRUE(near(picture(sky + texture + R"("float scale" 3)" + textured + square, 256).at(0, 0), {1, 0, 0}));
}

TEST_F(PbrtPicture, ProceduralTexturesFollowTheirMappings) {
    const std::string checks = sky + R"(Texture "t" "spectrum" "checkerboard" "rgb tex1" [1 0 0] "rgb tex2" [0 0 1] )";
    const FloatImage by_uv = picture(checks + R"("float uscale" 4 "float vdelta" 0.5)" + textured + square, 256);
    EXPECT_TRUE(near(by_uv.at(0, 3), {1, 0, 0}));
    EXPECT_TRUE(near(by_uv.at(1, 3), {0, 0, 1}));
    EXPECT_TRUE(near(by_uv.at(0, 0), {0, 0, 1}));

    const FloatImage planar =
        picture(checks + R"("string mapping" "planar" "vector3 v1" [2 0 0])" + textured + ground, 256);
    EXPECT_TRUE(near(planar.at(2, 1), {1, 0, 0}));
    EXPECT_TRUE(near(planar.at(3, 1), {0, 0, 1}));
    EXPECT_TRUE(near(planar.at(2, 2), {0, 0, 1}));

    const std::string ramp = R"(Texture "t" "spectrum" "bilerp" "rgb v10" [1 0 0] "rgb v01" [0 0 0] "rgb v11" [0 1 0])";
    EXPECT_TRUE(near(picture(sky + ramp + textured + square, 256).at(3, 3), {49 / 64.0, 7 / 64.0, 0}));
}

TEST_F(PbrtPicture, AnAreaLightShinesFromItsFront) {
    const std::string lamp = R"(AreaLightSource "diffuse" "rgb L" [2 2 2] )",
                      black = R"(Material "diffuse" "rgb reflectance" [0 0 0] )";
    EXPECT_EQ(radiance(black + lamp + square).r, 2);
    EXPECT_EQ(radiance(black + lamp + "Scale -1 1 1" + square).r, 2);
    EXPECT_EQ(radiance(black + lamp + R"(Shape "sphere")").r, 2);
    EXPECT_EQ(radiance(black + lamp + "ReverseOrientation" + square).r, 0);
    EXPECT_EQ(radiance(black + lamp + square + R"("normal N" [0 0 -1 0 0 -1 0 0 -1 0 0 -1])").r, 0);
    EXPECT_EQ(radiance(black + lamp + R"("bool twosided" true ReverseOrientation)" + square).r, 2);
}

TEST_F(PbrtPicture, LightsGiveTheirClosedForms) {
    const double white = 0.5 / pi;  // the default material under an irradiance of 1
    EXPECT_NEAR(radiance(R"(LightSource "point" "point3 from" [0 0 2])" + ground).r, white / 4, 1e-4);
    EXPECT_NEAR(radiance(R"(LightSource "distant" "point3 from" [0 3 4] "point3 to" [0 0 0])" + ground).r, white * 0.8,
                1e-4);
    // The origin's cosine, 0.8, lies 0.6 of the way from the cone's 0.5 to the axis: smoothstep gives 0.648.
    EXPECT_NEAR(radiance(R"(LightSource "spot" "point3 from" [0 0 1] "point3 to" [0 0.6 0.2] "float coneangle" 60
                         "float conedeltaangle" 60)" +
                         ground)
                    .r,
                white * 0.648, 1e-3);
}

TEST_F(PbrtPicture, MaterialsGiveTheirClosedForms) {
    const std::string backdrop = R"(AttributeBegin Translate 0 0 -1 Material "diffuse" "rgb reflectance" [0 0 0]
        AreaLightSource "diffuse" )" +
                                 ground + "AttributeEnd ";
    const std::string mix = R"(MakeNamedMaterial "a" "string type" "diffuse" "rgb reflectance" [1 0 0]
        MakeNamedMaterial "b" "string type" "diffuse" "rgb reflectance" [0 0 1]
        Material "mix" "string materials" ["a" "b"] "float amount" 0.25)";
    EXPECT_TRUE(near(radiance(sky + mix + ground, 1024), {0.75, 0, 0.25}, 0.02));
    EXPECT_TRUE(near(radiance(sky + R"(Material "conductor" "rgb reflectance" [.9 .5 .1])" + ground), {0.9, 0.5, 0.1}));
    EXPECT_NEAR(radiance(backdrop + R"(Material "thindielectric")" + square, 1024).r, 0.96 / 1.04, 0.01);
    EXPECT_NEAR(radiance(backdrop + square + R"("float alpha" 0.25)", 1024).r, 0.75, 0.02);
    EXPECT_NEAR(radiance(sky + R"(Material "diffusetransmission" "float scale" 1.5)" + ground, 1024).r, 0.75, 0.01);

    const std::string ink =
        R"(MakeNamedMedium "ink" "string type" "homogeneous" "rgb sigma_a" [0 1 2] "rgb sigma_s" [0 0 0]
        MediumInterface "ink" "" Material "interface" Shape "sphere" "float radius" 0.5)";
    EXPECT_TRUE(near(radiance(backdrop + ink, 1024), {1, std::exp(-1), std::exp(-2)}, 0.02));
}

TEST_F(PbrtPicture, AClearPaneDimsNoLight) {
    const std::string pane = R"(Material "thindielectric" "float eta" 1 Translate 0 0 1 )" + ground;
    for (const std::string light : {R"(LightSource "distant" "point3 from" [0 0 1] "point3 to" [0 0 0] )",
                                    R"(LightSource "point" "point3 from" [0 0 2] "float scale" 4 )"}) {
        const std::string lit = light + ground;
        EXPECT_NEAR(radiance(lit).r, 0.5 / pi, 0.005) << light;
        EXPECT_NEAR(radiance(lit + pane).r, 0.5 / pi, 0.005) << light;
    }
    EXPECT_NEAR(radiance(sky + ground + pane, 256).r, 0.5, 0.02);
}

TEST_F(PbrtPicture, BumpAndNormalMapsTiltTheSameWay) {
    const std::string sun =
        R"(LightSource "distant" "point3 from" [-1 -2 2] "point3 to" [0 0 0] "float scale" 6.2831853 )";
    const glm::dvec3 normal = glm::normalize(glm::dvec3(-0.25, -0.5, 1));
    const double expected = glm::dot(normal, glm::dvec3(-1, -2, 2) / 3.0);
    EXPECT_NEAR(radiance(sun + R"(Texture "h" "float" "bilerp" "float v10" 0.5 "float v01" 1 "float v11" 1.5
                         Material "diffuse" "texture displacement" "h")" +
                         square)
                    .r,
                expected, 0.005);
    write_image(scratch / "normal.pfm", FloatImage({1, 1}, {normal / 2.0 + 0.5, 1}));
    EXPECT_NEAR(radiance(sun + R"(Material "diffuse" "string normalmap" "normal.pfm")" + square).r, expected, 0.005);
}

TEST_F(PbrtPicture, CoatedDiffuseHasTheAlbedoOfTheLayeredWalk) {
    double worst = 0;
    for (const double alpha : {0.0, 0.1, 0.3, 0.6}) {
        for (const Layers& layers : {Layers{1.5, alpha, 0.01, 10, 1},
                                     {1.5, alpha, 0.01, 10, 0.3},
                                     {1.33, alpha, 0.3, 10, 0.8},
                                     {2, alpha, 0, 4, 0.9}}) {
            for (const double cosine : {1.0, 0.7, 0.3}) worst = std::max(worst, std::abs(albedo_error(layers, cosine)));
        }
    }
    RecordProperty("worst", fmt::format("{:.3f}", worst));
    EXPECT_LT(worst, 0.015);
    // A walk without pbrt's limit on depth is a different answer.
    EXPECT_GT(LayeredWalk({.max_depth = 99, .reflectance = 1}).albedo(1, 50'000) -
                  LayeredWalk({.reflectance = 1}).albedo(1, 50'000),
              0.03);
}

TEST_F(PbrtPicture, CoatedConductorStaysWithinItsDocumentedTolerance) {
    for (const auto& [cosine, tolerance] : {std::pair(1.0, 0.07), {0.7, 0.13}, {0.4, 0.3}}) {
        double worst = 0;
        for (const double coat : {0.0, 0.1, 0.3}) {
            for (const double metal : {0.0, 0.1, 0.3}) {
                for (const double reflectance : {0.4, 0.9}) {
                    worst = std::max(worst, std::abs(albedo_error({1.5, coat, 0.01, 10, reflectance, metal}, cosine)));
                }
            }
        }
        RecordProperty(fmt::format("worst_at_{}", cosine), fmt::format("{:.3f}", worst));
        EXPECT_LT(worst, tolerance) << cosine;
        EXPECT_LT(std::abs(albedo_error({.reflectance = 0.9, .metal_alpha = 0}, cosine)), 0.025) << "both polished";
    }
}

class PbrtCorpus : public testing::TestWithParam<const char*> {};

/// Too few samples to judge a pixel, but enough for the whole picture.
TEST_P(PbrtCorpus, HasTheBrightnessAndColourOfPbrtsRender) {
    const Scratch scratch;
    const auto folder = unpack_corpus_scene(GetParam(), scratch);
    if (!folder) GTEST_SKIP() << "no sample data";
    const FloatImage reference = to_float(read_image(*folder / "reference-pbrt.pfm"), false);
    const glm::dvec3 theirs = mean_of(reference),
                     ours = mean_of(render_file(*folder / "scene-v4.pbrt", reference.size, 16));
    EXPECT_NEAR(luminance_of(ours) / luminance_of(theirs), 1, 0.03);
    for (int i = 0; i < 3; ++i) {
        EXPECT_NEAR(ours[i] / (ours.r + ours.g + ours.b), theirs[i] / (theirs.r + theirs.g + theirs.b), 0.015);
    }
}

INSTANTIATE_TEST_SUITE_P(Scenes, PbrtCorpus,
                         testing::Values("cornell-box", "veach-mis", "veach-ajar", "staircase", "kitchen",
                                         "dining-room"));

}  // namespace
}  // namespace tintype::test
