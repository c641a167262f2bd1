#include <gmock/gmock.h>

#include "scene/edit/material_edits.h"
#include "scene/environments.h"
#include "scene/standard_materials.h"
#include "viewer/editing/selection_marks.h"
#include "workshop.h"

namespace tintype::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using viewer::Editor;
using viewer::Part;
using viewer::PartKind;

class Editing : public testing::Test {
protected:
    Scene edited_scene() const {
        Scene copy;
        editor.snapshot().use([&](const Scene& scene) { copy = scene; });
        return copy;
    }

    std::vector<std::string> listed() {
        std::vector<std::string> labels;
        for (const Part part : editor.outline.rows(editor.parts(), editor.edits())) {
            labels.push_back(label_of(editor.parts(), part));
        }
        return labels;
    }

    Scratch scratch;
    Editor editor{load(write_room(scratch)), [] {}};
    const uint32_t crate = index_of(editor.parts().object_names, "crate");
};

TEST_F(Editing, ADragIsOneStep) {
    for (int i = 1; i <= 20; ++i) editor.edit_object(crate, {.move = {0.1 * i, 0, 0}});
    editor.finish_step();
    editor.edit_object(crate, {.move = {2, 1, 0}});
    EXPECT_EQ(editor.history().next_undo(), "the change to crate");
    editor.undo();
    EXPECT_EQ(editor.object_edit(crate).move, glm::dvec3(2, 0, 0));
    editor.undo();
    EXPECT_EQ(editor.edits(), SceneEdits{});
    EXPECT_FALSE(editor.has_unsaved_edits());
    editor.undo();
    editor.redo();
    EXPECT_EQ(editor.object_edit(crate).move, glm::dvec3(2, 0, 0));
    EXPECT_TRUE(editor.has_unsaved_edits());

    editor.edit_material(0, {.opacity = 0.5f});
    EXPECT_EQ(editor.history().next_redo(), "") << "a new edit ends the old future";
}

TEST_F(Editing, ADragThatComesBackLeavesNoStepAndNoUpdate) {
    editor.edit_object(crate, {.move = {1, 0, 0}});
    editor.edit_object(crate, {});
    editor.finish_step();
    EXPECT_EQ(editor.history().next_undo(), "");
    EXPECT_FALSE(editor.take_update());
}

TEST_F(Editing, AnObjectTurnsAndGrowsAboutItsMiddleAndIsNeverFlattened) {
    editor.edit_object(crate, {.move = {0, 1, 0}, .rotation = {0, 90, 0}, .scale = {2, 1, 1}});
    const glm::dmat4 to_world = edited_scene().objects[crate].to_world;
    const Bounds own = editor.parts().local_bounds(editor.parts().objects[crate]);
    const glm::dvec3 corner = to_world * glm::dvec4(own.upper, 1);
    EXPECT_LT(glm::distance(corner, glm::dvec3(-1.5 + 0.5, 2, -1)), 1e-9);

    editor.edit_object(crate, {.scale = {1, 0, 1}});
    EXPECT_EQ(edited_scene().objects[crate].to_world, to_world);
}

TEST_F(Editing, ASnapshotKeepsItsMoment) {
    const viewer::EditedScene before = editor.snapshot();
    editor.toggle_visible({PartKind::object, crate});
    EXPECT_FALSE(edited_scene().objects[crate].visible);
    before.use([&](const Scene& scene) { EXPECT_TRUE(scene.objects[crate].visible); });
}

TEST_F(Editing, AQueuedUpdateKeepsItsMoment) {
    const RenderSettings settings = view_of(edited_scene()).settings;
    Renderer renderer(edited_scene(), choose_device("cpu"));
    editor.toggle_visible({PartKind::object, crate});
    const FloatImage hidden = picture_of(editor, settings);
    const auto queued = editor.take_update();
    editor.undo();
    ASSERT_TRUE(editor.take_update());
    queued(renderer);
    EXPECT_EQ(pixels_that_differ(picture_of(renderer, settings), hidden), 0);
}

TEST_F(Editing, ATiltIsNeitherAStepNorUnsavedWork) {
    editor.toggle_visible({PartKind::object, crate});
    editor.set_environment_up({0, 0, 1});
    editor.undo();
    EXPECT_FALSE(editor.has_unsaved_edits());
    EXPECT_LT(glm::distance(edited_scene().environment->to_world[1], glm::dvec3(0, 0, 1)), 1e-9);
}

TEST_F(Editing, TheSkysSunTurnsAndDimsWithIt) {
    ASSERT_EQ(set_environment(editor, "sky"), "");
    editor.edit_environment({editor.edits().environment.replacement, 90, 0.5f});
    const SunLight sun = edited_scene().suns.back();
    EXPECT_LT(glm::distance(sun.to_sun, direction_at(-40 + 90, 40)), 1e-9);
    EXPECT_EQ(sun.irradiance, 0.5f * make_sky().sun.irradiance);
    editor.reset_all();
    EXPECT_EQ(edited_scene().suns.size(), 1);
}

TEST_F(Editing, AnEnvironmentThatCannotBeReadChangesNothing) {
    EXPECT_THAT(set_environment(editor, scratch.write("bad.hdr", "not an image").string()), HasSubstr("bad.hdr"));
    EXPECT_EQ(editor.edits(), SceneEdits{});
}

TEST_F(Editing, TheOutlinerSearchesNamesAndMaterials) {
    editor.outline.search = "CRA";
    EXPECT_THAT(listed(), ElementsAre("crate", "crate (2)"));
    editor.outline.search = "chalk cr";
    EXPECT_THAT(listed(), ElementsAre("crate (2)"));

    editor.outline.search.clear();
    editor.outline.page = PartKind::light;
    EXPECT_THAT(listed(), ElementsAre("torch", "sun", "lamp"));
    editor.edit_material(index_of(editor.parts().material_names, "sign"), {.emission_strength = 1});
    EXPECT_THAT(listed(), ElementsAre("torch", "sun", "lamp", "sign"));

    editor.select_object(crate);
    EXPECT_THAT(listed(), testing::Contains("crate")) << "a click turns to where the object is listed";
}

TEST_F(Editing, ALightIsMarkedWhereARayFindsItsPlace) {
    const Scene scene = edited_scene();
    Renderer renderer(scene, choose_device("cpu"));
    RenderSettings settings = view_of(scene).settings;
    const uint32_t torch = index_of(editor.parts().light_names, "torch");
    editor.edit_light(torch, {.position = scene.objects[crate].to_world[3]});
    for (const bool mirrored : {false, true}) {
        settings.camera.mirrored = mirrored;
        renderer.restart(settings);
        const viewer::SelectionMarks marks =
            viewer::marks_of_light(editor.parts(), editor.edits(), torch, settings.camera, 4.0 / 3);
        EXPECT_EQ(renderer.pick(marks.point.value()).value().object, crate);
    }
    settings.camera.target = 2.0 * settings.camera.eye;
    EXPECT_FALSE(viewer::marks_of_light(editor.parts(), editor.edits(), torch, settings.camera, 1).point);
}

TEST(Outliner, SearchesAHundredThousandUnnamedObjectsOnceAndFindsEach) {
    Scene scene{.materials = {{}}};
    scene.objects.resize(100'000, {.mesh = unit_sphere, .material = 0});
    Editor editor(std::move(scene), [] {});
    editor.outline.search = "object 99999";
    const auto found = ElementsAre(Part{PartKind::object, 99'998});
    EXPECT_THAT(editor.outline.rows(editor.parts(), editor.edits()), found);
    const Editor empty(Scene{}, [] {});
    EXPECT_THAT(editor.outline.rows(empty.parts(), empty.edits()), found) << "the same query is not searched again";
    EXPECT_EQ(editor.parts().object_names.find({"", 99'999}), 99'998);
}

TEST(MaterialValues, AStandardMaterialIsEditedAsIfItHadBeenMadeSo) {
    MetallicRoughness surface{.base_color = {glm::vec3(0.2, 0.4, 0.6), 3},
                              .metallic = 0.25f,
                              .roughness = 0.3f,
                              .ior = 1.4f,
                              .clearcoat = 0.5f,
                              .sheen_color = 0.1f};
    const Material material{.lobes = metallic_roughness_lobes(surface)};
    const MaterialEdit values = values_of(material);
    EXPECT_EQ(values.color, glm::vec3(0.2, 0.4, 0.6));
    EXPECT_EQ(values.metallic, 0.25f);
    EXPECT_EQ(values.roughness, 0.3f);
    EXPECT_EQ(values.ior, 1.4f);
    EXPECT_EQ(values.clearcoat, 0.5f);
    EXPECT_EQ(values.specular, 1);

    const Material changed = edited(material, {.color = glm::vec3(1), .metallic = 0.75f, .roughness = 0.6f, .ior = 2});
    surface.base_color.factor = glm::vec3(1);
    surface.metallic = 0.75f;
    surface.roughness = 0.6f;
    surface.ior = 2;
    const std::vector<Lobe> expected = metallic_roughness_lobes(surface);
    ASSERT_EQ(changed.lobes.size(), expected.size());
    for (size_t i = 0; i < expected.size(); ++i) {
        EXPECT_EQ(changed.lobes[i].model.kind, expected[i].model.kind);
        for (const auto input : {&Lobe::weight, &Lobe::color, &Lobe::f0, &Lobe::roughness}) {
            EXPECT_LT(glm::distance((changed.lobes[i].*input).factor, (expected[i].*input).factor), 1e-6f) << i;
            EXPECT_EQ((changed.lobes[i].*input).texture, (expected[i].*input).texture) << i;
        }
    }
}

TEST(MaterialValues, OtherFormatsKeepTheirModelsAndReadBackWhatWasSet) {
    const Scratch scratch;
    const Scene scene = load(scratch.write("materials.pbrt", R"(WorldBegin
        Material "coateddiffuse" "float roughness" 0.0625  Shape "sphere"
        Material "conductor" "float roughness" 0.0625  Shape "sphere"
        Material "dielectric" "float roughness" 0.0625  Shape "sphere")"));
    for (const Object& object : scene.objects) {
        const Material& own = scene.materials[object.material];
        EXPECT_EQ(values_of(own).roughness, 0.5f) << "alpha is 0.25";
        const Material changed = edited(own, {.color = glm::vec3(0.9, 0.5, 0.1), .roughness = 0.25f});
        ASSERT_EQ(changed.lobes.size(), own.lobes.size());
        EXPECT_EQ(changed.lobes.back().model.kind, own.lobes.back().model.kind);
        EXPECT_EQ(values_of(changed).color, glm::vec3(0.9, 0.5, 0.1));
        EXPECT_EQ(values_of(changed).roughness, 0.25f);
        EXPECT_EQ(values_of(edited(own, {.metallic = 0.5f})).roughness, 0.5f);
    }
    EXPECT_EQ(values_of(scene.materials[scene.objects[0].material]).metallic, 0);
    EXPECT_EQ(values_of(scene.materials[scene.objects[1].material]).metallic, 1);
    EXPECT_EQ(values_of(scene.materials[scene.objects[2].material]).transmission, 1);
}

}  // namespace
}  // namespace tintype::test
