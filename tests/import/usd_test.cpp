#include <numbers>
#include <regex>

#include "import/converter_fixture.h"

namespace tintype::test {
namespace {

using std::numbers::pi;
using testing::Contains;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

using Usd = ConvertedFile<usd_converter>;
using UsdCorpus = Usd;

const std::string in_metres = "#usda 1.0\n(metersPerUnit = 1)\n";

const std::string painted = in_metres + R"(
def Mesh "Wall" (apiSchemas = ["MaterialBindingAPI"]) {
    uniform token subdivisionScheme = "none"
    uniform token orientation = "leftHanded"
    point3f[] points = [(0, 0, 0), (1, 0, 0), (1, 1, 0), (0, 1, 0), (2, 0, 0)]
    int[] faceVertexCounts = [4, 3]
    int[] faceVertexIndices = [0, 1, 2, 3, 1, 4, 2]
    color3f[] primvars:displayColor = [(0.25, 0.5, 1)]
    texCoord2f[] primvars:map = [(0.9, 0.9), (0.1, 0.1)] (interpolation = "faceVarying")
    int[] primvars:map:indices = [1, 1, 1, 1, 0, 0, 0]
    def GeomSubset "Poster" (apiSchemas = ["MaterialBindingAPI"]) {
        uniform token familyName = "materialBind"
        int[] indices = [0]
        rel material:binding = </Paint>
    }
}
def Material "Paint" {
    float inputs:rough = 0.25
    token outputs:surface.connect = </Paint/Surface.outputs:surface>
    def Shader "Surface" {
        uniform token info:id = "UsdPreviewSurface"
        color3f inputs:diffuseColor.connect = </Paint/Image.outputs:rgb>
        float inputs:roughness.connect = </Paint.inputs:rough>
        float inputs:opacity.connect = </Paint/Image.outputs:a>
        float inputs:opacityThreshold = 0.5
        token outputs:surface
    }
    def Shader "Image" {
        uniform token info:id = "UsdUVTexture"
        asset inputs:file = @maps/p.png@
        float2 inputs:st.connect = </Paint/Move.outputs:result>
        float3 outputs:rgb
        float outputs:a
    }
    def Shader "Move" {
        uniform token info:id = "UsdTransform2d"
        float2 inputs:in.connect = </Paint/Reader.outputs:result>
        float inputs:rotation = 90
        float2 inputs:translation = (0.75, 0)
        float2 outputs:result
    }
    def Shader "Reader" {
        uniform token info:id = "UsdPrimvarReader_float2"
        string inputs:varname = "map"
        float2 outputs:result
    }
})";

const std::string picture = png_of(2, {{1, 0, 0, 255}, {2, 0, 0, 255}, {3, 0, 0, 255}, {4, 0, 0, 255}});

TEST_F(Usd, SubsetsTakeTheirMaterialsAndTheRestTheDisplayColour) {
    scratch.write("maps/p.png", picture);
    const Scene scene = load("a.usda", painted);
    ASSERT_EQ(scene.objects.size(), 2);
    const Mesh& poster = scene.meshes[0];
    ASSERT_EQ(poster.triangles.size(), 2);
    const glm::uvec3 t = poster.triangles[0];
    EXPECT_LT(
        glm::cross(poster.positions[t.y] - poster.positions[t.x], poster.positions[t.z] - poster.positions[t.x]).z, 0);
    EXPECT_EQ(texel_at(scene, color_of(scene, 0), poster.uvs[0].at(0)).r, 4);  // (0.65, 0.1): the bottom right
    EXPECT_EQ(scene.materials[0].name, "Paint");
    EXPECT_EQ(scene.materials[0].lobes.front().roughness.factor.x, 0.25f);
    EXPECT_EQ(scene.materials[0].opacity_cutoff, 0.5f);
    EXPECT_EQ(std::get<ImageTexture>(scene.textures.at(scene.materials[0].opacity.texture)).channel, Channel::alpha);
    EXPECT_TRUE(near(color_of(scene, 1).factor, {0.25, 0.5, 1}));
    EXPECT_THAT(scene.sources, Contains(scratch / "maps/p.png"));
    EXPECT_THAT(warnings.lines(), IsEmpty());

    scratch.write("maps/p.1001.png", picture);
    std::string tiled = painted;
    const Scene with_tiles = load("a.usda", tiled.replace(tiled.find("p.png"), 1, "p.<UDIM>"));
    EXPECT_EQ(texel_at(with_tiles, color_of(with_tiles, 0), poster.uvs[0][0]).r, 4);
}

TEST_F(Usd, APreviewSurfaceMayBeWrittenInMaterialX) {
    scratch.write("maps/p.png", picture);
    for (const std::string image : {"ND_UsdUVTexture_23", "ND_image_color3"}) {
        std::string stage = std::regex_replace(painted, std::regex("UsdUVTexture"), image);
        if (image == "ND_image_color3") stage = std::regex_replace(stage, std::regex("inputs:st"), "inputs:texcoord");
        stage = std::regex_replace(stage, std::regex("UsdPreviewSurface"), "ND_$&_surfaceshader");
        const Scene scene = load(
            "a.usda", std::regex_replace(stage, std::regex("outputs:surface.connect"), "outputs:mtlx:surface.connect"));
        EXPECT_EQ(texel_at(scene, color_of(scene, 0), scene.meshes.at(0).uvs[0].at(0)).r, 4);
        EXPECT_THAT(warnings.lines(), IsEmpty());
    }
}

TEST_F(Usd, LayersComposeInMetresWithYUpAtTheTimeAsked) {
    scratch.write("part.usda", "#usda 1.0\n(defaultPrim = \"P\")\ndef Xform \"P\" {\n def Cube \"C\" {}\n}");
    const std::string stage = R"(#usda 1.0
(upAxis = "Z"
 metersPerUnit = 0.5
 startTimeCode = 10
 endTimeCode = 30
 timeCodesPerSecond = 10)
def Xform "A" (references = @part.usda@
               instanceable = true) {
    double3 xformOp:translate.timeSamples = {10: (0, 0, 0), 30: (0, 0, 20)}
    uniform token[] xformOpOrder = ["xformOp:translate"]
}
def Xform "B" (references = @part.usda@
               instanceable = true) {}
def Xform "Hidden" (references = @part.usda@) { token visibility = "invisible"; }
def Xform "Lost" (references = @gone.usda@) {})";
    const Scene scene = load("a.usda", "\xef\xbb\xbf" + stage, {.frame_time = 1});
    EXPECT_EQ(scene.objects.size(), 2);
    EXPECT_EQ(scene.meshes.size(), 1);
    EXPECT_NEAR(volume_of(scene.meshes[0]), 8, 1e-5);
    EXPECT_TRUE(spans(bounds_of(scene), glm::dvec3(-0.5), {0.5, 5.5, 0.5}));
    EXPECT_EQ(scene.animation_seconds, 2);
    EXPECT_THAT(scene.sources, ElementsAre(scratch / "a.usda", scratch / "part.usda"));
    EXPECT_THAT(warnings.lines(), ElementsAre(HasSubstr("gone.usda")));
}

TEST_F(Usd, AVariantIsChosenByItsNameWithOrWithoutItsSet) {
    const std::string stage = in_metres + R"(
def Cube "Box" (variants = { string size = "small" }
                variantSets = "size") {
    variantSet "size" = {
        "large" { double size = 10; }
        "small" { double size = 1; }
    }
})";
    const auto width_of = [&](const std::string& variant) {
        return 2 * bounds_of(load("a.usda", stage, {.variant = variant})).upper.x;
    };
    EXPECT_THAT(load("a.usda", stage).variants, ElementsAre("size=large", "size=small"));
    EXPECT_NEAR(width_of(""), 1, 1e-5);
    EXPECT_NEAR(width_of("large"), 10, 1e-5);
    EXPECT_NEAR(width_of("size=large"), 10, 1e-5);
    EXPECT_THAT(error_from([&] { width_of("huge"); }), HasSubstr("no variant \"huge\", only size=large, size=small"));
}

/// A cube from -1 to 1, whose last four points are its top.
std::string cage_with(const std::string& attributes) {
    return in_metres + R"(def Mesh "Cage" {
    point3f[] points = [(-1,-1,-1), (1,-1,-1), (1,-1,1), (-1,-1,1), (-1,1,-1), (1,1,-1), (1,1,1), (-1,1,1)]
    int[] faceVertexCounts = [4, 4, 4, 4, 4, 4]
    int[] faceVertexIndices = [0,1,2,3, 7,6,5,4, 0,4,5,1, 1,5,6,2, 2,6,7,3, 3,7,4,0]
)" + attributes +
           "\n}";
}

TEST_F(Usd, ACageBecomesItsLimitSurfaceUnlessItIsMeantAsPolygons) {
    const Scene round = load("a.usda", cage_with(""));
    EXPECT_THAT(warnings.lines(), IsEmpty());
    EXPECT_TRUE(spans(bounds_of(round), glm::dvec3(-68 / 81.0), glm::dvec3(68 / 81.0)));
    const Mesh& ball = round.meshes.at(0);
    for (size_t i = 0; i < ball.positions.size(); ++i)
        ASSERT_GT(glm::dot(ball.normals[i], glm::normalize(ball.positions[i])), 0.99);
    EXPECT_LT(volume_of(load("a.usda", cage_with(R"(uniform token orientation = "leftHanded")")).meshes.at(0)), 0);

    const std::string normals =
        R"(normal3f[] primvars:normals = [(0,-1,0), (0,1,0), (0,0,-1), (1,0,0), (0,0,1), (-1,0,0)] (interpolation = "uniform"))";
    for (const std::string& flat : {normals, std::string(R"(uniform token subdivisionScheme = "none")")})
        EXPECT_NEAR(volume_of(load("a.usda", cage_with(flat)).meshes.at(0)), 8, 1e-5);
    const Scene named = load("a.usda", cage_with(normals + "\nuniform token subdivisionScheme = \"catmullClark\""));
    EXPECT_EQ(volume_of(named.meshes.at(0)), volume_of(ball));
}

TEST_F(Usd, ACageIsRefinedAlikeWhateverItsShape) {
    const auto triangles_of = [&](const std::string& stage) {
        return load("a.usda", stage).meshes.at(0).triangles.size();
    };
    const std::string pinned =
        "int[] cornerIndices = [0, 1, 2, 3, 4, 5, 6, 7]\nfloat[] cornerSharpnesses = [10, 10, 10, 10, 10, 10, 10, 10]";
    EXPECT_EQ(triangles_of(cage_with("")), 12 * 256);
    EXPECT_EQ(triangles_of(cage_with(pinned)), 12 * 256);
    EXPECT_EQ(triangles_of(std::regex_replace(cage_with(""), std::regex(R"(\(1,1,1\))"), "(1,1,9999)")), 12 * 256);
}

TEST_F(Usd, ACageKeepsItsCreasesItsHolesAndItsUvs) {
    const std::string rim = "int[] creaseIndices = [4, 5, 6, 7, 4]\nint[] creaseLengths = [5]\n";
    const auto top_with = [&](const std::string& more) { return bounds_of(load("a.usda", cage_with(more))).upper.y; };
    EXPECT_NEAR(top_with(rim + "float[] creaseSharpnesses = [10]"), 1, 1e-5);
    EXPECT_NEAR(top_with("int[] cornerIndices = [6]\nfloat[] cornerSharpnesses = [10]"), 1, 1e-5);
    const double softened = top_with(rim + "float[] creaseSharpnesses = [1, 1, 1, 1]");
    EXPECT_NEAR(top_with(rim + "float[] creaseSharpnesses = [0.5]"), (softened + top_with("")) / 2, 1e-5);
    EXPECT_GT(softened, top_with("") + 0.05);

    // The top alone, with u along x.
    scratch.write("maps/p.png", picture);
    const Scene lid = load("a.usda", cage_with(rim + R"(float[] creaseSharpnesses = [10]
    int[] holeIndices = [0, 2, 3, 4, 5]
    rel material:binding = </Paint>
    texCoord2f[] primvars:map = [(0,0), (1,0), (1,1), (0,1), (9,9)] (interpolation = "faceVarying")
    int[] primvars:map:indices = [4,4,4,4, 0,1,2,3, 4,4,4,4, 4,4,4,4, 4,4,4,4, 4,4,4,4])") +
                                         painted.substr(painted.find("\ndef Material")));
    const Mesh& top = lid.meshes.at(0);
    ASSERT_GT(top.positions.size(), 25);
    for (size_t i = 0; i < top.positions.size(); ++i) {
        ASSERT_TRUE(near(top.normals[i], {0, 1, 0}));
        ASSERT_NEAR(2 * top.uvs[0].at(i).x - 1, top.positions[i].x, 0.334);  // a corner's limit is at 2/3
    }
}

TEST_F(Usd, AnInstancerPlacesItsPrototypes) {
    const Scene scene = load("a.usda", in_metres + R"(
def PointInstancer "Grove" {
    rel prototypes = [</Grove/Kinds/Ball>, </Grove/Kinds/Cone>]
    int[] protoIndices = [0, 1, 0, 0]
    point3f[] positions = [(0, 0, 0), (5, 0, 0), (0, 0, 7), (99, 0, 0)]
    int64[] invisibleIds = [3]
    double3 xformOp:translate = (0, 10, 0)
    uniform token[] xformOpOrder = ["xformOp:translate"]
    over "Kinds" {
        def Sphere "Ball" { double radius = 2; }
        def Cone "Cone" { uniform token axis = "X"; }
    }
})");
    ASSERT_EQ(scene.objects.size(), 3);
    EXPECT_TRUE(spans(bounds_of(scene), {-2, 8, -2}, {6, 12, 9}));
    EXPECT_NEAR(volume_of(scene.meshes.at(0)), 2 * pi / 3, 0.01);
}

TEST_F(Usd, LightsAndCamerasKeepTheirUnits) {
    const Scene scene = load("a.usda", in_metres + R"(
def RectLight "Panel" { float inputs:width = 4; float inputs:intensity = 6; float inputs:exposure = 1; bool inputs:normalize = 1; }
def SphereLight "Bulb" { float inputs:radius = 1; float inputs:intensity = 2; bool treatAsPoint = 1; }
def DistantLight "Sun" { float inputs:angle = 60; float inputs:intensity = 4; }
def DomeLight "Sky" { color3f inputs:color = (1, 2, 3); }
def Camera "Eye" { float focalLength = 10; float verticalAperture = 20; float horizontalAperture = 40; })");
    EXPECT_TRUE(near(scene.materials.at(0).emission.factor, glm::dvec3(3)));
    const Mesh& panel = scene.meshes.at(0);
    const glm::uvec3 t = panel.triangles[0];
    EXPECT_LT(glm::cross(panel.positions[t.y] - panel.positions[t.x], panel.positions[t.z] - panel.positions[t.x]).z,
              0);
    EXPECT_TRUE(near(scene.point_lights.at(0).intensity, glm::dvec3(2 * pi)));
    EXPECT_TRUE(near(scene.suns.at(0).irradiance, glm::dvec3(pi)));
    EXPECT_TRUE(near(scene.suns[0].to_sun, {0, 0, 1}));
    EXPECT_TRUE(near(scene.environment->radiance, {1, 2, 3}));
    EXPECT_TRUE(near(scene.environment->to_world * glm::dvec3(0, 0, -1), {0, 0, 1}));
    EXPECT_NEAR(scene.cameras.at(0).fov_degrees, 90, 1e-4);
    EXPECT_NEAR(scene.cameras[0].aspect.value(), 2, 1e-6);
}

TEST_F(Usd, TheRendersOwnCameraComesFirstWithItsShiftAndItsNearPlane) {
    const Scene scene = load("a.usda", R"(#usda 1.0
(metersPerUnit = 0.5)
def Cube "Box" {}
def Camera "Spare" {}
def Camera "Shot" {
    float2 clippingRange = (3, 99)
    float3 xformOp:scale = (100, 100, 100)
    uniform token[] xformOpOrder = ["xformOp:scale"]
    float horizontalAperture = 40; float horizontalApertureOffset = 4
    float verticalAperture = 20; float verticalApertureOffset = 5
}
def RenderSettings "Render" { rel camera = </Shot>; })");
    ASSERT_EQ(scene.cameras.size(), 2);
    EXPECT_EQ(scene.cameras[0].name, "Shot");
    EXPECT_NEAR(scene.cameras[0].near_clip, 1.5, 1e-6);
    EXPECT_TRUE(near(glm::dvec3(scene.cameras[0].shift, 0), {-0.1, 0.25, 0}));
    EXPECT_EQ(scene.cameras[1].near_clip, 0);
}

TEST_F(Usd, LampsSetTheExposureAndStayOutOfTheOverview) {
    const std::string stage = in_metres + R"(
def Plane "Sheet" { color3f[] primvars:displayColor = [(1, 1, 1)]; }
def SphereLight "Bulb" {
    float inputs:radius = 1; float inputs:intensity = 819200
    double3 xformOp:translate = (0, 0, 20)
    uniform token[] xformOpOrder = ["xformOp:translate"]
})";
    const Scene scene = load("a.usda", stage);
    EXPECT_EQ(scene.hints->exposure, -10);  // the sheet's radiance is 2048
    EXPECT_EQ(load("a.usda", std::regex_replace(stage, std::regex("819200"), "0.78125")).hints->exposure, 10);
    EXPECT_TRUE(spans(overview_bounds(scene), {-1, -1, 0}, {1, 1, 0}));
    EXPECT_TRUE(spans(subject_bounds(scene), {-1, -1, 0}, {1, 1, 0}));
}

TEST_F(Usd, BlendersSunAndSkyAreAsTheyWereInBlender) {
    const Scene scene = load("a.usda", R"(#usda 1.0
(doc = "Blender v5.0.1"
 upAxis = "Z")
def Cube "Box" {}
def DistantLight "Sun" { float inputs:intensity = 0.75; bool inputs:normalize = 1; }
def DomeLight "Sky" {})");
    EXPECT_TRUE(near(scene.suns.at(0).irradiance, glm::dvec3(3)));
    EXPECT_TRUE(near(scene.environment->to_world * glm::dvec3(0, 1, 0), {0, 1, 0}));
}

TEST_F(Usd, WhatOpacityLetsThroughIsNeitherTintedNorBlurred) {
    const auto material_with = [&](const std::string& more) {
        return load("a.usda",
                    in_metres + R"(def Cube "Box" (apiSchemas = ["MaterialBindingAPI"]) { rel material:binding = </M>; }
def Material "M" {
    token outputs:surface.connect = </M/S.outputs:surface>
    def Shader "S" {
        uniform token info:id = "UsdPreviewSurface"
        color3f inputs:diffuseColor = (0, 0, 0); float inputs:opacity = 0.25; token outputs:surface
        )" + more + "\n}\n}")
            .materials.at(0);
    };
    const Lobe sheet = material_with("").lobes.at(1);
    EXPECT_EQ(sheet.model.kind, LobeKind::thin_transmission);
    EXPECT_EQ(sheet.weight.factor.x, 0.75f);
    EXPECT_EQ(sheet.color.factor, glm::vec3(1));
    EXPECT_TRUE(sheet.roughness.is_zero());
    EXPECT_EQ(material_with("float inputs:metallic = 1").opacity.factor.x, 0.25f);
}

TEST_F(Usd, TexturesAreFoundFromTheirOwnLayerAndInTilesWithinAPackage) {
    const auto red_of = [&](const Scene& scene) {
        return texel_at(scene, color_of(scene, 0), scene.meshes.at(0).uvs[0].at(0)).r;
    };
    scratch.write("[v2]/parts/maps/P.PNG", picture);
    scratch.write("[v2]/parts/wall.usda", painted);
    EXPECT_EQ(red_of(load("[v2]/a.usda", "#usda 1.0\n(subLayers = [@parts/wall.usda@])")), 4);

    std::string tiled = painted;
    tiled.replace(tiled.find("p.png"), 1, "p.<UDIM>");
    EXPECT_EQ(red_of(load("b.usdz", zip_of({{"b.usda", tiled}, {"maps/p.1001.png", picture}}, Packing::stored))), 4);
    EXPECT_THAT(warnings.lines(), IsEmpty());
}

TEST_F(Usd, InstancesKeepTheirColoursAndLoopsAreClosed) {
    const Scene scene = load("a.usda", in_metres + R"(def PointInstancer "Row" {
    rel prototypes = [</Row/Loop>]
    int[] protoIndices = [0, 0]
    point3f[] positions = [(0, 0, 0), (5, 0, 0)]
    color3f[] primvars:displayColor = [(0, 0, 1), (1, 0, 0)] (interpolation = "vertex")
    def BasisCurves "Loop" {
        uniform token type = "linear"; uniform token wrap = "periodic"
        int[] curveVertexCounts = [3]; point3f[] points = [(0, 0, 0), (3, 0, 0), (0, 4, 0)]; float[] widths = [0.02]
    }
})");
    EXPECT_TRUE(near(color_of(scene, 0).factor, {0, 0, 1}));
    EXPECT_TRUE(near(color_of(scene, 1).factor, {1, 0, 0}));
    EXPECT_NEAR(volume_of(scene.meshes.at(0)) / (pi * 1e-4), 12, 0.2);
}

TEST_F(Usd, ProxiesAreShownOnlyIfThereIsNothingElse) {
    const std::string proxy = in_metres + "def Cube \"Proxy\" { uniform token purpose = \"proxy\"; }\n";
    EXPECT_EQ(load("a.usda", proxy).objects.at(0).name, "Proxy");
    EXPECT_EQ(load("a.usda", proxy + "def Cube \"Fine\" {}").objects.size(), 1);
}

TEST_F(Usd, ASunMayShineOnSpheresAlone) {
    const Scene scene =
        load("a.usda", in_metres + "def Sphere \"Ball\" {}\ndef SphereLight \"Bulb\" {}\ndef DistantLight \"Sun\" {}");
    EXPECT_EQ(scene.objects.size(), 2);
    EXPECT_EQ(scene.suns.size(), 1);
}

TEST_F(Usd, WhatIsNotReadOfALightIsNamed) {
    load("a.usda", in_metres + R"(
def Cube "Box" (prepend apiSchemas = ["MeshLightAPI"]) {}
def SphereLight "Bulb" (prepend apiSchemas = ["ShapingAPI"]) { asset inputs:shaping:ies:file = @a.ies@; })");
    EXPECT_THAT(warnings.lines(), testing::IsSupersetOf({HasSubstr("made a light"), HasSubstr("IES")}));
}

TEST_F(Usd, DamageIsNamed) {
    EXPECT_THAT(error_of("a.usda", in_metres + "def Cube \"C\" { double size = oops; }"), HasSubstr("a.usda:3:"));
    EXPECT_THAT(error_of("a.usda", in_metres + "def Mesh \"M\" { int[] faceVertexCounts = [3,"),
                HasSubstr("a.usda: OpenUSD cannot read it"));
    EXPECT_THAT(
        error_of("a.usda",
                 in_metres + R"(def Mesh "M" { int[] faceVertexCounts = [3]; int[] faceVertexIndices = [0, 1, 9]; })"),
        HasSubstr("no surfaces"));
    EXPECT_THAT(warnings.lines(), Contains(HasSubstr("\"/M\" is left out")));
}

TEST_F(UsdCorpus, APackageBringsItsTexturesAndItsAnimation) {
    if (!corpus_path("usd")) GTEST_SKIP() << "the sample data is not here";
    const Scene rough = load_scene(*corpus_path("usd/RoughnessTest/RoughnessTest.usdz"), {}, warnings);
    EXPECT_EQ(rough.objects.size(), 6);
    ASSERT_EQ(rough.images.size(), 2);
    EXPECT_GT(size_of(rough.images[1]).x, 1);
    const fs::path box = *corpus_path("usd/BoxAnimated/BoxAnimated.usdz");
    EXPECT_GT(bounds_of(load_scene(box, {.frame_time = 1.5}, warnings)).radius(),
              1.5 * bounds_of(load_scene(box, {}, warnings)).radius());
    EXPECT_THAT(warnings.lines(), IsEmpty());
}

}  // namespace
}  // namespace tintype::test
