#include <fmt/core.h>

#include "native_support.h"

namespace tintype::test {
namespace {

using testing::HasSubstr;

const std::string vertices = "v 0 0 0\nv 2 0 0\nv 0 2 0\nvt 0 0\nvt 1 0\nvt 0 1\n";
const std::string face = "f 1/1 2/2 3/3\n";

class Mtl : public TextScenes {
protected:
    /// The material that `statements` describe, on a triangle.
    Material material(const std::string& statements, const std::string& header = "") {
        folder.write("a.mtl", header + "newmtl m\n" + statements);
        scene = read("a.obj", "mtllib a.mtl\n" + vertices + "usemtl m\n" + face);
        return scene.materials.at(0);
    }

    std::vector<LobeKind> kinds(const std::string& statements) {
        std::vector<LobeKind> found;
        for (const Lobe& lobe : material(statements).lobes) found.push_back(lobe.model.kind);
        return found;
    }

    Scene scene;
};

TEST_F(Mtl, FindsALibraryAndATextureDespiteSpacesCaseAndBackslashes) {
    write_texture("tex/my wood.png", {200, 100, 50, 255});
    folder.write("my mat.mtl", "newmtl wood\nmap_kd -s 2 2 1 Tex\\My Wood.PNG\n");
    scene = read("a.obj", "mtllib my mat.mtl\n" + vertices + "usemtl wood\n" + face);

    const ImageTexture& texture = image_texture(scene, scene.materials[0].lobes[0].color.texture);
    EXPECT_EQ(std::get<ByteImage>(*scene.images.at(texture.image)).at(0, 0).r, 200);
    EXPECT_TRUE(texture.srgb);
    EXPECT_EQ(texture.mapping.transform[0].x, 2);
    EXPECT_THAT(warnings.lines(), testing::ElementsAre(HasSubstr("my wood.png")));
    EXPECT_EQ(scene.sources.size(), 3);
}

TEST_F(Mtl, LoadsSeveralLibrariesAndTellsNamesWithNumberSignsApart) {
    folder.write("a.mtl", "newmtl Material #1\nKd 0.1\n");
    folder.write("b.mtl", "newmtl Material #2\nKd 0.2\nNEWMTL Red # a comment\nKD 0.3 0 0 # another\n");
    scene = read("a.obj",
                 fmt::format("mtllib a.mtl b.mtl\n{0}usemtl Material #1\n{1}usemtl Material #2\n{1}usemtl red #x\n{1}",
                             vertices, face));
    ASSERT_EQ(scene.materials.size(), 3);
    for (int i = 0; i < 3; ++i) EXPECT_FLOAT_EQ(scene.materials[i].lobes[0].color.factor.r, 0.1f * (i + 1));
    EXPECT_EQ(warned(), "");
}

TEST_F(Mtl, RendersWithoutAMissingFileAndNamesIt) {
    EXPECT_EQ(read("a.obj", "mtllib lost.mtl\n" + vertices + "usemtl m\n" + face).materials[0].lobes.size(), 1);
    EXPECT_THAT(warnings.lines(),
                testing::ElementsAre(HasSubstr("a.obj:1: the material library \"lost.mtl\" is missing")));

    EXPECT_TRUE(near(material("Kd 0.5\nmap_Kd lost.png").lobes[0].color.factor, glm::dvec3(0.5)));
    EXPECT_THAT(warned(), HasSubstr("a.mtl:3: the texture \"lost.png\" is missing"));

    EXPECT_TRUE(
        near(read("a.obj", "mtllib lost.mtl\n" + vertices + "usemtl m\n" + face).materials[0].lobes[0].color.factor,
             glm::dvec3(0.5)));
    EXPECT_THAT(warned(), HasSubstr("materials are taken from"));

    read("a.obj", "mtllib a.mtl\n" + vertices + "usemtl other\n" + face);
    EXPECT_THAT(warned(), HasSubstr("a.obj:8: the material \"other\" is not defined"));
}

TEST_F(Mtl, ReadsOpacityAsExportersMeanIt) {
    for (const auto& [statements, opacity, warns] :
         std::vector<std::tuple<std::string, float, bool>>{{"d 1\nTr 0", 1, false},
                                                           {"Tr 0\nd 1", 1, false},
                                                           {"d 1\nTr 1", 1, false},
                                                           {"d 0.4", 0.4f, false},
                                                           {"Tr 0.25", 0.75f, false},
                                                           {"Tr 1", 1, true},
                                                           {"d 0", 1, true}}) {
        EXPECT_FLOAT_EQ(material(statements).opacity.factor.x, opacity) << statements;
        EXPECT_EQ(!warnings.empty(), warns) << statements;
    }
}

TEST_F(Mtl, TakesACutOutFromAlphaIfThereIsAny) {
    write_texture("leaf.png", {10, 80, 10, 128});
    write_texture("mask.png", {128, 128, 128, 255});
    const auto channel = [&](const std::string& statement) {
        const TextureId texture = material(statement).opacity.texture;
        return image_texture(scene, texture).channel;
    };
    EXPECT_EQ(channel("map_d leaf.png"), Channel::alpha);
    EXPECT_EQ(channel("map_d mask.png"), Channel::luminance);
    EXPECT_EQ(channel("map_d -imfchan g leaf.png"), Channel::green);
}

TEST_F(Mtl, IsPurelyLambertianWithoutAHighlight) {
    for (const char* header : {"", "# Blender 4.2 MTL File\n"}) {
        for (const char* rest : {"Ks 0 0 0\nillum 2", "Ks 1 1 1\nillum 0", "Ks 1 1 1\nillum 1", "Ks 0\nillum 3"}) {
            const std::vector<Lobe> lobes = material(std::string("Kd 0.5\nNs 50\n") + rest, header).lobes;
            ASSERT_EQ(lobes.size(), 1) << rest;
            EXPECT_EQ(lobes[0].model.kind, LobeKind::diffuse);
            EXPECT_TRUE(near(lobes[0].color.factor, glm::dvec3(0.5)));
        }
    }
}

TEST_F(Mtl, TakesKdAndKsLiterallyOnlyIfTheyConserveEnergy) {
    const std::vector<Lobe> sum = material("Kd 0.3\nKs 0.4 0.2 0.1\nNs 30").lobes;
    ASSERT_EQ(sum.size(), 2);
    EXPECT_TRUE(near(sum[0].weight.factor * sum[0].color.factor, {0.4, 0.2, 0.1}));
    EXPECT_TRUE(near((1.0f - sum[0].weight.factor) * sum[1].color.factor, glm::dvec3(0.3)));
    EXPECT_FLOAT_EQ(sum[0].roughness.factor.x, 0.5f);

    const std::vector<Lobe> plastic = material("Kd 1 0 0\nKs 1 1 1").lobes;
    ASSERT_EQ(plastic.size(), 2);
    EXPECT_TRUE(near(plastic[0].f0.factor, glm::dvec3(0.04)));
    EXPECT_TRUE(near(plastic[1].color.factor, {1, 0, 0}));
}

TEST_F(Mtl, MakesMirrorsAndGlassButNotOfMayasOpaqueMaterials) {
    const Lobe mirror = material("Kd 0.01\nKs 0.95\nNs 1000\nillum 5").lobes[0];
    EXPECT_TRUE(mirror.model.kind == LobeKind::reflection && mirror.roughness.is_zero());
    EXPECT_FLOAT_EQ(mirror.weight.factor.x, 0.95f);

    const Material water = material("illum 7\nNi 1.33\nTf 0.2 0.8 0.9\nd 0.3");
    EXPECT_FLOAT_EQ(water.lobes.at(0).model.ior, 1.33f);
    EXPECT_TRUE(near(water.lobes[0].transmission.factor, {0.2, 0.8, 0.9}));
    EXPECT_EQ(water.opacity.factor.x, 1);

    EXPECT_TRUE(near(material("illum 7\nTf 0.1 0.1 0.1").lobes[0].transmission.factor, glm::dvec3(0.9)));
    EXPECT_THAT(warned(), HasSubstr("dark grey Tf"));
    EXPECT_THAT(kinds("illum 4\nNi 1.5\nKd 0.5\nd 0.1"), testing::ElementsAre(LobeKind::refraction));
    EXPECT_THAT(kinds("illum 6\nNi 1"), testing::Contains(LobeKind::thin_transmission));
    EXPECT_THAT(kinds("illum 4\nNi 1\nKd 0.5\nTf 1 1 1"), testing::ElementsAre(LobeKind::diffuse));
}

TEST_F(Mtl, ReadsThePhysicalKeysAndBlendersUseOfTheOldOnes) {
    const Material pbr = material("Kd 0.9\nKe 4 5 6\nPr 0.2\nPm 0.3\nPs 0.4\nPc 0.5\nPcr 0.6\naniso 0.7\nanisor 0.25");
    ASSERT_EQ(pbr.lobes.size(), 5);
    EXPECT_TRUE(near(pbr.emission.factor, {4, 5, 6}));
    EXPECT_TRUE(near({pbr.lobes[0].weight.factor.x, pbr.lobes[0].roughness.factor.x, pbr.lobes[1].color.factor.x},
                     {0.5, 0.6, 0.4}));
    const Lobe& metal = pbr.lobes[2];
    EXPECT_TRUE(near({metal.weight.factor.x, metal.roughness.factor.x, metal.anisotropy.factor.x}, {0.3, 0.2, 0.7}));
    EXPECT_NEAR(metal.tangent_rotation, 1.5708, 1e-4);

    const Material gold =
        material("Ns 640\nKa 1 1 1\nKd 1 0.8 0.3\nKs 0.5 0.5 0.5\nillum 3", "# Blender 4.2 MTL File\n");
    ASSERT_EQ(gold.lobes.size(), 1);
    EXPECT_TRUE(near(gold.lobes[0].f0.factor, {1, 0.8, 0.3}));
    EXPECT_NEAR(gold.lobes[0].roughness.factor.x, 0.2, 1e-6);
}

TEST_F(Mtl, TellsANormalMapFromABumpMapByItsContent) {
    write_texture("normals.png", {128, 128, 255, 255});
    write_texture("heights.png", {90, 90, 90, 255});
    for (const std::string keyword : {"bump", "map_Bump", "norm"}) {
        const Relief mapped = material(keyword + " -bm 0.5 normals.png").relief;
        EXPECT_FALSE(image_texture(scene, mapped.normal_map).srgb);
        EXPECT_EQ(mapped.normal_scale, glm::vec2(0.5));
        EXPECT_EQ(scene.meshes[0].tangents.at(0), glm::vec4(1, 0, 0, 1));  // green points along OBJ's v, here +y

        const Relief bumped = material(keyword + " heights.png -bm 3").relief;
        EXPECT_EQ(bumped.normal_map, none);
        EXPECT_FLOAT_EQ(bumped.height.factor.x, 3 * 0.005f * 2);
    }
}

TEST_F(Mtl, AppliesTextureOptionsInObjsOwnCoordinates) {
    write_texture("wood #2.png", {1, 2, 3, 255});
    const Input color =
        material("Kd 0 0 0\nmap_Kd -blendu off -o 0.25 0.5 -s 2 3 -clamp on -mm 0 0.5 wood #2.png").lobes[0].color;
    const ImageTexture& texture = image_texture(scene, color.texture);
    // The third corner has (0, 1), which the options move to (0.25, 3.5): 2.5 above the top of the image.
    EXPECT_EQ(texture.mapping.transform * glm::vec3(scene.meshes[0].uvs[0][2], 1), glm::vec2(0.25, -2.5));
    EXPECT_EQ(texture.wrap_v, Wrap::clamp);
    EXPECT_TRUE(near(color.factor, glm::dvec3(0.5)));
    EXPECT_EQ(warned(), "");
}

TEST_F(Mtl, NamesDecimalCommasAndWhatItIgnores) {
    EXPECT_THAT(error_from([&] { material("Kd 0,5 0,5 0,5"); }), HasSubstr("a.mtl:2: \"0,5\" has a decimal comma"));
    EXPECT_THAT(error_from([&] { material("map_Kd -s 1,5 1 a.png"); }), HasSubstr("\"1,5\" has a decimal comma"));
    EXPECT_TRUE(near(material("Kd -1 0.5 2\nKe\nmap_Ks\ndisp a.png").lobes[0].color.factor, {0, 0.5, 1}));
    EXPECT_THAT(warnings.lines(),
                testing::ElementsAre(HasSubstr("negative"), HasSubstr("\"disp\""), HasSubstr("above 1")));
}

}  // namespace
}  // namespace tintype::test
