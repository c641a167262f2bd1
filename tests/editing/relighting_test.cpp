#include "scene/edit/relighting.h"

#include "session/session.h"
#include "viewer/windowless.h"
#include "workshop.h"

namespace tintype::viewer {
namespace {

using test::index_of;

glm::dvec3 total_of(const FloatImage& image) {
    glm::dvec3 sum(0);
    for (const glm::vec4 pixel : image.pixels) sum += glm::dvec3(pixel);
    return sum;
}

class Relighting : public Windowless {
protected:
    Relighting() { open({.limits = {.samples = 256}}); }

    void open(const ViewerOptions& options) {
        start_on(test::write_room(scratch), {16, 12}, options);
        workspace->state.relights = true;
        EXPECT_TRUE(run_until([&] { return workspace->editor() != nullptr; }) && finish_loading());
    }

    Editor& editor() { return *workspace->editor(); }
    uint32_t torch() { return index_of(editor().parts().light_names, "torch"); }

    /// Whether the edit is shown with the samples that there were.
    bool is_immediate(const std::function<void()>& edit) {
        EXPECT_TRUE(restarts(edit));
        editor().finish_step();
        return workspace->status().film.relit_after > 0;
    }

    void expect_as_if_rendered_afresh() {
        const Accumulation relit = workspace->render().capture().get().accumulation;
        editor().snapshot().use([&](const Scene& scene) {
            const glm::dvec3 fresh = total_of(average(render(scene, relit.settings, relit.samples, cpu_device())));
            EXPECT_LT(glm::distance(total_of(average(relit)) / fresh, glm::dvec3(1)), 0.01);
        });
    }
};

TEST_F(Relighting, ColourAndStrengthChangeTheFinishedPicture) {
    EXPECT_TRUE(is_immediate([&] { editor().edit_light(torch(), {.color = {{1, 0.5f, 0.1f}}, .strength = 90}); }));
    EXPECT_TRUE(is_immediate([&] { editor().edit_environment({.strength = 0.1f}); }));
    EXPECT_TRUE(is_immediate(
        [&] { editor().edit_material(index_of(editor().parts().material_names, "bulb"), {.emission_strength = 30}); }));
    expect_as_if_rendered_afresh();

    workspace->state.limits.samples = 512;
    ASSERT_TRUE(run_until([&] { return workspace->status().film.progress.samples == 512; }));
    expect_as_if_rendered_afresh();
    EXPECT_TRUE(is_immediate([&] { editor().undo(); }));
    expect_as_if_rendered_afresh();
}

TEST_F(Relighting, WhatNoGainCanGiveStartsAgain) {
    EXPECT_FALSE(is_immediate([&] { editor().edit_light(torch(), {.position = {{0, 3, 2}}}); }));
    EXPECT_TRUE(is_immediate([&] { editor().toggle_visible({PartKind::light, torch()}); }));
    EXPECT_FALSE(is_immediate([&] { editor().undo(); })) << "its light is gone from the film";
    // The new view's first samples may come before the edit or after it, and none of the old view's may stay.
    is_immediate([&] {
        editor().edit_environment({.strength = 2});
        workspace->state.rig.camera.eye.x += 1;
    });
    EXPECT_EQ(workspace->render().capture().get().accumulation.settings.camera.eye, workspace->state.rig.camera.eye);
    expect_as_if_rendered_afresh();
}

TEST_F(Relighting, AStagedPictureKeepsItsSamplesToo) {
    EXPECT_TRUE(restarts([&] {
        workspace->state.scene.settings.floor = FloorKind::shadow;
        workspace->state.scene.settings.backdrop = glm::vec3(0.9f);
    }));
    EXPECT_TRUE(is_immediate([&] { editor().edit_light(torch(), {.color = {{1, 0.5f, 0.1f}}, .strength = 90}); }));
    EXPECT_TRUE(is_immediate([&] { editor().edit_environment({.strength = 3}); }));
    expect_as_if_rendered_afresh();
}

TEST_F(Relighting, ALongRenderStaysLongAndIsKeptOnce) {
    open({.limits = {.samples = 256}, .seconds_worth_saving = 1e-3});
    const Progress before = workspace->status().film.progress;
    const size_t kept = workspace->kept().size();
    for (const float strength : {2, 3, 4})
        EXPECT_TRUE(is_immediate([&] { editor().edit_environment({.strength = strength}); }));
    EXPECT_EQ(workspace->status().film.progress.paths, before.paths);
    EXPECT_EQ(workspace->kept().size(), kept + 1);
    EXPECT_GE(workspace->unsaved().render_seconds, before.seconds);

    EXPECT_TRUE(restarts([&] { workspace->state.rig.camera.eye.x += 1; }));
    EXPECT_EQ(workspace->kept().size(), kept + 2);
}

TEST(Gains, LightsThatShareAGroupMustChangeAlike) {
    const test::Scratch scratch;
    Scene scene = test::load(scratch.write("a.toml", R"(environment = 0
        light = [{ name = "a", type = "point", position = [0, 1, 0], strength = 1, light_group = "lamps" },
                 { name = "b", type = "point", position = [0, 2, 0], strength = 2, light_group = "lamps" }])"));
    const auto gains = apply_as_gains(scene, {.lights = {{{"a"}, {.strength = 3}}, {{"b"}, {.strength = 6}}}});
    EXPECT_EQ(gains, std::vector{glm::vec3(3)});
    EXPECT_FALSE(apply_as_gains(scene, {.lights = {{{"a"}, {.strength = 3}}}}));
}

}  // namespace
}  // namespace tintype::viewer
