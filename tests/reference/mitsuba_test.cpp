#include <gtest/gtest.h>

#include <algorithm>
#include <array>
#include <glm/geometric.hpp>
#include <tuple>

#include "estimate.h"
#include "import/import.h"
#include "support/files.h"
#include "support/optix.h"

// Each scene of scenes/ against Mitsuba 3's render of it in renders/. regenerate.py makes those.

namespace tintype::test {
namespace {

const std::vector<std::string> exact_scenes{
    // BSDFs
    "diffuse", "conductor", "rough_conductor_ggx", "rough_conductor_beckmann", "anisotropic_conductor_ggx",
    "anisotropic_conductor_beckmann", "dielectric", "dielectric_bubble", "rough_dielectric_ggx",
    "rough_dielectric_beckmann", "anisotropic_dielectric", "thin_dielectric", "plastic", "plastic_nonlinear",
    "rough_plastic_ggx", "rough_plastic_beckmann", "principled_metal",
    // Wrappers and textures
    "sides", "mask", "mask_layers", "blend", "bump", "normal_map", "normal_map_mesh", "normal_map_shadowed", "textures",
    "textured_roughness",
    // Emitters
    "area_lights", "point_light", "spot_light", "directional_light", "constant_light", "envmap",
    // Shapes, sensors and depth
    "shapes", "mirrored_shapes", "meshes", "instances", "thin_lens", "orthographic", "mirrored_camera", "two_bounces",
    // Media
    "absorbing_medium", "scattering_medium", "medium_in_glass", "nested_media", "camera_in_medium"};

const std::vector<std::string> approximate_scenes{"principled_plastic", "principled_glass", "principled_coated"};

/// Single pixels find a local fault, and the whole image a faint one.
constexpr std::array block_sides{1, 4, 32};

/// 1% false alarms across all scenes, on two devices.
double significance() { return sidak_level(0.01, 2.0 * exact_scenes.size() * block_sides.size()); }

Scene reference_scene(const std::string& name) {
    Warnings warnings;
    return import_scene(source_path("tests/reference/scenes/" + name + ".xml"), {}, warnings);
}

Estimate mitsuba_render(const std::string& name) {
    return read_estimate(source_path("tests/reference/renders/" + name + ".pfm"));
}

double p_value_of(const Scene& scene, const std::string& name, int block_side) {
    return test_agreement(render_estimate(scene, cpu_device()), mitsuba_render(name), block_side).p_value;
}

class SceneOnDevice : public testing::TestWithParam<std::tuple<std::string, std::string>> {
protected:
    void SetUp() override {
        const auto& [name, device] = GetParam();
        if (device == "cuda" && query_cuda().gpus.empty()) GTEST_SKIP() << query_cuda().obstacle;
        if (device == "optix") {
            TT_SKIP_WITHOUT_OPTIX();
        }
        ours = render_estimate(reference_scene(name), device == "optix" ? gpu_with_optix() : choose_device(device));
        theirs = mitsuba_render(name);
        ASSERT_EQ(ours.mean.size, theirs.mean.size);
    }

    Estimate ours, theirs;
};

std::string case_name(const testing::TestParamInfo<SceneOnDevice::ParamType>& info) {
    return std::get<0>(info.param) + "_on_" + std::get<1>(info.param);
}

class ExactScene : public SceneOnDevice {};
class ApproximateScene : public SceneOnDevice {};

TEST_P(ExactScene, DiffersFromMitsubaOnlyByNoise) {
    for (const int side : block_sides) {
        const Agreement agreement = test_agreement(ours, theirs, side);
        EXPECT_GT(agreement.p_value, significance()) << agreement.worst;
    }
}

TEST_P(ApproximateScene, StaysWithinTheDocumentedTolerance) {
    const auto worst_error = [&](int side) {
        const Estimate a = in_blocks(ours, side), b = in_blocks(theirs, side);
        double worst = 0;
        for (size_t i = 0; i < a.mean.pixels.size(); ++i) {
            worst = std::max(worst, glm::distance(a.mean.pixels[i], b.mean.pixels[i]) / glm::length(b.mean.pixels[i]));
        }
        return worst;
    };
    EXPECT_LT(worst_error(32), 0.005);
    EXPECT_LT(worst_error(4), 0.03);
}

INSTANTIATE_TEST_SUITE_P(Mitsuba, ExactScene,
                         testing::Combine(testing::ValuesIn(exact_scenes), testing::Values("cpu", "cuda", "optix")),
                         case_name);
INSTANTIATE_TEST_SUITE_P(Mitsuba, ApproximateScene,
                         testing::Combine(testing::ValuesIn(approximate_scenes),
                                          testing::Values("cpu", "cuda", "optix")),
                         case_name);

TEST(ReferenceScenes, AreAllTested) {
    for (const auto& entry : std::filesystem::directory_iterator(source_path("tests/reference/scenes"))) {
        if (entry.is_directory()) continue;
        const std::string name = entry.path().stem().string();
        EXPECT_EQ(std::ranges::count(exact_scenes, name) + std::ranges::count(approximate_scenes, name), 1) << name;
    }
}

TEST(WrongScene, AnotherMicrofacetDistributionIsRejectedPixelByPixel) {
    Scene scene = reference_scene("rough_conductor_ggx");
    for (Material& material : scene.materials) {
        for (Lobe& lobe : material.lobes) lobe.model.distribution = Distribution::beckmann;
    }
    EXPECT_LT(p_value_of(scene, "rough_conductor_ggx", 1), significance());
}

TEST(WrongScene, ASkyHalfAPercentTooBrightIsRejectedByTheMean) {
    Scene scene = reference_scene("constant_light");
    scene.environment->radiance *= 1.005f;
    EXPECT_LT(p_value_of(scene, "constant_light", 32), significance());
}

}  // namespace
}  // namespace tintype::test
