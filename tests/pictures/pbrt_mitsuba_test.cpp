#include <fmt/core.h>
#include <gtest/gtest.h>

#include <array>
#include <glm/geometric.hpp>

#include "comparisons.h"
#include "import/import.h"

// What gltf_test.cpp asks of mirrors, normal maps, encodings and units, asked of pbrt's and Mitsuba's files.

namespace tintype::test {
namespace {

class DescribedPicture : public testing::Test {
protected:
    DescribedPicture() {
        scratch.write("dome.png", dome_normal_map());
        scratch.write("grey.png", png_of(1, {{128, 128, 128, 255}}));
    }

    Scene pbrt(const std::string& world) { return load("scene.pbrt", "WorldBegin " + world); }
    Scene mitsuba(const std::string& body) { return load("scene.xml", "<scene version='3.0.0'>" + body + "</scene>"); }

    Scratch scratch;

private:
    Scene load(const std::string& name, const std::string& text) {
        Warnings warnings;
        Scene scene = import_scene(scratch.write(name, text), {}, warnings);
        EXPECT_TRUE(warnings.empty());
        return scene;
    }
};

/// Flat-shaded, but with its normals stored.
std::string tetrahedron_ply() {
    const std::array<glm::vec3, 4> corners = tetrahedron_corners();
    std::string text = "ply\nformat ascii 1.0\nelement vertex 12\n";
    for (const char* name : {"x", "y", "z", "nx", "ny", "nz"}) text += fmt::format("property float {}\n", name);
    text += "element face 4\nproperty list uchar int vertex_indices\nend_header\n";
    for (const glm::ivec3 face : {glm::ivec3(0, 1, 2), {1, 3, 2}, {2, 3, 0}, {3, 1, 0}}) {
        const glm::vec3 a = corners[face.x], b = corners[face.y], c = corners[face.z], n = glm::cross(b - a, c - a);
        for (const glm::vec3 p : {a, b, c}) text += fmt::format("{} {} {} {} {} {}\n", p.x, p.y, p.z, n.x, n.y, n.z);
    }
    return text + "3 0 1 2\n3 3 4 5\n3 6 7 8\n3 9 10 11\n";
}

TEST_F(DescribedPicture, ANegativeScaleGivesTheMirrorImage) {
    scratch.write("a.ply", tetrahedron_ply());
    for (const char* material : {R"(Material "diffuse" "rgb reflectance" [.2 .2 .2])", R"(Material "dielectric")",
                                 R"(Material "diffuse" "rgb reflectance" [0 0 0] AreaLightSource "diffuse")"}) {
        SCOPED_TRACE(material);
        expect_mirror_images([&](int scale_x) {
            return pbrt(fmt::format(R"({} Scale {} 1 1 Shape "plymesh" "string filename" "a.ply")", material, scale_x));
        });
    }
    for (const char* material : {"<bsdf type='diffuse'><rgb name='reflectance' value='0.2'/></bsdf>",
                                 "<bsdf type='dielectric'/>", "<emitter type='area'/>"}) {
        SCOPED_TRACE(material);
        expect_mirror_images([&](int scale_x) {
            return mitsuba(
                fmt::format("<shape type='ply'><string name='filename' value='a.ply'/>{}"
                            "<transform name='to_world'><scale x='{}'/></transform></shape>",
                            material, scale_x));
        });
    }
}

TEST_F(DescribedPicture, InPbrtADomeNormalMapIsADomeHoweverItIsMirrored) {
    for (const glm::vec2 flip : {glm::vec2(1, 1), {-1, 1}, {1, -1}, {-1, -1}}) {
        std::string uvs, tangents;
        for (const glm::vec2 corner : {glm::vec2(-1, -1), {1, -1}, {-1, 1}, {1, 1}}) {
            uvs += fmt::format(" {} {}", (1 + flip.x * corner.x) / 2, (1 + flip.y * corner.y) / 2);
            tangents += fmt::format(" {} 0 0", flip.x);
        }
        const std::string stored = R"("normal N" [0 0 1 0 0 1 0 0 1 0 0 1] "vector3 S" [)" + tangents + "]";
        for (const std::string& frame : {std::string(), stored}) {
            for (const int scale_x : {1, -1}) {
                SCOPED_TRACE(fmt::format("UVs by ({}, {}), x by {} {}", flip.x, flip.y, scale_x, frame));
                expect_dome(pbrt(fmt::format(
                    R"(Material "diffuse" "rgb reflectance" [1 1 1] "string normalmap" "dome.png" Scale {} 1 1
                    Shape "trianglemesh" "point3 P" [-1 -1 0 1 -1 0 -1 1 0 1 1 0] "integer indices" [0 1 2 2 1 3]
                    "point2 uv" [{}] {})",
                    scale_x, uvs, frame)));
            }
        }
    }
}

/// Mitsuba's frame is right-handed whatever the UVs, so where they are mirrored a dome is a saddle, there and here.
TEST_F(DescribedPicture, InMitsubaADomeNormalMapIsADomeUnlessItIsMirrored) {
    const auto square_with = [&](const std::string& uvs) {
        scratch.write("a.obj", "v -1 -1 0\nv 1 -1 0\nv 1 1 0\nv -1 1 0\n" + uvs + "f 1/1 2/2 3/3 4/4\n");
        return mitsuba(R"(<shape type='obj'><string name='filename' value='a.obj'/>
            <bsdf type='normalmap'><boolean name='use_shadowing_function' value='false'/>
                <texture type='bitmap' name='normalmap'>
                    <string name='filename' value='dome.png'/><boolean name='raw' value='true'/>
                </texture>
                <bsdf type='diffuse'><rgb name='reflectance' value='1'/></bsdf>
            </bsdf></shape>)");
    };
    expect_dome(square_with("vt 0 0\nvt 1 0\nvt 1 1\nvt 0 1\n"));
    expect_dome(square_with("vt 1 1\nvt 0 1\nvt 0 0\nvt 1 0\n"));
    expect_dome(square_with("vt 1 0\nvt 0 0\nvt 0 1\nvt 1 1\n"), {1, -1});
}

/// Both formats decode an image as sRGB in any role, unless the file says otherwise.
TEST_F(DescribedPicture, Grey128IsDecodedAsColourButNotWhenItIsMarkedAsData) {
    const auto expect_values = [](Scene matte, const auto& metal_of, const std::string& from_image,
                                  const auto& constant) {
        matte.environment = Environment{};
        EXPECT_NEAR(mean(picture(matte, 64)), 0.216, 0.002);
        const auto highlight = [&](const std::string& roughness) {
            Scene scene = metal_of(roughness);
            scene.point_lights.push_back({.position = {0, 0, 1}});
            return picture(scene, 8);
        };
        const FloatImage found = highlight(from_image);
        EXPECT_LT(difference(found, highlight(constant(0.502))), 0.002);
        EXPECT_GT(difference(found, highlight(constant(0.216))), 0.05);
    };

    const std::string grey = R"(Texture "colour" "spectrum" "imagemap" "string filename" "grey.png"
        Texture "data" "float" "imagemap" "string filename" "grey.png" "string encoding" "linear" )";
    const std::string disk = R"( Shape "disk" "float radius" 2)";
    expect_values(
        pbrt(grey + R"(Material "diffuse" "texture reflectance" "colour")" + disk),
        [&](const std::string& roughness) { return pbrt(grey + R"(Material "conductor" )" + roughness + disk); },
        R"("texture roughness" "data")", [](double value) { return fmt::format(R"("float roughness" {})", value); });

    const auto square_of = [&](const std::string& type, const std::string& contents) {
        return mitsuba(fmt::format("<shape type='rectangle'><bsdf type='{}'>{}</bsdf></shape>", type, contents));
    };
    const std::string file = "<string name='filename' value='grey.png'/>";
    expect_values(
        square_of("diffuse", "<texture type='bitmap' name='reflectance'>" + file + "</texture>"),
        [&](const std::string& alpha) { return square_of("roughconductor", alpha); },
        "<texture type='bitmap' name='alpha'><boolean name='raw' value='true'/>" + file + "</texture>",
        [](double value) { return fmt::format("<float name='alpha' value='{}'/>", value); });
}

TEST_F(DescribedPicture, AnIntensityOfAThousandAtOneUnitGives159) {
    for (const Scene& scene :
         {pbrt(R"(LightSource "point" "rgb I" [1000 1000 1000] "point3 from" [0 0 1] Shape "disk")"),
          mitsuba("<emitter type='point'><rgb name='intensity' value='1000'/><point name='position' z='1'/></emitter>"
                  "<shape type='rectangle'/>")}) {
        EXPECT_NEAR(mean(picture(scene, 4, 0.01)), 159.2, 0.1);
    }
}

}  // namespace
}  // namespace tintype::test
