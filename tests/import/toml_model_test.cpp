#include <fmt/core.h>

#include "native_support.h"
#include "scene/geometry/measure.h"

namespace tintype::test {
namespace {

using testing::HasSubstr;

class TomlModel : public TextScenes {
protected:
    TomlModel() {
        write_texture("parts/red.png", {255, 0, 0, 255});
        write_texture("blue.png", {0, 0, 255, 255});
        folder.write("parts/flag.mtl", "newmtl cloth\nmap_Kd red.png\nnorm red.png");
        folder.write("parts/flag.obj",
                     "mtllib flag.mtl\ng cloth\nusemtl cloth\nv 0 0 0\nv 1 0 0\nv 0 1 0\n"
                     "vt 0 0\nvt 1 0\nvt 0 1\nf 1/1 2/2 3/3");
    }

    static glm::u8vec4 texel_of(const Scene& scene, const Object& object) {
        const TextureId color = scene.materials.at(object.material).lobes.back().color.texture;
        return std::get<ByteImage>(*scene.images.at(image_texture(scene, color).image)).at(0, 0);
    }
};

TEST_F(TomlModel, AFilePlacedTwiceSharesItsMeshAndKeepsItsTextures) {
    const Scene scene = read("scene.toml", R"(
        box = { material = { color = "blue.png" } }
        model = [{ file = "parts/flag.obj" },
                 { file = './parts\flag.obj', name = "second", scale = 2, rotation = [0, 0, 90], position = [5, 0, 0] }])");
    ASSERT_EQ(scene.objects.size(), 3);
    EXPECT_EQ(scene.meshes.size(), 2);
    EXPECT_EQ(scene.objects[1].mesh, scene.objects[2].mesh);
    EXPECT_EQ(scene.objects[1].material, scene.objects[2].material);
    EXPECT_EQ(scene.objects[1].name, "flag/cloth");
    EXPECT_EQ(scene.objects[2].name, "second/cloth");
    EXPECT_TRUE(near(world_position(scene, scene.objects[2], 1), {5, 2, 0}));
    EXPECT_EQ(texel_of(scene, scene.objects[0]).b, 255);
    EXPECT_EQ(texel_of(scene, scene.objects[2]).r, 255);
    EXPECT_THAT(scene.sources, testing::Contains(folder / "parts/red.png"));
}

TEST_F(TomlModel, AMaterialReplacesTheModelsOwnAndKeepsGreenUp) {
    const Scene scene = read("scene.toml", R"(
        material.paint = { color = "blue.png", normal_map = "blue.png" }
        box = { material = "paint" }
        model = [{ file = "parts/flag.obj", material = "paint" }, { file = "parts/flag.obj" }])");
    EXPECT_EQ(texel_of(scene, scene.objects.at(1)).b, 255);
    EXPECT_EQ(texel_of(scene, scene.objects.at(2)).r, 255);
    // The box's bitangent follows v, down the image; the flag brings one that points up.
    EXPECT_EQ(scene.materials[scene.objects[0].material].relief.normal_scale.y, -1);
    EXPECT_EQ(scene.materials[scene.objects[1].material].relief.normal_scale.y, 1);
}

TEST_F(TomlModel, AScaledSceneKeepsItsLook) {
    folder.write("lamp.toml", R"(
        environment = "sky"
        light = { type = "spot", position = [0, 1, 0], strength = 3 }
        sphere = { medium = { scattering = 8 }, material = { bump_map = "blue.png", bump_height = 0.5 } })");
    const Scene scene = read("scene.toml", R"(
        medium.other = {}
        model = { file = "lamp.toml", scale = 4, rotation = [0, 0, 90] })");
    const PointLight& light = scene.point_lights.at(0);
    EXPECT_TRUE(near(light.position, {-4, 0, 0}));
    EXPECT_TRUE(near(light.cone.value().direction, {1, 0, 0}));
    EXPECT_FLOAT_EQ(light.intensity.r, 48);
    EXPECT_FLOAT_EQ(scene.media.at(scene.objects.at(0).media.value().inside).scattering.r, 2);
    EXPECT_FLOAT_EQ(scene.materials.at(scene.objects[0].material).relief.height.factor.x, 2);
    EXPECT_TRUE(!scene.environment && scene.suns.empty());
    EXPECT_THAT(warned(), HasSubstr("the environment of \"lamp.toml\" is left out"));
}

TEST_F(TomlModel, RefusesACycleAndAMissingFile) {
    folder.write("parts/b.toml", "\nmodel.file = '../a.toml'");
    EXPECT_THAT(error_in("a.toml", "model.file = 'parts/b.toml'"),
                HasSubstr("b.toml:2: \"../a.toml\" is placed inside itself"));
    EXPECT_THAT(error_in("a.toml", "model.file = 'a.toml'"), HasSubstr("is placed inside itself"));
    EXPECT_THAT(error_in("a.toml", "model.file = 'lost.glb'"),
                HasSubstr("a.toml:1: the model \"lost.glb\" is missing"));
}

TEST_F(TomlModel, RefusesToNestOrMultiplyWithoutEnd) {
    const auto write_levels = [&](int levels, int copies) {
        folder.write("0.toml", "[[sphere]]");
        for (int level = 1; level <= levels; ++level) {
            std::string text;
            for (int i = 0; i < copies; ++i) text += fmt::format("[[model]]\nfile = '{}.toml'\n", level - 1);
            folder.write(fmt::format("{}.toml", level), text);
        }
        return error_in("top.toml", fmt::format("model.file = '{}.toml'", levels));
    };
    EXPECT_EQ(write_levels(3, 10), "no error");
    EXPECT_THAT(write_levels(20, 1), HasSubstr("more than 16 deep"));
    EXPECT_THAT(write_levels(4, 200), HasSubstr("the scene grows beyond"));
}

}  // namespace
}  // namespace tintype::test
