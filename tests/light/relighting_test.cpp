#include "scene/edit/relighting.h"

#include "light/lit_scene.h"
#include "scene/edit/apply_edits.h"

// A staged picture whose lights have been changed, against one that was rendered under the new lights.

namespace tintype::test {
namespace {

class RelitStage : public LitScene {
protected:
    RelitStage() {
        load(R"(
            camera = { eye = [0, 4, 5], target = [0, 0.3, 0], fov = 45 }
            environment = [0.3, 0.3, 0.4]
            light = [{ name = "key", type = "point", position = [-2, 3, 0], strength = 12 },
                     { name = "fill", type = "sun", azimuth = 80, elevation = 45, strength = 1 }]
            sphere = [{ position = [-0.6, 0.5, 0], radius = 0.5, material = { type = "matte", color = [0.8, 0.3, 0.2] } },
                      { position = [0.9, 0.6, 1], radius = 0.6, material = { type = "glass", color = [0.4, 0.9, 0.6] } }]
        )");
        settings.resolution = {12, 12};
        settings.floor = FloorKind::shadow;
        settings.caustics = CausticsMode::off;
        settings.guiding = GuidingMode::off;
    }

    /// The root mean square over the pixels, of the channel in which it is largest.
    static float distance_between(const FloatImage& a, const FloatImage& b) {
        glm::vec4 squares(0);
        for (size_t i = 0; i < a.pixels.size(); ++i)
            squares += (a.pixels[i] - b.pixels[i]) * (a.pixels[i] - b.pixels[i]);
        return std::sqrt(std::max({squares.r, squares.g, squares.b, squares.a}) / static_cast<float>(a.pixels.size()));
    }

    void expect_as_if_rendered_afresh() {
        constexpr uint32_t samples = 8192;
        Renderer renderer(scene, device);
        renderer.restart(settings, {.sums = {FilmSum::first_light_group}});
        run(renderer, samples);
        const std::array<SceneEdits, 2> steps{
            {{.lights = {{{"key"}, {.color = {{1, 0.4f, 0.1f}}, .strength = 40}}}},
             {.lights = {{{"key"}, {.strength = 2}}, {{"fill"}, {.color = {{0.2f, 0.5f, 1}}, .strength = 6}}},
              .environment = {.strength = 0.5f}}}};
        for (const SceneEdits& edits : steps) {
            const FloatImage before = foreground(renderer.accumulation());
            const std::vector<glm::vec3> gains = apply_as_gains(scene, edits).value();
            ASSERT_TRUE(renderer.relight(scene, {.lights = true, .environment = true}, gains));
            const FloatImage fresh = foreground(film(samples));
            EXPECT_GT(distance_between(before, fresh), 0.05);
            EXPECT_LT(distance_between(foreground(renderer.accumulation()), fresh), 0.005);
        }
        run(renderer, 2 * samples);
        EXPECT_LT(distance_between(foreground(renderer.accumulation()), foreground(film(2 * samples))), 0.005);
    }
};

TEST_F(RelitStage, HasTheNewShadowsOverAColour) {
    settings.backdrop = glm::vec3(0.9f);
    expect_as_if_rendered_afresh();
}

TEST_F(RelitStage, HasTheNewShadowsInItsAlpha) {
    settings.transparent = settings.transparent_glass = true;
    expect_as_if_rendered_afresh();
}

TEST_F(RelitStage, HasTheNewShadowsOverTheEnvironment) { expect_as_if_rendered_afresh(); }

TEST_F(RelitStage, HasTheNewLightInTintedGlassOverAMatteFloor) {
    settings.backdrop = glm::vec3(0.9f);
    settings.floor = FloorKind::matte;
    settings.camera.eye.y = 0.6;
    expect_as_if_rendered_afresh();
}

TEST_F(RelitStage, ThatWasResumedFollowsOnlyAChangeOfAllLightsAlike) {
    Renderer renderer(scene, device);
    renderer.restart(settings, {.sums = {FilmSum::first_light_group}});
    run(renderer, 2);
    renderer.resume(renderer.accumulation());
    EXPECT_FALSE(renderer.relight(scene, {}, std::vector{glm::vec3(1), glm::vec3(2), glm::vec3(1)}));
    EXPECT_TRUE(renderer.relight(scene, {}, std::vector(3, glm::vec3(1))));
}

}  // namespace
}  // namespace tintype::test
