#include "viewer/editing/building.h"

#include <GLFW/glfw3.h>
#include <gmock/gmock.h>

#include "image/color_text.h"
#include "scene/edit/material_edits.h"
#include "scene/geometry/creases.h"
#include "viewer/editing/panels.h"
#include "viewer/windowless.h"
#include "workshop.h"

// Adding, duplicating, removing and moving things, and the stage that a model opens on.

namespace tintype::viewer {
namespace {

using test::index_of;

constexpr std::string_view ball = R"(
environment = 0.5
camera = { eye = [0, 0, 10] }
sphere = { name = "ball", material = { color = 0.5, metallic = 1, roughness = 0.1 } }
)";

/// Tall along z.
constexpr std::string_view spike = R"(solid spike
facet normal 0 0 0 outer loop vertex 0 0 0 vertex 0 1 0 vertex 1 0 0 endloop endfacet
facet normal 0 0 0 outer loop vertex 0 0 0 vertex 1 0 0 vertex 0 0 3 endloop endfacet
facet normal 0 0 0 outer loop vertex 1 0 0 vertex 0 1 0 vertex 0 0 3 endloop endfacet
facet normal 0 0 0 outer loop vertex 0 1 0 vertex 0 0 0 vertex 0 0 3 endloop endfacet
endsolid spike
)";

class Building : public Windowless {
protected:
    void open(std::string_view scene = ball) {
        start(scene, {300, 200}, {.limits = {.samples = 1}});
        ASSERT_TRUE(run_until([&] { return workspace->editor() != nullptr; }) && finish_loading());
        workspace->state.tab = Tab::scene;
        controls->add_shortcuts({"EDITING", editing_shortcuts(*workspace)});
    }

    Editor& editor() { return *workspace->editor(); }
    size_t objects() { return editor().parts().objects.size(); }

    void add(Addable kind) {
        add_to_scene(editor(), workspace->state, kind);
        ASSERT_TRUE(finish_loading());
    }

    Bounds bounds_of(std::string_view name) {
        return bounds_after(editor().parts(), editor().edits(), {index_of(editor().parts().object_names, name)});
    }

    RenderSettings small() const {
        RenderSettings settings = request_of(workspace->state).settings;
        settings.resolution = {32, 24};
        return settings;
    }

    void expect_saved_file_to_match() {
        const fs::path file = scratch / "built.toml";
        editor().save(file, test::view_of(test::load(scratch / "my scene.toml")));
        EXPECT_EQ(
            test::pixels_that_differ(test::picture_of(test::load(file), small()), test::picture_of(editor(), small())),
            0);
    }

    /// From a point that far along the handle, by so many screen coordinates.
    void pull(int axis, double along, glm::dvec2 by) {
        const std::vector<glm::dvec2> line = Gizmo(*workspace).handles().at(axis).line;
        const glm::dvec2 from = line.at(std::lround(along * static_cast<double>(line.size() - 1))) / 2.0;
        drag(GLFW_MOUSE_BUTTON_LEFT, from, from + by);
    }
};

TEST_F(Building, EverythingThatIsAddedIsSelectedSavedAndUndone) {
    open();
    const FloatImage first = test::picture_of(editor(), small());
    const std::array kinds{Addable::sphere,     Addable::box,         Addable::cylinder, Addable::soft_box,
                           Addable::spot_light, Addable::point_light, Addable::sun};
    std::optional<Part> earlier;
    for (const Addable kind : kinds) {
        add(kind);
        ASSERT_TRUE(editor().outline.selected);
        EXPECT_NE(std::exchange(earlier, editor().outline.selected), editor().outline.selected);
    }
    EXPECT_EQ(objects(), 5);
    EXPECT_NEAR(bounds_of("Box").lower.y, -1, 1e-6) << "it stands on the subject's floor";
    EXPECT_GT(test::pixels_that_differ(first, test::picture_of(editor(), small())), 20);
    expect_saved_file_to_match();

    for (size_t step = 0; step < kinds.size(); ++step) editor().undo();
    ASSERT_TRUE(finish_loading());
    EXPECT_EQ(objects(), 1);
    EXPECT_EQ(test::pixels_that_differ(first, test::picture_of(editor(), small())), 0);
}

TEST_F(Building, ADuplicateStandsBesideItsOriginalAndDeleteRemovesIt) {
    open();
    editor().select_object(0);
    tap(GLFW_KEY_D, GLFW_MOD_CONTROL);
    ASSERT_TRUE(finish_loading());
    ASSERT_EQ(objects(), 2);
    EXPECT_GT(bounds_of("ball 2").lower.x, bounds_of("ball").upper.x);
    expect_saved_file_to_match();

    tap(GLFW_KEY_DELETE);
    ASSERT_TRUE(finish_loading());
    EXPECT_EQ(objects(), 1);
    EXPECT_EQ(editor().edits(), SceneEdits{});
}

TEST_F(Building, AModelIsAddedUprightAndOneThatIsBrokenChangesNothing) {
    open();
    workspace->add_model(scratch.write("broken.stl", "solid x\nfacet normal 0 0"));
    ASSERT_TRUE(finish_loading());
    EXPECT_TRUE(workspace->state.notice && workspace->state.notice->is_error);
    EXPECT_EQ(editor().edits(), SceneEdits{});

    workspace->add_model(scratch.write("spike.stl", spike));
    ASSERT_TRUE(finish_loading());
    ASSERT_TRUE(editor().outline.selected);
    const Bounds added = bounds_after(editor().parts(), editor().edits(), {editor().outline.selected->index});
    EXPECT_NEAR(added.lower.y, -1, 1e-5);
    EXPECT_NEAR(added.upper.y, 2, 1e-5);
    expect_saved_file_to_match();
}

TEST_F(Building, APartOfTheBaseIsNotTakenForAnAdditionOfItsName) {
    scratch.write("base.toml", ball);
    open("base = 'base.toml'\nsphere = { name = 'ball', position = [3, 0, 0] }");
    EXPECT_THAT(objects_moving_with(editor().parts(), editor().edits(), 0), testing::ElementsAre(0));
    EXPECT_THAT(objects_moving_with(editor().parts(), editor().edits(), 1), testing::ElementsAre(1));
    remove_part(editor(), {PartKind::object, 0});
    ASSERT_TRUE(finish_loading());
    ASSERT_EQ(objects(), 2);
    remove_part(editor(), {PartKind::object, 1});
    ASSERT_TRUE(finish_loading());
    EXPECT_EQ(objects(), 1);
    EXPECT_FALSE(editor().object_edit(0).visible);
}

TEST_F(Building, SmoothingReachesAdditionsAndCanBeTurnedOffAgain) {
    scratch.write("base.toml", ball);
    scratch.write("spike.stl", spike);
    open("base = { file = 'base.toml', smooth = 180 }\nmodel = { file = 'spike.stl' }");
    const auto is_smooth = [&] {
        bool faceted = false;
        editor().snapshot().use([&](const Scene& scene) { faceted = is_faceted(scene.meshes.back()); });
        return !faceted;
    };
    EXPECT_TRUE(is_smooth());
    workspace->reimport({});
    ASSERT_TRUE(finish_loading());
    EXPECT_FALSE(is_smooth());
    EXPECT_EQ(workspace->import_options(), ImportOptions{});
}

TEST_F(Building, TheFloorFollowsTheUpAxisAndNotASavedCamera) {
    scratch.write("base.toml", "environment = 1\nbox = { size = [1, 2, 6] }");
    open("base = 'base.toml'\ncamera = { eye = [0, 0, 9], up = [1, 0, 0] }\nsphere = { radius = 0.1 }");
    const Footing& footing = workspace->state.scene.footing;
    EXPECT_EQ(footing.up, glm::dvec3(0, 1, 0));
    EXPECT_NEAR(footing.height, -1, 1e-6);
    workspace->stand_on(2);
    EXPECT_NEAR(footing.height, -3, 1e-6);
    workspace->reload();
    ASSERT_TRUE(finish_loading());
    EXPECT_NEAR(footing.height, -3, 1e-6);
}

TEST_F(Building, LampsWithinTheSubjectSpinWithIt) {
    open(R"(box = { size = 2 }
        material.glow = { emission = 1 }
        quad = [{ position = [0, 1.01, 0], material = "glow" }, { position = [0, 5, 0], material = "glow" }]
        sphere = [{ radius = 0.1, material = "glow" }, { position = [5, 0, 0], material = "glow" }])");
    const Bounds spinning = bounds_after(editor().parts(), {}, editor().parts().subject);
    EXPECT_EQ(editor().parts().subject.size(), 3);
    EXPECT_LT(spinning.radius(), 2);
}

TEST_F(Building, TheGizmoMovesTurnsAndScalesInOneStepEach) {
    open("camera = { eye = [3, 4, 10] }\nbox = { name = 'bar', size = [2, 1, 1] }");
    editor().select_object(0);
    const Camera camera = workspace->state.rig.camera;
    pull(0, 1, {20, 0});
    EXPECT_GT(bounds_of("bar").center().x, 0.3);
    EXPECT_EQ(bounds_of("bar").center().y, 0);
    editor().undo();

    workspace->state.gizmo = GizmoMode::scale;
    pull(1, 1, {0, -20});
    EXPECT_GT(bounds_of("bar").upper.y, 0.55);
    editor().undo();

    workspace->state.gizmo = GizmoMode::turn;
    pull(2, 0.125, {-20, -10});
    EXPECT_GT(editor().object_edit(0).rotation.z, 5) << "anticlockwise, as it was dragged";
    EXPECT_LT(glm::length(bounds_of("bar").center()), 1e-9);
    editor().undo();
    EXPECT_EQ(editor().edits(), SceneEdits{});
    EXPECT_EQ(workspace->state.rig.camera, camera);
}

TEST_F(Building, AHighlightAppearsWhereItIsPut) {
    open();
    const glm::dvec3 point = glm::normalize(glm::dvec3(-1, 1, 2));
    place_highlight(editor(), workspace->state, {.position = point, .object = 0, .normal = point});
    ASSERT_TRUE(finish_loading());
    RenderSettings settings = small();
    settings.camera.target = point;
    settings.camera.fov_degrees = 0.2;
    const auto brightness = [&] { return test::picture_of(editor(), settings).pixels[12 * 32 + 16].g; };
    EXPECT_GT(brightness(), 2);

    const glm::dvec3 other = glm::normalize(glm::dvec3(1, -1, 2));
    place_highlight(editor(), workspace->state, {.position = other, .object = 0, .normal = other});
    EXPECT_LT(brightness(), 0.5) << "the same lamp has moved";
    settings.camera.target = other;
    EXPECT_GT(brightness(), 2);
}

TEST_F(Building, EveryParameterAndATextureAreSaved) {
    open();
    const uint32_t material = editor().parts().objects[0].material;
    MaterialEdit edit{.preset = "velvet"};
    for (const MaterialParameter& parameter : material_parameters()) {
        if (parameter.number != nullptr) edit.*parameter.number = std::max(parameter.least + 0.25f, 0.25f);
        if (parameter.color != nullptr) edit.*parameter.color = {0.25f, 0.5f, 0.75f};
    }
    editor().edit_material(material, edit);
    const FloatImage plain = test::picture_of(editor(), small());
    expect_saved_file_to_match();
    EXPECT_EQ(test::load(scratch / "built.toml").edited->edits.materials.begin()->second, edit);

    workspace->set_texture(material, material_parameters().front(), scratch.write("dark.pfm", test::grey_pfm(0.01f)));
    ASSERT_TRUE(finish_loading());
    EXPECT_GT(test::pixels_that_differ(plain, test::picture_of(editor(), small())), 10);
    expect_saved_file_to_match();
}

TEST(Recolouring, TakesTheSheenAlongUnlessThatWasSetApart) {
    const MaterialEdit own{.color = {{0.8f, 0.1f, 0}}, .sheen = {{1, 0.3f, 0.1f}}};
    MaterialEdit edit;
    recolor(edit, own, {0, 0.1f, 0.8f});
    EXPECT_GT(edit.sheen.value().b, 2 * edit.sheen.value().r);
    edit.sheen = {0, 1, 0};
    recolor(edit, own, {0.5f, 0, 0.5f});
    EXPECT_EQ(edit.sheen, glm::vec3(0, 1, 0));
}

using FirstView = Windowless;

TEST_F(FirstView, AModelOpensUprightOnTheStageUnlessToldOtherwise) {
    const fs::path file = scratch.write("spike.stl", spike);
    const OpenedScene staged = open_scene({.scene = file, .stages_models = true});
    EXPECT_EQ(staged.settings.floor, FloorKind::shadow);
    EXPECT_EQ(staged.settings.camera.up, glm::dvec3(0, 0, 1));
    EXPECT_EQ(staged.scene.origin.import.default_material, "clay");

    const OpenedScene plain = open_scene({.scene = file});
    EXPECT_EQ(plain.settings,
              (RenderSettings{.camera = plain.settings.camera, .resolution = plain.settings.resolution}));
    EXPECT_EQ(plain.scene.origin.import, ImportOptions{});

    OpenRequest request{.scene = file, .environment = "sky", .stages_models = true};
    request.settings.set(&Settings::floor, FloorKind::gloss);
    const OpenedScene chosen = open_scene(request);
    EXPECT_EQ(chosen.settings.floor, FloorKind::gloss);
    EXPECT_EQ(chosen.settings.backdrop, BackdropChoice(EnvironmentLook::sharp));
    EXPECT_EQ(open_scene({.scene = scratch.write("ball.toml", ball), .stages_models = true}).settings.floor,
              FloorKind::absent);
}

TEST_F(FirstView, AWhiteModelHasADarkerBackdrop) {
    const fs::path file =
        scratch.write("tile.obj", "mtllib tile.mtl\nusemtl paint\nv 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n");
    const auto backdrop_behind = [&](const std::string& color) {
        scratch.write("tile.mtl", "newmtl paint\nKd " + color);
        return open_scene({.scene = file, .stages_models = true}).settings.backdrop;
    };
    EXPECT_EQ(backdrop_behind("0.8 0.8 0.8"), BackdropChoice(parse_hex_color("#8c9096").value()));
    EXPECT_EQ(backdrop_behind("0.8 0.8 0.1"), BackdropChoice(parse_hex_color("#f2f2f2").value()));
}

TEST_F(Building, DraggingTurnsTheLightAndLeavesTheCamera) {
    open("environment = 'softbox'\ncamera = { eye = [0, 0, 10] }\nsphere = {}");
    const Camera camera = workspace->state.rig.camera;
    drag(GLFW_MOUSE_BUTTON_RIGHT, {100, 100}, {160, 100}, GLFW_MOD_SHIFT);
    EXPECT_GT(editor().edits().environment.rotation, 10);
    EXPECT_EQ(workspace->state.rig.camera, camera);
    editor().undo();
    EXPECT_EQ(editor().edits(), SceneEdits{});
}

}  // namespace
}  // namespace tintype::viewer
