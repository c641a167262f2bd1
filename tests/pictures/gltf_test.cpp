#include <fmt/core.h>
#include <gtest/gtest.h>

#include "comparisons.h"
#include "import/import.h"

namespace tintype::test {
namespace {

const std::string matte = "'KHR_materials_specular':{'specularFactor':0}";
const std::string sheet = "'KHR_materials_transmission':{'transmissionFactor':1}";
const std::string glass = sheet + ",'KHR_materials_volume':{'thicknessFactor':1}";

std::string surface(const std::string& pbr, const std::string& extensions) {
    return fmt::format("'pbrMetallicRoughness':{{{}}},'extensions':{{{}}}", pbr, extensions);
}

/// Accessors 0 to 2 are the positions, normals and UVs of a strip that fills [-1, 1]^2 and faces +z. The image stands
/// upright on it, or is mirrored along each axis in which `flip` is -1.
GltfWriter square(glm::vec2 flip = {1, 1}) {
    std::vector<float> uvs;
    for (const glm::vec2 corner : {glm::vec2(-1, -1), {1, -1}, {-1, 1}, {1, 1}}) {
        uvs.insert(uvs.end(), {(1 + flip.x * corner.x) / 2, (1 - flip.y * corner.y) / 2});
    }
    GltfWriter file;
    file.add_accessor("VEC3", {-1, -1, 0, 1, -1, 0, -1, 1, 0, 1, 1, 0});
    file.add_accessor("VEC3", {0, 0, 1, 0, 0, 1, 0, 0, 1, 0, 0, 1});
    file.add_accessor("VEC2", uvs);
    return file;
}

/// Accessor 0 is a strip round the tetrahedron.
GltfWriter tetrahedron() {
    const auto [a, b, c, d] = tetrahedron_corners();
    std::vector<float> positions;
    for (const glm::vec3 p : {a, b, c, d, a, b}) positions.insert(positions.end(), {p.x, p.y, p.z});
    GltfWriter file;
    file.add_accessor("VEC3", positions);
    return file;
}

Scene scene_of(GltfWriter file, const std::string& material, const std::string& attributes = "'POSITION':0",
               int scale_x = 1) {
    file.add("materials", material);
    file.add("meshes", "'primitives':[{'mode':5,'material':0,'attributes':{" + attributes + "}}]");
    file.add("nodes", fmt::format("'mesh':0,'scale':[{},1,1]", scale_x));
    const Scratch scratch;
    Warnings warnings;
    Scene scene = import_scene(scratch.write("model.glb", file.glb()), {}, warnings);
    EXPECT_TRUE(warnings.empty());
    return scene;
}

TEST(GltfPicture, ANegativeScaleGivesTheMirrorImage) {
    for (const std::string& material : {surface("'metallicFactor':0,'baseColorFactor':[0.2,0.2,0.2,1]", matte),
                                        surface("'metallicFactor':0,'roughnessFactor':0", glass),
                                        surface("'baseColorFactor':[0,0,0,1]", "") + ",'emissiveFactor':[1,1,1]"}) {
        SCOPED_TRACE(material);
        expect_mirror_images([&](int scale_x) { return scene_of(tetrahedron(), material, "'POSITION':0", scale_x); });
    }
}

TEST(GltfPicture, ADomeNormalMapIsADomeHoweverItIsMirrored) {
    const std::string material = surface("'metallicFactor':0", matte) + ",'normalTexture':{'index':0}";
    for (const glm::vec2 flip : {glm::vec2(1, 1), {-1, 1}, {1, -1}, {-1, -1}}) {
        GltfWriter file = square(flip);
        const float x = flip.x, w = flip.x * flip.y;
        file.add_accessor("VEC4", {x, 0, 0, w, x, 0, 0, w, x, 0, 0, w, x, 0, 0, w});
        file.add_texture(dome_normal_map());
        for (const std::string frame : {"", ",'NORMAL':1", ",'NORMAL':1,'TANGENT':3"}) {
            for (const int scale_x : {1, -1}) {
                SCOPED_TRACE(fmt::format("UVs by ({}, {}), x by {}{}", flip.x, flip.y, scale_x, frame));
                expect_dome(scene_of(file, material, "'POSITION':0,'TEXCOORD_0':2" + frame, scale_x));
            }
        }
    }
}

TEST(GltfPicture, Grey128IsDecodedAsColourButNotAsRoughness) {
    GltfWriter file = square();
    file.add_texture(png_of(1, {{128, 128, 128, 255}}));
    const std::string attributes = "'POSITION':0,'TEXCOORD_0':2";
    const std::string textured = "'baseColorTexture':{'index':0},'metallicFactor':0";

    Scene under_sky = scene_of(file, surface(textured, matte), attributes);
    under_sky.environment = Environment{};
    EXPECT_NEAR(mean(picture(under_sky, 64)), 0.216, 0.002);

    const auto highlight = [&](const std::string& roughness) {
        Scene scene = scene_of(file, surface(textured + "," + roughness, ""), attributes);
        scene.point_lights.push_back({.position = {0, 0, 1}});
        return picture(scene, 8);
    };
    const FloatImage found = highlight("'metallicRoughnessTexture':{'index':0}");
    EXPECT_LT(difference(found, highlight("'roughnessFactor':0.502")), 0.002);
    EXPECT_GT(difference(found, highlight("'roughnessFactor':0.216")), 0.05);
}

TEST(GltfPicture, AThousandCandelaAtOneMetreGive159Nits) {
    GltfWriter file = square();
    file.set("extensions", "{'KHR_lights_punctual':{'lights':[{'type':'point','intensity':1000}]}}");
    file.add("nodes", "'translation':[0,0,1],'extensions':{'KHR_lights_punctual':{'light':0}}");
    const Scene scene = scene_of(file, surface("'baseColorFactor':[0.5,0.5,0.5,1],'metallicFactor':0", matte));
    EXPECT_NEAR(mean(picture(scene, 4, 0.01)), 159.2, 0.1);
}

TEST(GltfPicture, WhiteMetalAndGlassVanishInAFurnace) {
    const auto brightness = [](const std::string& material) {
        Scene scene = scene_of(tetrahedron(), material);
        scene.environment = Environment{};
        return mean(picture(scene, 128, 0.3));  // the tetrahedron fills the view
    };
    for (const double roughness : {0.2, 0.6, 1.0}) {
        const std::string rough = fmt::format("'roughnessFactor':{}", roughness),
                          dielectric = rough + ",'metallicFactor':0";
        for (const std::string& material :
             {surface(rough, ""), surface(dielectric, ""), surface(dielectric, sheet), surface(dielectric, glass),
              surface(rough, "'KHR_materials_anisotropy':{'anisotropyStrength':0.5}"),
              surface(rough, "'KHR_materials_anisotropy':{'anisotropyStrength':1}"),
              surface(dielectric, "'KHR_materials_sheen':{'sheenColorFactor':[1,1,1],'sheenRoughnessFactor':0.5}"),
              surface(dielectric, "'KHR_materials_diffuse_transmission':{'diffuseTransmissionFactor':0.5}"),
              surface(rough, "'KHR_materials_clearcoat':{'clearcoatFactor':1,'clearcoatRoughnessFactor':0.3}")}) {
            EXPECT_NEAR(brightness(material), 1, 0.02) << material;
        }
    }
    EXPECT_NEAR(brightness(surface("'baseColorFactor':[0.9,0.9,0.9,1],'roughnessFactor':0", "")), 0.9, 0.02);
}

}  // namespace
}  // namespace tintype::test
