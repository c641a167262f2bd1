// What is read from FBX and COLLADA.

#include <fmt/core.h>

#include <numbers>

#include "import/converted/fbx_survey.h"
#include "import/converter_fixture.h"
#include "support/replaced.h"

namespace tintype::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

using Assimp = ConvertedFile<assimp_converter>;
using AssimpCorpus = Assimp;

const std::string fbx = R"(; FBX 7.4.0 project file
FBXHeaderExtension: { FBXVersion: 7400
}
GlobalSettings: {
    Properties70: {
        P: "UpAxis", "int", "Integer", "",2
        P: "FrontAxis", "int", "Integer", "",1
        P: "FrontAxisSign", "int", "Integer", "",-1
        P: "UnitScaleFactor", "double", "Number", "",50
    }
}
Objects: {
    Geometry: 1, "Geometry::", "Mesh" {
        Vertices: *9 { a: 0,0,0,2,0,0,0,4,6
        }
        PolygonVertexIndex: *3 { a: 0,1,-3
        }
        LayerElementMaterial: 0 {
            MappingInformationType: "AllSame"
            ReferenceInformationType: "IndexToDirect"
            Materials: *1 { a: 0
            }
        }
        Layer: 0 {
            LayerElement: {
                Type: "LayerElementMaterial"
                TypedIndex: 0
            }
        }
    }
    Model: 2, "Model::Sail", "Mesh" {
        Version: 232
    }
    Material: 3, "Material::Cloth", "" {
        ShadingModel: "phong"
        Properties70: {
            P: "DiffuseColor", "Color", "", "A",0.25,0.5,1
        }
    }
    Texture: 4, "Texture::Glow", "" {
        RelativeFilename: "C:\work\glow.png"
    }
}
Connections: {
    C: "OO",2,0
    C: "OO",1,2
    C: "OO",3,2
    C: "OP",4,3, "EmissiveColor"
}
)";

TEST_F(Assimp, AnFbxComesInMetresWithYUpAndFindsItsTextures) {
    scratch.write("textures/glow.png", png_of(1, {{7, 8, 9, 255}}));
    const Scene scene = load("source/a.FBX", fbx);
    EXPECT_EQ(scene.objects.at(0).name, "Sail");
    EXPECT_TRUE(spans(bounds_of(scene), {0, 0, -2}, {1, 3, 0}));
    EXPECT_TRUE(near(color_of(scene, 0).factor, {0.25, 0.5, 1}));
    EXPECT_EQ(texel_at(scene, scene.materials[0].emission, {0, 0}), glm::ivec3(7, 8, 9));
    EXPECT_TRUE(scene.environment_is_supplied);
    EXPECT_THAT(error_of("a.fbx", fbx.substr(0, 400)), HasSubstr("a.fbx: assimp cannot read it"));
}

std::string fbx_with(const std::string& objects, const std::string& connections = "") {
    std::string text = fbx;
    text.insert(text.find("    C: "), connections);
    return text.insert(text.find("    Material: 3"), objects);
}

std::set<std::string> dropped_from(std::string_view file) { return survey_fbx(file).dropped; }

TEST_F(Assimp, HiddenFbxNodesAndTheirChildrenAreLeftOut) {
    const std::string nodes = R"(Model: 8, "Model::Proxies", "Null" {
        Version: 232
        Properties70: {
            P: "Visibility", "Visibility", "", "A",0
        }
    }
    Model: 9, "Model::Proxy", "Mesh" {
        Version: 232
    }
)";
    const std::string sail = "C: \"OO\",1,9\nC: \"OO\",8,0\n";
    EXPECT_EQ(load("a.fbx", fbx_with(nodes, sail + "C: \"OO\",9,0\n")).objects.size(), 2);
    const Scene scene = load("a.fbx", fbx_with(nodes, sail + "C: \"OO\",9,8\n"));
    ASSERT_EQ(scene.objects.size(), 1);
    EXPECT_EQ(scene.objects[0].name, "Sail");
}

TEST_F(Assimp, AnFbxMapOfEmissionIsScaledByItsFactor) {
    scratch.write("glow.png", png_of(1, {{7, 8, 9, 255}}));
    const auto strength_with = [&](const std::string& factor, const std::string& creator) {
        std::string text = fbx;
        text.insert(text.find("P: \"DiffuseColor"), R"(P: "EmissiveFactor", "Number", "", "A",)" + factor + "\n");
        text.insert(text.find("GlobalSettings"), "Creator: \"" + creator + "\"\n");
        return load("a.fbx", text).materials.at(0).emission.factor.x;
    };
    EXPECT_EQ(strength_with("5", "FBX SDK"), 5);
    EXPECT_EQ(strength_with("0", "FBX SDK"), 1);
    EXPECT_EQ(strength_with("0", "Blender (stable FBX IO)"), 0);
}

std::string from_blender(const std::string& text) {
    return replaced(text, "7400\n", "7400\nCreator: \"Blender (stable FBX IO)\"\n");
}

/// The triangle of `text` gets a layer element of that kind.
std::string with_element(const std::string& text, const std::string& kind, const std::string& records) {
    return replaced(text, "Layer: 0 {",
                    fmt::format("LayerElement{0}: 0 {{\n{1}\n}}\nLayer: 0 {{\nLayerElement: {{\nType: "
                                "\"LayerElement{0}\"\nTypedIndex: 0\n}}",
                                kind, records));
}

TEST_F(Assimp, AnFbxWhoseNormalsAreIndexedByVertexIsSmooth) {
    scratch.write("glow.png", png_of(1, {{7, 8, 9, 255}}));
    std::string roof = replaced(fbx, "*9 { a: 0,0,0,2,0,0,0,4,6", "*12 { a: 0,0,1,0,1,1,-1,0,0,1,0,0");
    roof = with_element(replaced(roof, "*3 { a: 0,1,-3", "*6 { a: 0,1,-3,1,0,-4"), "Normal",
                        R"(MappingInformationType: "ByVertice"
        ReferenceInformationType: "IndexToDirect"
        Normals: *9 { a: 0,0,1,-1,0,1,1,0,1
        }
        NormalsIndex: *4 { a: 0,0,1,2
        })");
    const Mesh mesh = load("a.fbx", roof).meshes.at(0);
    ASSERT_EQ(mesh.normals.size(), 4);
    for (size_t i = 0; i < 4; ++i)
        EXPECT_TRUE(near(glm::normalize(mesh.normals[i]), glm::normalize(glm::dvec3(mesh.positions[i].x, 0, 1))));
    EXPECT_THAT(warnings.lines(), testing::Not(testing::Contains(HasSubstr("assimp"))));
    EXPECT_THAT(load("a.fbx", replaced(roof, "ByVertice", "ByPolygon")).meshes.at(0).normals, IsEmpty());
}

TEST_F(Assimp, FbxVertexColoursGiveWayToAColourThatWasChosen) {
    const auto painted = [](const std::string& values) {
        return with_element(
            fbx, "Color",
            "MappingInformationType: \"ByPolygonVertex\"\nReferenceInformationType: \"Direct\"\nColors: " + values +
                "\n}");
    };
    const std::string text = painted("*12 { a: 0,0,0,1,0,0,0,1,1,0,0,1");
    EXPECT_EQ(color_of(load("a.fbx", text), 0).texture, none);
    EXPECT_NE(color_of(load("a.fbx", replaced(text, "0.25,0.5,1", "0.8,0.8,0.8")), 0).texture, none);
    load("a.fbx", painted("*4 { a: 0,0,0,1"));
    EXPECT_THAT(warnings.lines(), testing::Contains(HasSubstr("assimp cannot read some UVs, normals or colours")));
}

TEST_F(Assimp, BlenderWritesTheInverseOfATexturesTiling) {
    scratch.write("glow.png", png_of(1, {{7, 8, 9, 255}}));
    const std::string text =
        replaced(fbx, "RelativeFilename",
                 "Properties70: {\nP: \"Scaling\", \"Vector\", \"\", \"A\",0.25,0.25,1\n}\nRelativeFilename");
    const auto tiling_of = [&](const std::string& file) {
        return std::get<ImageTexture>(load("a.fbx", file).textures.at(0)).mapping.transform[0][0];
    };
    EXPECT_EQ(tiling_of(text), 0.25);
    EXPECT_EQ(tiling_of(from_blender(text)), 4);
}

TEST_F(Assimp, AnOpacityMapIsReadFromItsAlphaIfItHasAny) {
    const auto channel_with = [&](uint8_t alpha) {
        scratch.write("glow.png", png_of(1, {{7, 8, 9, alpha}}));
        const Scene scene = load("a.fbx", replaced(fbx, "EmissiveColor", "TransparentColor"));
        return std::get<ImageTexture>(scene.textures.at(scene.materials.at(0).opacity.texture)).channel;
    };
    EXPECT_EQ(channel_with(255), Channel::luminance);
    EXPECT_EQ(channel_with(9), Channel::alpha);
}

TEST_F(Assimp, EachObjectFromBlenderPlaysItsOwnAction) {
    std::string objects = "Model: 9, \"Model::Flag\", \"Mesh\" {\nVersion: 232\n}\n",
                links = "C: \"OO\",9,0\nC: \"OO\",1,9\n";
    int id = 10;
    for (const auto& [clip, model, end] :
         {std::tuple("Sail|FlagAction", 2, 20), {"Sail|SailAction", 2, 4}, {"Flag|FlagAction", 9, 20}}) {
        objects += fmt::format(R"(AnimationStack: {0}0, "AnimStack::{1}", "" {{
            }}
            AnimationLayer: {0}1, "AnimLayer::", "" {{
            }}
            AnimationCurveNode: {0}2, "AnimCurveNode::T", "" {{
            }}
            AnimationCurve: {0}3, "AnimCurve::", "" {{
                KeyTime: *2 {{ a: 0,46186158000
                }}
                KeyValueFloat: *2 {{ a: 0,{2}
                }}
            }}
        )",
                               id, clip, end);
        links += fmt::format(
            "C: \"OO\",{0}1,{0}0\nC: \"OO\",{0}2,{0}1\nC: \"OP\",{0}2,{1}, \"Lcl Translation\"\nC: \"OP\",{0}3,{0}2, "
            "\"d|X\"\n",
            id++, model);
    }
    std::map<std::string, double> places;
    for (const Object& object : load("a.fbx", fbx_with(objects, links), {.frame_time = 5}).objects)
        places[object.name] = object.to_world[3].x;
    EXPECT_NEAR(places["Sail"], 2, 1e-4);
    EXPECT_NEAR(places["Flag"], 10, 1e-4);
}

TEST_F(Assimp, AColladaCameraHasAnyOpticsThatTheFormatAllows) {
    const auto camera_with = [&](const std::string& optics) {
        return load("a.dae", R"(<COLLADA version="1.4.1"><asset><unit meter="0.5"/></asset>
<library_cameras><camera id="c"><optics><technique_common>)" +
                                 optics + R"(</technique_common></optics></camera></library_cameras>
<library_geometries><geometry id="g"><mesh><source id="p"><float_array id="pa" count="9">0 0 0 1 0 0 0 1 0</float_array>
<technique_common><accessor source="#pa" count="3" stride="3"><param name="X"/><param name="Y"/><param name="Z"/></accessor>
</technique_common></source><vertices id="v"><input semantic="POSITION" source="#p"/></vertices>
<triangles count="1"><input semantic="VERTEX" source="#v" offset="0"/><p>0 1 2</p></triangles></mesh></geometry></library_geometries>
<library_visual_scenes><visual_scene id="w"><node name="n"><instance_geometry url="#g"/></node>
<node name="eye"><translate>0 0 5</translate><instance_camera url="#c"/></node></visual_scene></library_visual_scenes>
<scene><instance_visual_scene url="#w"/></scene></COLLADA>)")
            .cameras.at(0);
    };
    EXPECT_EQ(camera_with("<perspective><yfov>35</yfov></perspective>").fov_degrees, 35);
    EXPECT_EQ(camera_with("<perspective><yfov>35</yfov><aspect_ratio>0</aspect_ratio></perspective>").fov_degrees, 35);
    const Camera wide = camera_with("<perspective><xfov>50</xfov><aspect_ratio>2</aspect_ratio></perspective>");
    EXPECT_EQ(std::tuple(wide.fov_degrees, wide.fov_axis, wide.aspect), std::tuple(50, FovAxis::horizontal, 2));
    const Camera flat = camera_with("<orthographic><xmag>6</xmag><ymag>3</ymag></orthographic>");
    EXPECT_EQ(std::tuple(flat.projection, flat.orthographic_extent, flat.aspect),
              std::tuple(Projection::orthographic, 3, 2));
}

TEST_F(Assimp, WhatItPassesOverIsNamed) {
    scratch.write("glow.png", png_of(1, {{7, 8, 9, 255}}));
    load("a.fbx", fbx_with("Deformer: 9, \"Deformer::\", \"Skin\" {\nSkinningType: \"DualQuaternion\"\n}\n"));
    EXPECT_THAT(warnings.lines(), testing::Contains(HasSubstr("dual-quaternion skins are blended linearly")));
}

TEST(FbxSurvey, FindsEachFeatureOnlyWhereItChangesThePicture) {
    const auto found_in = [](const std::string& kind, const std::string& records) {
        return dropped_from(fbx_with(kind + ": 9, \"\", \"\" {\r\n" + records + "\r\n}\n", "C: \"OO\",2,9\n"));
    };
    const auto property = [](const std::string& name, const std::string& value) {
        return "P: \"" + name + "\", \"a, b\", \"\", \"A\"," + value + "\n";
    };
    EXPECT_THAT(found_in("Geometry", "Smoothness: 3\nRenderDivisionLevels: 2"), ElementsAre(HasSubstr("subdivision")));
    EXPECT_THAT(found_in("Geometry", "Smoothness: 0\nRenderDivisionLevels: 2"), IsEmpty());
    EXPECT_THAT(found_in("Deformer", "DeformPercent: 37.5"), ElementsAre(HasSubstr("blend shapes")));
    EXPECT_THAT(found_in("Deformer", "DeformPercent: 0\nSkinningType: \"Linear\""), IsEmpty());
    EXPECT_THAT(found_in("NodeAttribute", property("CameraProjectionType", "1")),
                ElementsAre(HasSubstr("orthographic")));
    EXPECT_THAT(found_in("Model", property("Lcl Scaling", "1,2,1")), ElementsAre(HasSubstr("parent's scale")));
    EXPECT_THAT(found_in("Model", property("Lcl Scaling", "2,2,2")), IsEmpty());
    const std::string offset = property("GeometricTranslation", "1,0,0");
    EXPECT_THAT(found_in("Model", offset + property("GeometricScaling", "2,2,2")), ElementsAre(HasSubstr("children")));
    EXPECT_THAT(found_in("Model", offset + property("GeometricScaling", "1,1,1")), IsEmpty());
    EXPECT_THAT(found_in("Model", property("PreRotation", "0,0,9")), ElementsAre(HasSubstr("rotation settings")));
    EXPECT_THAT(found_in("Model", property("PreRotation", "0,0,9") + property("RotationActive", "1")), IsEmpty());
}

TEST(FbxSurvey, ReadsBinaryFilesOfBothWidthsAndAnyLength) {
    const auto bytes_of = [](uint64_t number, size_t size) {
        return std::string(reinterpret_cast<const char*>(&number), sizeof number).substr(0, size);
    };
    const test::Scratch seeds;
    for (const auto& [version, width] : {std::pair{7400, 4}, {7700, 8}}) {
        std::string file = std::string("Kaydara FBX Binary  \0\x1a\0", 23) + bytes_of(version, 4);
        for (const auto& [name, values] : {std::pair<std::string, std::string>{"Geometry", "L" + bytes_of(1, 8)},
                                           {"Vertices", "d" + std::string(20, '\1')},
                                           {"Smoothness", "I" + bytes_of(3, 4)},
                                           {"RenderDivisionLevels", "I" + bytes_of(2, 4)}}) {
            file += std::string(2 * width, '\0') + bytes_of(values.size(), width) + bytes_of(name.size(), 1);
            file += name + values;
        }
        EXPECT_THAT(dropped_from(read_file(seeds.write("a.fbx", file))), ElementsAre(HasSubstr("subdivision")));
        for (size_t size = 0; size < file.size(); ++size) EXPECT_THAT(dropped_from(file.substr(0, size)), IsEmpty());
    }
}

TEST_F(Assimp, AColladaNodeIsPosedAtTheTimeAsked) {
    const std::string file = R"(<COLLADA version="1.4.1"><asset><unit meter="2"/><up_axis>Z_UP</up_axis></asset>
<library_geometries><geometry id="g"><mesh><source id="p"><float_array id="pa" count="9">0 0 0 1 0 0 0 0 1</float_array>
<technique_common><accessor source="#pa" count="3" stride="3"><param name="X"/><param name="Y"/><param name="Z"/></accessor>
</technique_common></source><vertices id="v"><input semantic="POSITION" source="#p"/></vertices>
<triangles count="1"><input semantic="VERTEX" source="#v" offset="0"/><p>0 1 2</p></triangles></mesh></geometry></library_geometries>
<library_animations><animation id="slide"><source id="t"><float_array id="ta" count="2">0 2</float_array>
<technique_common><accessor source="#ta" count="2"><param name="TIME"/></accessor></technique_common></source>
<source id="x"><float_array id="xa" count="6">0 0 0 10 0 0</float_array>
<technique_common><accessor source="#xa" count="2" stride="3"><param name="X" type="float"/>
<param name="Y" type="float"/><param name="Z" type="float"/></accessor></technique_common></source>
<sampler id="s"><input semantic="INPUT" source="#t"/><input semantic="OUTPUT" source="#x"/></sampler>
<channel source="#s" target="n/move"/></animation></library_animations>
<library_visual_scenes><visual_scene id="w"><node id="n" name="n"><translate sid="move">0 0 0</translate>
<instance_geometry url="#g"/></node></visual_scene></library_visual_scenes><scene><instance_visual_scene url="#w"/></scene></COLLADA>)";
    const Scene scene = load("a.dae", file, {.frame_time = 0.5});
    EXPECT_TRUE(spans(bounds_of(scene), {5, 0, 0}, {7, 2, 0}));
    EXPECT_EQ(scene.animation_seconds, 2);
    EXPECT_THAT(error_from([&] { load("a.dae", file, {.animation = "walk"}); }), HasSubstr("no animation \"walk\""));
}

TEST_F(AssimpCorpus, EveryVertexIsWhereItsProgramPutIt) {
    if (!corpus_path("fbx")) GTEST_SKIP() << "the sample data is not here";
    const auto points_of = [&](const std::string& name, const ImportOptions& options) {
        const Scene scene = load_scene(*corpus_path("fbx") / name, options, warnings);
        std::vector<glm::dvec3> points;
        for (const Object& object : scene.objects) {
            for (const glm::vec3 p : scene.meshes[object.mesh].positions)
                points.emplace_back(object.to_world * glm::dvec4(p, 1));
        }
        return points;
    };
    const auto expect_match = [&](const std::string& file, const ImportOptions& options, const std::string& expected,
                                  const glm::dmat3& turn) {
        const std::vector<glm::dvec3> ours = points_of(file, options);
        for (const glm::dvec3 point : points_of(expected, {}))
            ASSERT_TRUE(std::ranges::any_of(ours, [&](glm::dvec3 p) { return glm::distance(p, turn * point) < 1e-4; }))
                << expected;
    };
    const std::string sausage = "skinned/blender_279_sausage_";
    const glm::dmat3 as_it_is(1), from_z_up(1, 0, 0, 0, 0, -1, 0, 1, 0);
    expect_match(sausage + "7400_binary.fbx", {.animation = "Base"}, sausage + "base_0.obj", as_it_is);
    expect_match(sausage + "7400_binary.fbx", {.frame_time = 15 / 24.0, .animation = "Spin"}, sausage + "spin_15.obj",
                 as_it_is);
    expect_match(sausage + "7400_binary.fbx", {.frame_time = 20 / 24.0, .animation = "2"}, sausage + "wiggle_20.obj",
                 as_it_is);
    expect_match("transforms/blender_340_y_up_7400_binary.fbx", {}, "transforms/blender_340_y_up.obj", from_z_up);
    expect_match("transforms/max_geometry_transform_instances_7700_binary.fbx", {},
                 "transforms/max_geometry_transform_instances.obj", 0.0254 * from_z_up);

    const Scene axes =
        import_scene(*corpus_path("fbx/transforms/maya_camera_light_axes_y_up_7700_binary.fbx"), {}, warnings);
    EXPECT_TRUE(near(axes_of(axes.cameras.at(0)).forward, {0, 0, -1}));
    EXPECT_TRUE(near(axes.suns.at(0).to_sun, {0, 0, 1}));
    EXPECT_EQ(import_scene(*corpus_path("fbx/materials/blender_293_embedded_textures_7400_binary.fbx"), {}, warnings)
                  .images.size(),
              5);
}

}  // namespace
}  // namespace tintype::test
