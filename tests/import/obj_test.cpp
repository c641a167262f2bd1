#include <fmt/core.h>

#include <random>

#include "import/obj/obj.h"
#include "native_support.h"
#include "scene/geometry/measure.h"

namespace tintype::test {
namespace {

using testing::HasSubstr;

const std::string corners = "v 0 0 0\nv 1 0 0\nv 0 1 0\n";

/// Two faces at a right angle along the y axis.
std::string fold(std::string_view before_first, std::string_view before_second) {
    return fmt::format("{}v 0 0 1\n{}\nf 1 2 3\n{}\nf 1 3 4\n", corners, before_first, before_second);
}

class Obj : public TextScenes {
protected:
    Scene model(std::string_view text) { return read("model.obj", text); }
};

TEST_F(Obj, ReadsEveryFormOfCorner) {
    const Scene scene = model(corners +
                              "vt 0.25 0.125\nvn 0 0 1\n"
                              "g a\nf 1 2 3\ng b\nf 1/1 2/1 3/1\ng c\nf 1//1 2//1 3//1\ng d\nf 1/1/1 2/1/1 3/1/1");
    ASSERT_EQ(scene.meshes.size(), 4);
    for (size_t i = 0; i < 4; ++i) {
        EXPECT_EQ(scene.meshes[i].uvs[0].size(), i % 2 * 3);
        EXPECT_EQ(scene.meshes[i].normals.size(), i / 2 * 3);
    }
    EXPECT_EQ(scene.meshes[3].uvs[0][0], glm::vec2(0.25, 0.875));
    EXPECT_EQ(warned(), "");
}

TEST_F(Obj, CountsNegativeIndicesFromTheVerticesReadSoFar) {
    const Scene scene = model("o first\n" + corners + "f -3 -2 -1\no second\nv 0 0 5\nv 1 0 5\nv 0 1 5\nf -3 -2 -1\n");
    ASSERT_EQ(scene.objects.size(), 2);
    EXPECT_TRUE(near(world_position(scene, scene.objects[0], 1), {1, 0, 0}));
    EXPECT_TRUE(near(world_position(scene, scene.objects[1], 1), {1, 0, 5}));
}

TEST_F(Obj, AConcaveFaceKeepsItsArea) {
    const Mesh mesh = model("v 2 1 0\nv 1 1 0\nv 1 2 0\nv 0 2 0\nv 0 0 0\nv 2 0 0\nf 1 2 3 4 5 6").meshes.at(0);
    const std::vector<glm::vec3>& p = mesh.positions;
    float area = 0;
    for (const glm::uvec3 t : mesh.triangles) area += glm::length(glm::cross(p[t.y] - p[t.x], p[t.z] - p[t.x])) / 2;
    EXPECT_EQ(area, 3);
}

TEST_F(Obj, AllowsAFaceBeforeItsVertices) { EXPECT_EQ(count_triangles(model("f 1 2 3\n" + corners)), 1); }

TEST_F(Obj, NamesObjectsAndRejoinsAGroupThatResumes) {
    const Scene scene =
        model(corners + "f 1 2 3\no Café\nf 1 2 3\ng left door\nf 1 2 3\ng roof\nf 1 2 3\ng left door\nf 3 2 1");
    std::vector<std::string> names(scene.objects.size());
    std::ranges::transform(scene.objects, names.begin(), &Object::name);
    EXPECT_THAT(names, testing::ElementsAre("model", "Café", "Café/left door", "Café/roof"));
    EXPECT_EQ(scene.meshes[2].triangles.size(), 2);
}

TEST_F(Obj, SmoothsWithinAGroupOnlyButAcrossObjects) {
    const glm::dvec3 between = glm::normalize(glm::dvec3(1, 0, 1));
    EXPECT_TRUE(model(fold("", "")).meshes[0].normals.empty());
    EXPECT_TRUE(model(fold("s 1\ns off", "")).meshes[0].normals.empty());
    EXPECT_TRUE(near(model(fold("s 1", "")).meshes[0].normals[0], between));
    EXPECT_TRUE(near(model(fold("s 1", "s 2")).meshes[0].normals[0], {0, 0, 1}));
    EXPECT_TRUE(near(model(fold("s 1", "g other")).meshes[1].normals[0], between));
}

TEST_F(Obj, TakesTheFrontFromItsNormals) {
    EXPECT_EQ(model(corners + "vn 0 0 -1\nf 1//1 2//1 3//1").meshes[0].triangles[0], glm::uvec3(0, 2, 1));
}

TEST_F(Obj, DecodesVertexColoursOnEitherScale) {
    for (const char* color : {"1 0.50196 0", "255 128 0"}) {
        const Scene scene = model(fmt::format("v 0 0 0 {}\nv 1 0 0\nv 0 1 0 1.0\nf 1 2 3", color));
        EXPECT_TRUE(near(scene.meshes[0].colors[0], {1, 0.21586, 0}, 1e-4));
        EXPECT_TRUE(near(scene.meshes[0].colors[2], {1, 1, 1}));
        const Input& base = scene.materials[0].lobes[0].color;
        EXPECT_TRUE(std::holds_alternative<VertexColorTexture>(scene.textures.at(base.texture)));
        EXPECT_TRUE(near(base.factor, {1, 1, 1}));
    }
}

TEST_F(Obj, KeepsMillimetresFarFromTheOrigin) {
    const Scene scene = model("v 500000.001 4100000.002 0\nv 500001 4100000 0\nv 500000 4100001 0\nf 1 2 3");
    EXPECT_TRUE(near(world_position(scene, scene.objects[0], 0), {500000.001, 4100000.002, 0}, 1e-6));
}

TEST_F(Obj, ReadsTheSameMeshHoweverTheFileWasSaved) {
    const std::string clean = "v 0 0 0\nv 1.5 0 0\nv 1.5 1 0\nv 0 1 0\nvt 0.5 1\nf 1/1 2/1 3/1 4/1\n";
    std::string utf16 = "\xff\xfe";
    for (const char letter : clean) utf16 += {letter, '\0'};
    const Mesh expected = model(clean).meshes[0];
    for (const std::string& text :
         {"\xef\xbb\xbf" + clean, utf16, clean + "\x1a", clean.substr(0, clean.size() - 1),
          replace_all(clean, "\n", "\r\n"), replace_all(clean, "\n", "\r"), replace_all(clean, " ", "\t "),
          replace_all(clean, "\n", "  \n\n  "), replace_all(clean, " ", " \\\r\n "),
          replace_all(clean, "\n", " # C:\\models\\\n"), "# C:\\models\\\n" + clean,
          replace_all(replace_all(clean, "v", "V"), "f", "F"), replace_all(clean, "1.5", "+15E-1"),
          replace_all(clean, "0.5", ".5"), replace_all(clean, "/1", "/1/")}) {
        SCOPED_TRACE(text);
        const Mesh mesh = read("MODEL.OBJ", text).meshes.at(0);
        EXPECT_TRUE(mesh.positions == expected.positions && mesh.triangles == expected.triangles &&
                    mesh.uvs == expected.uvs);
        EXPECT_EQ(warned(), "");
    }
}

TEST_F(Obj, NamesTheLineAndCauseOfEachFault) {
    for (const auto& [line, cause] : std::vector<std::pair<std::string, std::string>>{
             {"v 1,5 0 0", "\"1,5\" has a decimal comma"},
             {"vt 0,5 0", "\"0,5\" has a decimal comma"},
             {"v 1, 0, 0", "\"1,\" ends in a comma"},
             {"v 1 0", "\"v\" needs more numbers"},
             {"v 1 0 x", "\"x\" is not a number"},
             {"v nan 0 0", "\"nan\" is too large or not finite"},
             {"v 0 -1.#IND00 0", "\"-1.#IND00\" is too large or not finite"},
             {"v 1e39 0 0", "\"1e39\" is too large or not finite"},
             {"f 1 2 4", "the face refers to vertex 4, but the file has 3"},
             {"f 1 2 -4", "the face refers to vertex -4, but it follows only 3"},
             {"f 0 1 2", "the face refers to vertex 0"},
             {"f 1//2 2//2 3//2\nvn 0 0 1", "the face refers to normal 2, but the file has 1"},
             {"f 1 2 3.5", "\"3.5\" is not a face's corner"},
             {"f 1 2 99999999999999999999", "\"99999999999999999999\" is not a face's corner"},
         }) {
        EXPECT_THAT(error_in("model.obj", corners + line), HasSubstr("model.obj:4: " + cause));
    }
    EXPECT_THAT(error_in("model.obj", "v 0 \\\n0 0\r\n\r\nv x"), HasSubstr("model.obj:4:"));
    EXPECT_THAT(error_in("model.obj", ""), HasSubstr("the file is empty"));
    EXPECT_THAT(error_in("model.obj", corners), HasSubstr("there are no faces"));
}

TEST_F(Obj, WarnsOnceOfEachThingItLeavesOut) {
    const Scene scene = model(corners + "vn nan 0 0\nf 1/1 2/2 3/3\nl 1 2\nl 2 3\ncurv 0 1 1 2\nxyz\nabc\nf 1 2");
    EXPECT_EQ(count_triangles(scene), 1);
    EXPECT_THAT(warnings.lines(),
                testing::ElementsAre(HasSubstr(":4: some normals"), HasSubstr(":5: faces refer to texture coordinates"),
                                     HasSubstr(":6: lines and points"), HasSubstr(":8: free-form"),
                                     HasSubstr(":9: unknown statements"), HasSubstr(":11: faces with fewer")));
}

TEST_F(Obj, WarnsOfAFaceThatCrossesItselfButNotOfATwistedQuad) {
    const std::string bow_tie = "v 0 0 0\nv 4 3 0\nv 4 0 0\nv 0 1 0.1\nv -1 0.5 0\n";
    EXPECT_EQ(count_triangles(model(bow_tie + "f 1 2 3 4")), 2);
    EXPECT_EQ(warned(), "");
    EXPECT_EQ(count_triangles(model(bow_tie + "f 1 2 3 4 5")), 3);
    EXPECT_THAT(warned(), HasSubstr("model.obj:6: some faces cross themselves"));
}

TEST_F(Obj, DamagedFilesGiveAnErrorOrASoundMesh) {
    const std::string clean = corners + "v 1 1 1\nvt 0 1\nvn 0 0 1\ns 1\ng a\nf 1/1/1 2/1/1 -1/1 3\nf -1 -2 -3\n";
    std::mt19937 random(3);
    int loaded = 0;
    for (int trial = 0; trial < 400; ++trial) {
        std::string text = clean.substr(0, clean.size() - random() % 20);
        text[random() % text.size()] = "0149-/\\#\n .e"[random() % 12];
        error_from([&] {
            for (const Mesh& mesh : model(text).meshes) {
                for (const glm::uvec3 t : mesh.triangles) EXPECT_LT(std::max({t.x, t.y, t.z}), mesh.positions.size());
            }
            ++loaded;
        });
    }
    EXPECT_GT(loaded, 40);
    EXPECT_LT(loaded, 360);
}

TEST_F(Obj, GivesOtherFormatsOneMeshAsWritten) {
    const auto file =
        folder.write("a.obj", "mtllib no.mtl\n" + corners +
                                  "vt 0 0.25\nvn 0 0 -1\ng a\nf 1/1/1 2/1/1 3/1/1\ng b\nf 3/1/1 2/1/1 1/1/1");
    const Mesh mesh = read_obj_mesh(file, warnings);
    EXPECT_TRUE((mesh.triangles == std::vector<glm::uvec3>{{0, 1, 2}, {2, 1, 0}}));
    EXPECT_EQ(mesh.uvs[0][0], glm::vec2(0, 0.25));
    EXPECT_EQ(warned(), "");
}

TEST(ObjCorpus, EveryModelLoads) {
    const auto models = corpus_path("meshes/obj");
    if (!models) GTEST_SKIP() << "no sample data";
    std::map<std::string, uint64_t> triangles;
    std::map<std::string, size_t> images;
    for (const auto& entry : std::filesystem::recursive_directory_iterator(*models)) {
        if (entry.path().extension() != ".obj") continue;
        Warnings warnings;
        const Scene scene = load_scene(entry.path(), {}, warnings);
        EXPECT_TRUE(has_light(scene)) << entry.path();
        triangles[entry.path().stem()] = count_triangles(scene);
        images[entry.path().stem()] = scene.images.size();
    }
    EXPECT_EQ(triangles["CornellBox-Water"], 7088);
    EXPECT_EQ(triangles["spot_quadrangulated"], 5856);
    EXPECT_EQ(triangles["spot_control_mesh"], 372);
    EXPECT_EQ(triangles["spider"], 1368);
    EXPECT_EQ(triangles["box_without_lineending"], 12);
    EXPECT_EQ(images["spider"], 4);
    EXPECT_EQ(images["fuze"], 1);
}

}  // namespace
}  // namespace tintype::test
