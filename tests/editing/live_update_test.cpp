#include <fmt/core.h>
#include <gmock/gmock.h>

#include <algorithm>
#include <cstdlib>
#include <glm/ext/matrix_transform.hpp>
#include <random>

#include "core/stopwatch.h"
#include "scene/shapes.h"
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

/// With Embree, with the wide BVH on the CPU, and on a GPU if there is one.
class LiveUpdate : public testing::TestWithParam<std::string> {
protected:
    void SetUp() override {
        device_ = choose_device(GetParam() == "gpu" ? "auto" : "cpu");
        if (GetParam() == "gpu" && !device_.cuda_index) GTEST_SKIP() << "there is no GPU";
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
        const Tracer tracer = GetParam() == "wide" ? Tracer::wide_bvh : Tracer::fastest;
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
    Device device_;
};

INSTANTIATE_TEST_SUITE_P(, LiveUpdate, testing::Values("embree", "wide", "gpu"),
                         [](const auto& test) { return test.param; });

TEST_P(LiveUpdate, MaterialsThatStartAndStopEmittingTransmittingAndCuttingOut) {
    const FloatImage first = shown;
    material("paint", {.color = glm::vec3(0.1, 0.5, 0.9), .roughness = 0.15f, .ior = 1.8f}, "values");
    material("wood", {.color = glm::vec3(0)}, "a texture goes out of use");
    material("wood", {.metallic = 1, .roughness = 0.3f}, "matte to metal");
    material("chalk", {.roughness = 0, .transmission = 1, .thin = true}, "a pane");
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

/// Times each kind of edit, from the change to the end of the first pass over the image. $TINTYPE_KITCHEN may name the
/// unpacked scene, and $TINTYPE_EDIT_DEVICE=cpu times the processor, at a preview's size and with no limit to meet.
TEST(EditSpeedCorpus, TheKitchenRestartsWithinATenthOfASecond) {
    const char *device_name = std::getenv("TINTYPE_EDIT_DEVICE"), *unpacked = std::getenv("TINTYPE_KITCHEN");
    const Device device = choose_device(device_name != nullptr ? device_name : "auto");
    if (!device.cuda_index && device_name == nullptr) GTEST_SKIP() << "there is no GPU";
    const Scratch scratch;
    const auto folder =
        unpacked != nullptr ? std::optional<std::filesystem::path>(unpacked) : unpack_corpus_scene("kitchen", scratch);
    if (!folder) GTEST_SKIP() << "the sample data is not here";

    Scene kitchen = load(*folder / "scene-v4.pbrt");
    const RenderSettings settings{.camera = kitchen.cameras.front(),
                                  .resolution = device.cuda_index ? glm::ivec2(1920, 1080) : glm::ivec2(80, 45),
                                  .max_bounces = 16};
    Editor editor(std::move(kitchen), [] {});
    std::optional<Renderer> renderer;
    editor.snapshot().use([&](const Scene& scene) { renderer.emplace(scene, device); });
    const auto first_pass = [&] {
        renderer->restart(settings);
        while (renderer->progress().samples == 0) renderer->advance(1);
    };
    for (int i = 0; i < 3; ++i) first_pass();

    fmt::print("| Edit on {} | Update, ms | With the first pass, ms |\n| --- | --- | --- |\n", device.name);
    const auto time = [&](const char* what, const std::function<void()>& edit) {
        const Stopwatch stopwatch;
        edit();
        editor.finish_step();
        if (const auto update = editor.take_update()) update(*renderer);
        const double updated = stopwatch.seconds();
        first_pass();
        const double seconds = stopwatch.seconds();
        fmt::print("| {} | {:.1f} | {:.1f} |\n", what, 1000 * updated, 1000 * seconds);
        EXPECT_TRUE(seconds < 0.1 || !device.cuda_index) << what;
    };
    const SceneParts& parts = editor.parts();
    const auto triangles = [&](const Object& object) { return parts.mesh_triangles.at(object.mesh); };
    const auto is_lamp = [&](const Object& object) { return emits(parts.materials[object.material]); };
    const auto largest =
        static_cast<uint32_t>(std::ranges::max_element(parts.objects, {}, triangles) - parts.objects.begin());
    const auto lamp = static_cast<uint32_t>(std::ranges::find_if(parts.objects, is_lamp) - parts.objects.begin());
    const MaterialId material = parts.objects[largest].material;

    time("None", [] {});
    time("Colour", [&] { editor.edit_material(material, {.color = glm::vec3(0.8, 0.1, 0.1)}); });
    time("To rough glass",
         [&] { editor.edit_material(material, {.roughness = 0.3f, .transmission = 1, .ior = 1.4f}); });
    time("Opacity", [&] { editor.edit_material(material, {.opacity = 0.5f}); });
    time("The largest mesh starts to glow", [&] { editor.edit_material(material, {.emission_strength = 1}); });
    time("It stops", [&] { editor.edit_material(material, {}); });
    time("Its first move", [&] { editor.edit_object(largest, {.move = {0.1, 0, 0}}); });
    time("Its next move", [&] { editor.edit_object(largest, {.move = {0.2, 0, 0}, .rotation = {0, 40, 0}}); });
    time("Hiding an object", [&] { editor.toggle_visible({PartKind::object, 0}); });
    time("Showing it", [&] { editor.toggle_visible({PartKind::object, 0}); });
    time("A lamp's strength", [&] { editor.edit_material(parts.objects[lamp].material, {.emission_strength = 3}); });
    time("Moving a lamp", [&] { editor.edit_object(lamp, {.move = {0, -0.1, 0}}); });

    const std::string image = "PF\n2048 1024\n-1.0\n" + std::string(size_t{2048} * 1024 * 12, '\x3f');
    ASSERT_EQ(set_environment(editor, scratch.write("sky.pfm", image).string()), "");
    time("A 2048x1024 environment, once read", [] {});
    EnvironmentEdit sky = editor.edits().environment;
    time("Its rotation", [&] { editor.edit_environment({sky.replacement, 40}); });
    time("Its strength", [&] { editor.edit_environment({sky.replacement, 40, 2}); });

    const auto speed = [&](Renderer& timed) {
        for (int run = 0; run < 2; ++run) {
            timed.restart(settings);
            while (timed.progress().seconds < 0.5) timed.advance(max_samples_per_pixel);
        }
        return static_cast<double>(timed.progress().paths) / timed.progress().seconds;
    };
    editor.snapshot().use([&](const Scene& scene) {
        Renderer rebuilt(scene, device);
        EXPECT_EQ(pixels_that_differ(picture_of(*renderer, settings), picture_of(rebuilt, settings)), 0);
        fmt::print("It then renders at {:.0f}% of the speed of a new Renderer.\n",
                   100 * speed(*renderer) / speed(rebuilt));
    });
}

}  // namespace
}  // namespace tintype::test
