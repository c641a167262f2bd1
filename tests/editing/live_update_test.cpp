#include <fmt/core.h>
#include <gmock/gmock.h>

#include <algorithm>
#include <cstdlib>
#include <glm/ext/matrix_transform.hpp>
#include <random>

#include "scene/geometry/shapes.h"
#include "support/optix.h"
#include "support/tracers.h"
#include "workshop.h"

namespace tintype::test {
namespace {

using viewer::Editor;
using viewer::PartKind;

/// Enough copies of one mesh that they are instanced.
void add_pebbles(Scene& scene) {
    const MeshId mesh = add(scene.meshes, make_sphere_mesh({48, 24}));
    const MaterialId material = add(scene.materials, {.name = "stone", .lobes = {{.color = 0.6f}}});
    for (int i = 0; i < 110; ++i) {
        const glm::dvec2 cell(glm::ivec2(i % 11, i / 11));
        const glm::dmat4 place = glm::translate(glm::dmat4(1), {0.5 * cell.x - 2.5, 0.1, 2 - 0.5 * cell.y});
        scene.objects.push_back({.name = i == 5 ? "pebble" : "",
                                 .mesh = mesh,
                                 .material = material,
                                 .to_world = glm::scale(place, glm::dvec3(0.15))});
    }
}

/// With the CPU's own tracer, with Embree, with the GPU's traversal on the CPU, and with each tracer of a GPU if there
/// is one.
class LiveUpdate : public testing::TestWithParam<std::string> {
protected:
    void SetUp() override {
        device_ = choose_device(GetParam() == "gpu" ? "auto" : "cpu");
        if (GetParam() == "gpu" && !device_.cuda_index) GTEST_SKIP() << "there is no GPU";
        if (GetParam() == "optix") {
            TT_SKIP_WITHOUT_OPTIX();
            device_ = gpu_with_optix();
        }
        Scene scene = load(write_room(scratch));
        add_pebbles(scene);
        open(std::move(scene));
    }

    void open(Scene scene) {
        settings = view_of(scene).settings;
        editor.emplace(std::move(scene), [] {});
        live = fresh();
        shown = picture_of(*live, settings);
    }

    std::unique_ptr<Renderer> fresh() const {
        std::unique_ptr<Renderer> renderer;
        const TracerKind tracer = test::tracer_named(GetParam());
        editor->snapshot().use(
            [&](const Scene& scene) { renderer = std::make_unique<Renderer>(scene, device_, tracer); });
        return renderer;
    }

    void update() {
        editor->finish_step();
        if (const auto bring_up_to_date = editor->take_update()) bring_up_to_date(*live);
        shown = picture_of(*live, settings);
    }

    /// The edit must show, and give the very bits that a new Renderer does.
    void expect_followed(const char* edit) {
        const FloatImage before = shown;
        update();
        EXPECT_GT(pixels_that_differ(shown, before), 0) << edit;
        EXPECT_EQ(pixels_that_differ(shown, picture_of(*fresh(), settings)), 0) << edit;
    }

    void object(const char* name, const ObjectEdit& edit, const char* what) {
        editor->edit_object(index_of(editor->parts().object_names, name), edit);
        expect_followed(what);
    }

    void material(const char* name, const MaterialEdit& edit, const char* what) {
        editor->edit_material(index_of(editor->parts().material_names, name), edit);
        expect_followed(what);
    }

    void light(const char* name, const LightEdit& edit, const char* what) {
        editor->edit_light(index_of(editor->parts().light_names, name), edit);
        expect_followed(what);
    }

    Scratch scratch;
    RenderSettings settings;
    std::optional<Editor> editor;
    std::unique_ptr<Renderer> live;
    FloatImage shown;

private:
    DeviceInfo device_;
};

INSTANTIATE_TEST_SUITE_P(, LiveUpdate, testing::Values("cpu", "embree", "wide", "gpu", "optix"),
                         [](const auto& test) { return test.param; });

TEST_P(LiveUpdate, MaterialsThatStartAndStopEmittingTransmittingAndCuttingOut) {
    const FloatImage first = shown;
    material("paint", {.color = glm::vec3(0.1, 0.5, 0.9), .roughness = 0.15f, .ior = 1.8f}, "values");
    material("wood", {.color = glm::vec3(0)}, "a texture goes out of use");
    material("wood", {.metallic = 1, .roughness = 0.3f}, "matte to metal");
    material("chalk", {.thin = true, .roughness = 0, .transmission = 1}, "a pane");
    material("chalk", {.transmission = 1}, "solid glass");
    material("chalk", {.opacity = 0.4f}, "cut out");
    material("stone", {.opacity = 0.3f}, "instances are cut out");
    material("paint", {.emission_strength = 2}, "a mesh and a sphere emit");
    material("sign", {.emission_strength = 3}, "a texture comes into use");
    material("bulb", {.emission_strength = 0}, "the lamp goes out");
    editor->reset_all();
    update();
    EXPECT_EQ(pixels_that_differ(shown, first), 0);
}

TEST_P(LiveUpdate, ObjectsOfEveryKindMoveHideAndReturn) {
    const FloatImage first = shown;
    object("post", {.move = {0.4, 0, 0}}, "the first move of a mesh");
    object("post", {.move = {0.8, 0.3, 0}, .rotation = {80, 20, 0}, .scale = {1, -2, 1}}, "its second, mirrored");
    material("chalk", {.opacity = 0.5f}, "a moved mesh is cut out");
    object("post", {.visible = false}, "a moved mesh is hidden");
    object("crate", {.visible = false}, "a mesh is hidden");
    object("ball", {.move = {0, 0.5, 0}, .scale = glm::dvec3(0.7)}, "a sphere");
    object("pebble", {.move = {0, 1, 0}, .scale = {4, 2, 3}}, "an instance");
    object("lamp", {.move = {1, -0.5, 0}, .rotation = {0, 0, 30}}, "a textured emitter");
    object("lamp", {.visible = false}, "the emitter is hidden");
    object("floor", {.scale = glm::dvec3(3)}, "the scene grows");
    object("fog", {.move = {-2, 2, 4.5}, .scale = glm::dvec3(2)}, "a medium surrounds the camera");
    while (!editor->history().next_undo().empty()) editor->undo();
    update();
    EXPECT_EQ(pixels_that_differ(shown, first), 0);
}

TEST_P(LiveUpdate, ASphereIsSquashedAndRoundedAgain) {
    object("ball", {.scale = {1, 0.5, 1}}, "squashed");
    object("ball", {.move = {0.3, 0, 0}, .scale = {1, 0.4, 1}}, "moved while squashed");
    object("ball", {}, "round");
}

TEST_P(LiveUpdate, WhatWasLoadedHiddenCanBeShown) {
    Scene scene = load(scratch / "room.toml");
    add_pebbles(scene);
    const ObjectEdit hidden{.visible = false};
    apply_edits(scene, {.objects = {{{"post"}, hidden}, {{"ball"}, hidden}, {{"pebble"}, hidden}, {{"lamp"}, hidden}}});
    open(std::move(scene));
    editor->reset_all();
    expect_followed("all are shown");
}

TEST_P(LiveUpdate, ManyObjectsAtOnceAndThenNone) {
    std::mt19937 random(7);
    std::uniform_real_distribution<double> shift(-0.3, 0.3);
    const auto count = static_cast<uint32_t>(editor->parts().objects.size());
    for (uint32_t i = 0; i < count; ++i) editor->edit_object(i, {.move = {shift(random), shift(random), 0}});
    expect_followed("all are moved");
    for (uint32_t i = 0; i < count; ++i) editor->toggle_visible({PartKind::object, i});
    expect_followed("all are hidden");
}

TEST_P(LiveUpdate, LightsAndTheEnvironment) {
    const FloatImage first = shown;
    light("torch", {.color = glm::vec3(1, 0.2, 0), .position = glm::dvec3(0, 3, 1), .elevation = -80, .angle = 30},
          "a spot");
    light("sun", {.strength = 3, .azimuth = 100, .size = 0}, "the sun");
    light("sun", {.visible = false}, "the sun is off");
    for (const std::string& choice : {(scratch / "sky.pfm").string(), std::string("none"), std::string("sky")}) {
        ASSERT_EQ(set_environment(*editor, choice), "");
        expect_followed(choice.c_str());
    }
    EnvironmentEdit edit = editor->edits().environment;
    edit.rotation = 70;
    editor->edit_environment(edit);
    expect_followed("rotation");
    edit.strength = 0.25f;
    editor->edit_environment(edit);
    expect_followed("strength");
    editor->set_environment_up({0, 0, 1});
    expect_followed("tilt");
    editor->reset_all();
    update();
    EXPECT_EQ(pixels_that_differ(shown, first), 0);
}

TEST_P(LiveUpdate, AnEditThatCannotBeRenderedIsRefusedUntilItIsUndone) {
    const FloatImage first = shown;
    editor->edit_object(0, {.move = {1e13, 0, 0}});
    EXPECT_THAT(error_from([&] { update(); }), testing::HasSubstr("units across"));
    EXPECT_THAT(error_from([&] { picture_of(*live, settings); }), testing::HasSubstr("undo"));
    editor->undo();
    update();
    EXPECT_EQ(pixels_that_differ(shown, first), 0);
}

}  // namespace
}  // namespace tintype::test
