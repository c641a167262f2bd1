#include "import/model_fixture.h"

namespace tintype::test {
namespace {

using testing::HasSubstr;

using ThreeMf = ModelFile;

const std::string vertices =
    "<vertices><vertex x='0' y='0' z='0'/><vertex x='1' y='0' z='0'/><vertex x='0' y='0' z='2'/></vertices>";

std::string object_of(const std::string& triangles, const std::string& attributes = "") {
    return "<object id='1' " + attributes + "><mesh>" + vertices + "<triangles>" + triangles +
           "</triangles></mesh></object>";
}

const std::string plain = object_of("<triangle v1='0' v2='1' v3='2'/>", "name='Fin'");

std::string package_of(const std::string& resources, const std::string& build = "<item objectid='1'/>",
                       const std::string& settings = "<config/>") {
    return zip_of(
        {{"_rels/.rels", "<Relationships><Relationship Target='/3D/main.model' Type='a/3dmodel'/></Relationships>"},
         {"3D/main.model",
          "<model unit='centimeter'><resources>" + resources + "</resources><build>" + build + "</build></model>"},
         {"3D/Objects/fin.model", "<model><resources>" + plain + "</resources></model>"},
         {"Metadata/Slic3r_PE_model.config", settings},
         {"3D/a.png", png_of(1, {{1, 0, 0, 255}, {2, 0, 0, 255}})}});
}

TEST_F(ThreeMf, PrusaSlicersModifiersAreLeftOut) {
    const std::string both = object_of("<triangle v1='0' v2='1' v3='2'/><triangle v1='2' v2='1' v3='0'/>");
    const std::string settings = R"(<config><object id="1"><metadata key="name" value="Fin"/>
        <volume firstid="0" lastid="0"><metadata key="volume_type" value="ParameterModifier"/></volume>
        <volume firstid="1" lastid="1"><metadata key="volume_type" value="ModelPart"/></volume></object></config>)";
    const Scene scene = load("a.3mf", package_of(both, "<item objectid='1'/>", settings));
    EXPECT_THAT(scene.meshes.at(0).triangles, testing::ElementsAre(glm::uvec3(2, 1, 0)));
    EXPECT_THAT(warnings.lines(), testing::ElementsAre(HasSubstr("modifiers")));
}

TEST_F(ThreeMf, ASlicersObjectsAreInModelsOfTheirOwn) {
    const Scene scene =
        load("a.3mf", package_of("<object id='1'><components><component p:path='/3D/Objects/fin.model' objectid='1' "
                                 "transform='2 0 0 0 2 0 0 0 2 0 0 0'/></components></object>",
                                 "<item objectid='1'/><item objectid='1' transform='1 0 0 0 1 0 0 0 1 0 10 0'/>"));
    ASSERT_EQ(scene.objects.size(), 2);
    EXPECT_EQ(scene.meshes.size(), 1);
    EXPECT_EQ(scene.objects[1].name, "Fin");
    EXPECT_TRUE(spans(bounds_of(scene), {0, 0, -0.1}, {0.02, 0.04, 0}));
    EXPECT_TRUE(scene.materials.at(0).is_placeholder);
}

TEST_F(ThreeMf, ASlicersModifiersAndPaintAreLeftOutWithAWarning) {
    const std::string triangle = "<triangle v1='0' v2='1' v3='2' paint_color='8'/>";
    const Scene scene =
        load("a.3mf", package_of(object_of(triangle) + "<object id='2' type='other'><mesh>" + vertices + "<triangles>" +
                                     triangle +
                                     "</triangles></mesh></object><object id='3'><components><component "
                                     "objectid='1'/><component objectid='2'/></components></object>",
                                 "<item objectid='3'/>"));
    EXPECT_EQ(scene.objects.size(), 1);
    EXPECT_THAT(warnings.lines(), testing::ElementsAre(testing::HasSubstr("painted"), testing::HasSubstr("modifiers")));
}

TEST_F(ThreeMf, CornersTakeColoursOrTexturesOrElseTheirObjects) {
    const Scene scene =
        load("a.3mf",
             package_of(
                 "<m:texture2d id='4' path='/3D/a.png'/><m:texture2dgroup id='5' texid='4'><m:tex2coord u='0.5' "
                 "v='0.2'/></m:texture2dgroup>"
                 "<basematerials id='2'><base displaycolor='#000000'/><base displaycolor='#FF8000FF'/></basematerials>"
                 "<m:colorgroup id='3'><m:color color='#0000ff'/><m:color color='#00ff00'/></m:colorgroup>" +
                 object_of("<triangle v1='0' v2='1' v3='2'/><triangle v1='0' v2='1' v3='2' pid='3' p1='0' p3='1'/>"
                           "<triangle v1='0' v2='1' v3='2' pid='5' p1='0'/>",
                           "pid='2' pindex='1'")));
    ASSERT_EQ(scene.objects.size(), 2);
    EXPECT_EQ(texel_at(scene, color_of(scene, 0), scene.meshes[0].uvs[0].at(2)).r, 2);
    const std::vector<glm::vec4>& colors = scene.meshes[1].colors;
    EXPECT_TRUE(near(colors.at(0), {1, 0.216, 0}, 1e-3));
    EXPECT_TRUE(near(colors.at(4), {0, 0, 1}));
    EXPECT_TRUE(near(colors.at(5), {0, 1, 0}));
}

TEST_F(ThreeMf, EachFaultIsNamed) {
    EXPECT_THAT(error_of("a.3mf", package_of(object_of("<triangle v1='0' v2='1' v3='3'/>"))),
                HasSubstr("v3 of a triangle is \"3\""));
    EXPECT_THAT(error_of("a.3mf", package_of(plain, "<item objectid='9'/>")), HasSubstr("no resource \"9\""));
    EXPECT_THAT(error_of("a.3mf", package_of(plain, "<item objectid='1' p:path='../x'/>")), HasSubstr("is missing"));
    EXPECT_THAT(
        error_of("a.3mf", package_of("<object id='1'><components><component objectid='1'/></components></object>")),
        HasSubstr("hold themselves"));
    EXPECT_THAT(error_of("a.3mf", package_of("<object")), HasSubstr("not valid XML"));
}

}  // namespace
}  // namespace tintype::test
