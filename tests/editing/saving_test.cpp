#include <gmock/gmock.h>

#include "core/files.h"
#include "core/text.h"
#include "image/read_image.h"
#include "import/edit_files.h"
#include "viewer/desktop.h"
#include "workshop.h"

namespace tintype::test {
namespace {

namespace fs = std::filesystem;
using testing::HasSubstr;
using testing::Not;
using viewer::Editor;
using viewer::SavedView;

/// Edits the last of each kind of part, and moves the camera.
SavedView edit_everything(Editor& editor, SavedView view) {
    const SceneParts& parts = editor.parts();
    const auto last = static_cast<uint32_t>(parts.objects.size() - 1);
    editor.edit_object(last, {.move = {0.1, 1.0 / 3, 0}, .rotation = {10, 20, 30}, .scale = glm::dvec3(1.1)});
    editor.edit_material(parts.objects[last].material, {.color = glm::vec3(0.1, 0.7, 1 / 3.0), .metallic = 0.3f});
    if (parts.light_names.size() > 0) editor.edit_light(parts.light_names.size() - 1, {.strength = 2.2f});
    editor.edit_environment({editor.edits().environment.replacement, 33.3, 1.7f});
    view.settings.camera.eye += glm::dvec3(0.1, 0.2, 0.3) / 7.0;
    return view;
}

class Saving : public testing::Test {
protected:
    /// Runs a line for the shell, in which `tintype` is the program, and returns the linear picture that it gives.
    FloatImage run(const std::string& line) const {
        const std::string script =
            "tintype() { " + shell_quote(program_path()) + " \"$@\" -q --device cpu -o out.pfm; }\n";
        Process shell({"bash", "-c", script + line}, {}, elsewhere.path());
        EXPECT_EQ(shell.wait_for_exit(), 0) << line << "\n" << shell.errors();
        return to_float(read_image(elsewhere / "out.pfm"), false);
    }

    static size_t colors_that_differ(FloatImage a, FloatImage b) {
        for (FloatImage* image : {&a, &b}) {
            for (glm::vec4& pixel : image->pixels) pixel.a = 1;
        }
        return pixels_that_differ(a, b);
    }

    void expect_reproduced(Editor& editor, const SavedView& view) {
        const fs::path file = scratch / "it's saved" / "edited.toml";
        fs::create_directories(file.parent_path());
        editor.save(file, view);
        EXPECT_FALSE(editor.has_unsaved_edits());
        const FloatImage shown = picture_of(editor, view.settings);
        EXPECT_EQ(colors_that_differ(run("tintype render " + shell_quote(file.string())), shown), 0) << read_file(file);
    }

    void expect_reproduced(Scene scene) {
        const SavedView first = view_of(scene);
        Editor editor(std::move(scene), [] {});
        const FloatImage unedited = picture_of(editor, first.settings);
        const SavedView view = edit_everything(editor, first);
        EXPECT_GT(pixels_that_differ(picture_of(editor, first.settings), unedited), 0);
        expect_reproduced(editor, view);
    }

    Scratch scratch, elsewhere;
    const fs::path room = write_room(scratch);
};

TEST_F(Saving, RenderReproducesEditsOfEveryFormat) {
    const std::string positions = R"("buffers": [{"byteLength": 36, "uri":
        "data:application/octet-stream;base64,AAAAAAAAAAAAAAAAAACAPwAAAAAAAAAAAAAAAAAAgD8AAAAA"}],
        "bufferViews": [{"buffer": 0, "byteLength": 36}],
        "accessors": [{"bufferView": 0, "componentType": 5126, "count": 3, "type": "VEC3"}])";
    const std::vector<std::pair<std::string, std::string>> files{
        {"unnamed.gltf", R"({"asset": {"version": "2.0"}, "scenes": [{"nodes": [0, 1]}], "materials": [{}],
            "nodes": [{"mesh": 0}, {"mesh": 0, "translation": [1, 0, 0]}],
            "meshes": [{"primitives": [{"attributes": {"POSITION": 0}, "material": 0}]}], )" +
                             positions + "}"},
        {"odd names.obj", "v 0 0 0\nv 1 0 0\nv 0 1 0\nv 1 1 0\no a\nf 1 2 3\no \"]]\\x\x01\xff = #\nf 2 4 3\n"},
        {"part.stl",
         "solid\nfacet normal 0 0 1\nouter loop\nvertex 0 0 0\nvertex 1 0 0\nvertex 0 1 0\nendloop\n"
         "endfacet\nendsolid\n"},
        {"scan.ply",
         "ply\nformat ascii 1.0\nelement vertex 3\nproperty float x\nproperty float y\nproperty float z\n"
         "element face 1\nproperty list uchar int vertex_indices\nend_header\n0 0 0\n1 0 0\n0 1 0\n3 0 1 2\n"},
        {"mirrored.pbrt", R"(LookAt 0 1 6 0 0 0 0 1 0 Camera "perspective" "float fov" 40 WorldBegin
            LightSource "infinite" LightSource "distant" Shape "sphere" Translate 1.5 0 0 Shape "sphere")"},
        {"clipped.xml", R"(<scene version="3.0.0"><sensor type="perspective"><float name="near_clip" value="5.2"/>
            <transform name="to_world"><lookat origin="0,0,6" target="0,0,0" up="0,1,0"/></transform></sensor>
            <emitter type="constant"/><shape type="sphere"/><shape type="cube"/></scene>)"}};
    for (const auto& [name, text] : files) {
        SCOPED_TRACE(name);
        expect_reproduced(load(scratch.write(name, text)));
    }
    expect_reproduced(load(room));
    expect_reproduced(builtin_scene());
}

TEST_F(Saving, RenderReproducesTheEnvironmentAndEverySetting) {
    Scene scene = load(room);
    Warnings warnings;
    replace_environment(scene, (scratch / "sky.pfm").string(), warnings);
    SavedView view = view_of(scene);
    Editor editor(std::move(scene), [] {});
    view = edit_everything(editor, view);
    view.settings.camera.projection = Projection::orthographic;
    view.settings.camera.orthographic_extent = 5;
    view.settings.max_bounces.reset();
    view.settings.seed = ~uint64_t{0} - 1;
    view.settings.sampler = SamplerKind::philox;
    view.settings.filter = PixelFilter::tent;
    view.settings.transparent = true;
    expect_reproduced(editor, view);

    ASSERT_EQ(set_environment(editor, scratch.write("sky", grey_pfm(2)).string()), "");
    editor.set_environment_up({0, 0, 1});
    editor.toggle_visible({viewer::PartKind::object, 0});
    expect_reproduced(editor, view);
}

TEST_F(Saving, SavingAgainKeepsItSmallAndEditsCanStillBeTakenBack) {
    Editor first(load(room), [] {});
    const SavedView view = edit_everything(first, view_of(load(room)));
    first.save(scratch / "one.toml", view);
    EXPECT_THAT(read_file(scratch / "one.toml"), HasSubstr("base = \"room.toml\"\n"));

    Editor second(load(scratch / "one.toml"), [] {});
    EXPECT_EQ(second.edits(), first.edits());
    EXPECT_FALSE(second.has_unsaved_edits());
    EXPECT_EQ(second.suggested_file(), scratch / "one.toml");
    second.save(scratch / "two.toml", view);
    EXPECT_EQ(read_file(scratch / "two.toml"), read_file(scratch / "one.toml"));

    second.reset_all();
    EXPECT_EQ(pixels_that_differ(picture_of(second, view.settings), picture_of(load(room), view.settings)), 0);
}

TEST_F(Saving, OnlyAFileOfEditsIsEverReplaced) {
    Editor editor(load(room), [] {});
    const SavedView view = view_of(load(room));
    const std::string original = read_file(room);
    EXPECT_THAT(error_from([&] { editor.save(room, view); }), HasSubstr("not a file of edits"));
    EXPECT_THAT(error_from([&] { editor.save(scratch / "wood.pfm", view); }), HasSubstr(".toml"));
    EXPECT_EQ(read_file(room), original);
    EXPECT_EQ(editor.suggested_file(), "room-edited.toml");
}

TEST_F(Saving, TheCopiedCommandGivesThePictureOrSaysWhyNot) {
    fs::rename(room, scratch / "-it's $(a) room.toml");
    Scene scene = load(scratch / "-it's $(a) room.toml");
    Warnings warnings;
    replace_environment(scene, "0.5,0.2,1", warnings);
    SavedView view = view_of(scene);
    Editor editor(std::move(scene), [] {});
    const auto expect_true = [&] {
        const viewer::RenderCommand command = editor.command(view);
        EXPECT_EQ(command.caveat, "");
        EXPECT_EQ(colors_that_differ(run(command.text), picture_of(editor, view.settings)), 0) << command.text;
    };
    EXPECT_THAT(editor.command(view).text, Not(HasSubstr("--eye")));
    view.settings.camera.eye = {-2.0 / 3, 2, 5};
    view.settings.camera.aperture_radius = 0.05;
    view.settings.exposure = -1.5f;
    expect_true();

    view = edit_everything(editor, view);
    EXPECT_THAT(editor.command(view).text, HasSubstr("# It leaves out the edits"));
    editor.save(scratch / "saved.toml", view);
    view.settings.camera.fov_degrees = 55;
    expect_true();
    editor.reset_all();
    expect_true();

    view.settings.camera.projection = Projection::orthographic;
    EXPECT_THAT(editor.command(view).caveat, HasSubstr("this view"));
}

TEST_F(Saving, TheCopiedCommandKeepsDefinitionsAndTheUpAxis) {
    const fs::path file = scratch.write("ball.xml", R"(<scene version="3.0.0"><shape type="sphere">
        <bsdf type="diffuse"><rgb name="reflectance" value="$paint"/></bsdf></shape></scene>)");
    Warnings warnings;
    Scene scene = load_source({.file = file,
                               .import = {.defines = {{"paint", "0.9, 0.2, 0.1"}}},
                               .environment = "studio",
                               .up_axis = glm::dvec3(0, 0, 1)},
                              warnings);
    scene.cameras = {{.eye = {4, 0, 1}, .target = {0, 0, 0}}};
    SavedView view = view_of(scene);
    view.settings.camera.eye.x = 5;
    Editor editor(std::move(scene), [] {});
    const viewer::RenderCommand command = editor.command(view);
    EXPECT_EQ(command.caveat, "");
    EXPECT_EQ(colors_that_differ(run(command.text), picture_of(editor, view.settings)), 0) << command.text;
    expect_reproduced(editor, view);
}

TEST_F(Saving, ARecipeBringsBackEditsThatWereNeverSaved) {
    const auto recipe_for = [](const SceneSource& source, Scene& scene) {
        const ReadLog log;
        Warnings warnings;
        scene = load_source(source, warnings);
        return Recipe{.source = source, .fingerprint = fingerprint_of(source, scene, log)};
    };
    const SavedView view = view_of(load(room));
    Editor(load(room), [] {}).save(scratch / "edited.toml", view);
    Scene scene;
    const Recipe opened = recipe_for({.file = scratch / "edited.toml"}, scene);
    Editor editor(std::move(scene), [] {});
    const auto fingerprint_but_for_the_view = [&](const SceneSource& source, Scene& loaded) {
        Fingerprint fingerprint = recipe_for(source, loaded).fingerprint;
        fingerprint.loaded.views.clear();
        return fingerprint;
    };
    const auto expect_resumable = [&] {
        const Recipe recipe = editor.snapshot().recipe(opened);
        Scene again;
        EXPECT_EQ(fingerprint_but_for_the_view(recipe.source, again), recipe.fingerprint);
        EXPECT_EQ(pixels_that_differ(picture_of(again, view.settings), picture_of(editor, view.settings)), 0);
    };
    EXPECT_EQ(editor.snapshot().recipe(opened).source.edits, "");
    ASSERT_EQ(set_environment(editor, (scratch / "sky.pfm").string()), "");
    edit_everything(editor, view);
    expect_resumable();

    const Recipe earlier = editor.snapshot().recipe(opened);
    editor.save(scratch / "edited.toml", view);
    Scene resumed;
    EXPECT_EQ(fingerprint_but_for_the_view(earlier.source, resumed), earlier.fingerprint) << "saving spoils no render";
    EXPECT_FALSE(Editor(std::move(resumed), [] {}).has_unsaved_edits()) << "the render holds them";
    write_file(scratch / "sky.pfm", grey_pfm(7));
    EXPECT_EQ(editor.snapshot().recipe(opened).fingerprint, earlier.fingerprint) << "what was read stands";
    editor.reset_all();
    expect_resumable();
}

TEST_F(Saving, AFileOfEditsMayBeWrittenByHandAndLaidOverAnother) {
    scratch.write("inner.toml", "base = 'room.toml'\n[[edit.object]]\nname = 'crate'\nnumber = 2\nvisible = false\n");
    const fs::path outer = scratch.write("outer.toml",
                                         "base = 'inner.toml'\n[[edit.material]]\nname = 'gone'\nior = 2\n"
                                         "[edit.environment]\nuse = 'none'\n[render]\nsamples = 9\n");
    Warnings warnings;
    const Scene scene = load_scene(outer, {}, warnings);
    EXPECT_THAT(warnings.lines(), testing::ElementsAre(HasSubstr("outer.toml:2: the scene has no material \"gone\"")));
    EXPECT_FALSE(scene.objects[scene.edited->parts->object_names.find({"crate", 2}).value()].visible);
    EXPECT_FALSE(scene.environment);
    EXPECT_EQ(scene.origin.file, room);
    EXPECT_EQ(scene.hints->samples, 9);
    EXPECT_EQ(scene.hints->max_bounces, 4);
}

TEST_F(Saving, MistakesInAFileOfEditsNameTheLineAndTheCause) {
    const auto error_in = [&](const std::string& text) {
        return error_from([&] { load(scratch.write("a.toml", text)); });
    };
    const std::string base = "base = 'room.toml'\n";
    EXPECT_THAT(error_in("base = 'a.toml'"), HasSubstr("a.toml:1: \"a.toml\" is placed inside itself"));
    EXPECT_THAT(error_in("base = 'gone.glb'"), HasSubstr("a.toml:1: the base \"gone.glb\" is missing"));
    EXPECT_THAT(error_in("[[edit.object]]\nname = 'x'"), HasSubstr("there is no scene to edit"));
    EXPECT_THAT(error_in(base + "environment = 1"), HasSubstr("a.toml:2: a scene with a base cannot have"));
    EXPECT_THAT(error_in(base + "[[edit.object]]\nname = 'ball'\nscale = 0"), HasSubstr("a.toml:2: the transform"));
    EXPECT_THAT(error_in(base + "[[edit.material]]\nname = 'wood'\nroughnes = 1"), HasSubstr("\"roughness\"?"));
    EXPECT_THAT(error_in(base + "[[edit.light]]\nname = 'sun'\nstrength = nan"), HasSubstr("a.toml:4: strength"));
    EXPECT_THAT(error_in(base + "[edit.environment]\nuse = 'gone.hdr'"), HasSubstr("a.toml:3: the environment"));
}

}  // namespace
}  // namespace tintype::test
