#include "compare/compare.h"
#include "light/lit_scene.h"
#include "scene/edit/edits.h"

// Guided paths find the same image as others, with less noise for their rays, and are as repeatable.

namespace tintype::test {
namespace {

/// A closed room, lit only by the patch that a lamp throws on its ceiling. Shadow rays to the lamp are of no use.
const std::string uplit_room = R"(
    camera = { eye = [-1.8, 1.2, 1.8], target = [0.5, 0.3, -0.5], fov = 50 }
    environment = 'none'
    [[box]]
    position = [0, 1.25, 0]
    size = [4, 2.5, 4]
    material = { type = 'matte', color = [0.55, 0.5, 0.4] }
    [[quad]]
    position = [-1, 2.3, 0.5]
    size = 0.1
    material = { type = 'matte', color = 0, emission = 1000 }
)";

class GuidedPaths : public LitScene {
protected:
    GuidedPaths() {
        load(uplit_room);
        settings.guiding = GuidingMode::on;
    }

    struct Outcome {
        Progress progress;
        Accumulation film;

        /// Variance times rays.
        double cost() const {
            return std::pow(noise_of(film).value().percent, 2) * static_cast<double>(progress.rays());
        }
    };

    Outcome outcome(GuidingMode mode, uint32_t samples) {
        settings.guiding = mode;
        Renderer renderer(scene, device);
        renderer.restart(settings);
        run(renderer, samples);
        return {renderer.progress(), renderer.accumulation()};
    }
};

TEST_F(GuidedPaths, DoNotDependOnTheBatchesOrOnAPause) {
    Renderer stepped(scene, device);
    stepped.restart(settings);
    for (uint32_t samples = 1; samples <= 9; ++samples) run(stepped, samples);
    Renderer resumed(scene, device);
    resumed.resume(stepped.accumulation());
    run(resumed, 20);
    EXPECT_TRUE(resumed.progress().guided);
    EXPECT_TRUE(average(resumed.accumulation()).pixels == picture(20).pixels);
}

TEST_F(GuidedPaths, AddUpFromShards) {
    Renderer renderer(scene, device);
    renderer.restart(settings);
    renderer.seek(17);
    run(renderer, 3);
    Accumulation sum = renderer.accumulation();
    renderer.restart(settings);  // which keeps the later field, and must not use it
    run(renderer, 17);
    add_samples(sum, renderer.accumulation());
    const FloatImage shards = average(sum), whole = picture(20);
    for (size_t i = 0; i < whole.pixels.size(); ++i) ASSERT_FLOAT_EQ(shards.pixels[i].g, whole.pixels[i].g);
}

TEST_F(GuidedPaths, SurviveCancellingAtAnyMoment) {
    EXPECT_TRUE(picture_despite_cancelling(6, [](int patience) { return patience + 1 + patience / 2; }).pixels ==
                picture(6).pixels);
}

TEST_F(GuidedPaths, ForgetTheSceneBeforeAnEdit) {
    Renderer renderer(scene, device);
    renderer.restart(settings);
    run(renderer, 6);
    SceneChanges changes;
    for (uint32_t i = 0; i < scene.materials.size(); ++i) {
        scene.materials[i].emission.factor *= glm::vec3(1, 0.1f, 3);
        changes.materials.push_back(i);
    }
    renderer.update(scene, changes);
    renderer.restart(settings);
    run(renderer, 6);
    EXPECT_TRUE(average(renderer.accumulation()).pixels == picture(6).pixels);
}

TEST_F(GuidedPaths, AreExplainedAsTheyWereTraced) {
    Renderer renderer(scene, device);
    renderer.restart(settings);
    run(renderer, 20);
    const Accumulation all = renderer.accumulation();
    int guided = 0;
    for (int x = 0; x < 16; x += 2) {
        const LightPath path = renderer.brightest_path({x, 8}).value();
        guided += path.sample >= 4 ? 1 : 0;
        renderer.restart(settings);
        renderer.seek(path.sample);
        run(renderer, 1);
        EXPECT_EQ(renderer.read_pixel({x, 8}).value().color.g, path.value.g);
        renderer.resume(all);
    }
    EXPECT_GT(guided, 0);
}

TEST_F(GuidedPaths, LeaveAnUnlitSceneBlack) {
    load(from_above(1, 1) + "environment = 0\nquad = { size = 2, material.type = 'matte' }");
    EXPECT_EQ(brightness(8), 0);
}

TEST_F(GuidedPaths, DoNotDependOnTheUnitsOfLight) {
    const FloatImage bright = picture(8);
    for (Material& material : scene.materials) material.emission.factor *= 0x1p-20f;
    const FloatImage dim = picture(8);
    EXPECT_NEAR(mean_color(dim).g * 0x1p20 / mean_color(bright).g, 1, 1e-3);
}

class GuidingPays : public GuidedPaths {
protected:
    /// About the smallest image in which this device learns from the fifth sample on.
    glm::ivec2 first_trained_size() const { return glm::ivec2(device.cuda_index ? 840 : 96); }
};

TEST_F(GuidingPays, InARoomThatIsLitIndirectlyAndIsThenUsed) {
    settings.resolution = first_trained_size();
    const Outcome automatic = outcome(GuidingMode::automatic, 64), off = outcome(GuidingMode::off, 64);
    EXPECT_TRUE(automatic.progress.guided);
    EXPECT_FALSE(off.progress.guided);
    EXPECT_LT(automatic.cost(), off.cost() / 1.5);
}

TEST_F(GuidingPays, NothingUnderAnOpenSkyAndIsThenLeftOut) {
    load(
        "camera = { eye = [2, 3, 3], fov = 35 }\nenvironment = 1\nsphere = { position = [0, 0.5, 0], radius = 0.5 }\n"
        "disk = { radius = 3, material.type = 'matte' }");
    settings.resolution = first_trained_size();
    const Outcome automatic = outcome(GuidingMode::automatic, 20);
    EXPECT_FALSE(automatic.progress.guided);
    EXPECT_TRUE(average(automatic.film).pixels == average(outcome(GuidingMode::off, 20).film).pixels);
}

TEST_F(GuidingPays, InAnAdaptiveRenderToo) {
    settings.resolution = first_trained_size();
    settings.adaptive = true;
    EXPECT_LT(outcome(GuidingMode::automatic, 32).cost(), outcome(GuidingMode::off, 32).cost() / 1.25);
}

TEST_F(GuidingPays, OrIsLeftOutWherePathsAreVeryLong) {
    const std::string beige = "[0.55, 0.5, 0.4]";
    const std::string white_room = std::string(uplit_room).replace(uplit_room.find(beige), beige.size(), "0.98");
    const std::string bright_wax = R"(
        camera.eye = [0, 0, 14]
        environment = 0.003
        light = { type = 'sun', strength = 3, size = 30, azimuth = 20 }
        sphere = { material = { type = 'glass', roughness = 0.4 }, medium = { scattering = 10, absorption = 0.05 } })";
    for (const auto& [toml, samples] : {std::pair(white_room, 24U), {bright_wax, 96U}}) {
        load(toml);
        settings.resolution = {96, 96};
        const Outcome automatic = outcome(GuidingMode::automatic, samples);
        EXPECT_TRUE(!automatic.progress.guided || automatic.cost() < 1.25 * outcome(GuidingMode::off, samples).cost());
    }
}

struct Furnishing {
    std::string name, toml;
};

class GuidingAgrees : public GuidedPaths, public testing::WithParamInterface<Furnishing> {};

TEST_P(GuidingAgrees, WithUnguidedPaths) {
    load(uplit_room + GetParam().toml);
    settings.caustics = CausticsMode::off;
    settings.resolution = {32, 32};
    settings.seed = 1;
    const Outcome guided = outcome(GuidingMode::on, 250);
    EXPECT_TRUE(guided.progress.guided);
    settings.seed = 2;
    const Comparison found = compare(picture_of(guided.film), picture_of(outcome(GuidingMode::off, 512).film));
    EXPECT_NE(found.verdict, Verdict::bias) << found.explanation;
    EXPECT_NEAR(found.brightness_ratio, 1, 0.03);

    settings.max_bounces = 2;
    EXPECT_EQ(compare(picture_of(guided.film), picture_of(film(256))).verdict, Verdict::bias);
}

INSTANTIATE_TEST_SUITE_P(, GuidingAgrees,
                         testing::Values(
                             // Scattered rays and shadow rays share a large lamp, so both must know the guided density.
                             Furnishing{"PlasticUnderALargeLamp", R"(
            [[quad]]
            position = [1.9, 1.8, 0.8]
            normal = [-1, 0, 0]
            size = 1.2
            material = { type = 'matte', color = 0, emission = 12 }
            [[cylinder]]
            position = [0.5, 0.4, -0.5]
            radius = 0.6
            height = 0.8
            material = { color = [0.8, 0.3, 0.2], roughness = 0.4 })"},
                             Furnishing{"GlassAndMetalInMist", R"(
            [[sphere]]
            position = [0, 0.5, 0]
            radius = 0.5
            material.type = 'glass'
            [[sphere]]
            position = [1, 0.4, -0.2]
            radius = 0.4
            material = { metallic = 1, roughness = 0.3 }
            [[box]]
            position = [0.5, 0.6, -0.5]
            size = [2.5, 1.1, 2.5]
            medium.scattering = 0.4)"}),
                         [](const auto& test) { return test.param.name; });

}  // namespace
}  // namespace tintype::test
