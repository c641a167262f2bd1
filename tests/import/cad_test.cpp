// What is read from STEP and IGES.

#include <fmt/core.h>

#include <numbers>

#include "import/converter_fixture.h"
#include "support/replaced.h"

namespace tintype::test {
namespace {

using testing::HasSubstr;
using testing::IsEmpty;

using Cad = ConvertedFile<cad_converter>;

/// An assembly in centimetres: one orange ball of that radius, at the origin and again 100 higher.
std::string two_balls(double radius) {
    return fmt::format(R"(ISO-10303-21;HEADER;FILE_DESCRIPTION((''),'2;1');FILE_NAME('','',(''),(''),'','','');
FILE_SCHEMA(('AUTOMOTIVE_DESIGN'));ENDSEC;DATA;
#1=APPLICATION_CONTEXT('');#2=PRODUCT_CONTEXT('',#1,'');#3=PRODUCT_DEFINITION_CONTEXT('part definition',#1,'design');
#4=(LENGTH_UNIT()NAMED_UNIT(*)SI_UNIT(.CENTI.,.METRE.));#5=(NAMED_UNIT(*)PLANE_ANGLE_UNIT()SI_UNIT($,.RADIAN.));
#6=(GEOMETRIC_REPRESENTATION_CONTEXT(3)GLOBAL_UNIT_ASSIGNED_CONTEXT((#4,#5))REPRESENTATION_CONTEXT('',''));
#7=CARTESIAN_POINT('',(0.,0.,0.));#8=AXIS2_PLACEMENT_3D('',#7,$,$);
#9=CARTESIAN_POINT('',(0.,0.,100.));#10=AXIS2_PLACEMENT_3D('',#9,$,$);
#11=SPHERICAL_SURFACE('',#8,{0:.3f});#12=CARTESIAN_POINT('',(0.,0.,-{0:.3f}));#13=VERTEX_POINT('',#12);#14=VERTEX_LOOP('',#13);
#15=FACE_BOUND('',#14,.T.);#16=ADVANCED_FACE('',(#15),#11,.T.);#17=CLOSED_SHELL('',(#16));#18=MANIFOLD_SOLID_BREP('',#17);
#20=PRODUCT('Ball','Ball','',(#2));#21=PRODUCT_DEFINITION_FORMATION('','',#20);#22=PRODUCT_DEFINITION('','',#21,#3);
#23=PRODUCT_DEFINITION_SHAPE('','',#22);#24=ADVANCED_BREP_SHAPE_REPRESENTATION('',(#8,#18),#6);
#25=SHAPE_DEFINITION_REPRESENTATION(#23,#24);
#30=PRODUCT('Pair','Pair','',(#2));#31=PRODUCT_DEFINITION_FORMATION('','',#30);#32=PRODUCT_DEFINITION('','',#31,#3);
#33=PRODUCT_DEFINITION_SHAPE('','',#32);#34=SHAPE_REPRESENTATION('',(#8,#10),#6);#35=SHAPE_DEFINITION_REPRESENTATION(#33,#34);
#40=NEXT_ASSEMBLY_USAGE_OCCURRENCE('1','','',#32,#22,$);#41=PRODUCT_DEFINITION_SHAPE('','',#40);
#42=ITEM_DEFINED_TRANSFORMATION('','',#8,#8);#44=CONTEXT_DEPENDENT_SHAPE_REPRESENTATION(#43,#41);
#43=(REPRESENTATION_RELATIONSHIP('','',#24,#34)REPRESENTATION_RELATIONSHIP_WITH_TRANSFORMATION(#42)SHAPE_REPRESENTATION_RELATIONSHIP());
#50=NEXT_ASSEMBLY_USAGE_OCCURRENCE('2','','',#32,#22,$);#51=PRODUCT_DEFINITION_SHAPE('','',#50);
#52=ITEM_DEFINED_TRANSFORMATION('','',#8,#10);#54=CONTEXT_DEPENDENT_SHAPE_REPRESENTATION(#53,#51);
#53=(REPRESENTATION_RELATIONSHIP('','',#24,#34)REPRESENTATION_RELATIONSHIP_WITH_TRANSFORMATION(#52)SHAPE_REPRESENTATION_RELATIONSHIP());
#60=COLOUR_RGB('',1.,0.5,0.);#61=FILL_AREA_STYLE_COLOUR('',#60);#62=FILL_AREA_STYLE('',(#61));#63=SURFACE_STYLE_FILL_AREA(#62);
#64=SURFACE_SIDE_STYLE('',(#63));#65=SURFACE_STYLE_USAGE(.BOTH.,#64);#66=PRESENTATION_STYLE_ASSIGNMENT((#65));
#67=STYLED_ITEM('',(#66),#18);#68=MECHANICAL_DESIGN_GEOMETRIC_PRESENTATION_REPRESENTATION('',(#67),#6);
ENDSEC;END-ISO-10303-21;
)",
                       radius);
}

TEST_F(Cad, AnAssemblySharesItsPartsAndIsAsFineAtAnySize) {
    for (const double radius : {0.05, 20.0}) {
        const Scene scene = load("a.STP", "\xef\xbb\xbf" + two_balls(radius));
        ASSERT_EQ(scene.objects.size(), 2);
        ASSERT_EQ(scene.meshes.size(), 1);
        const double r = radius / 100;
        EXPECT_TRUE(spans(bounds_of(scene), glm::dvec3(-r), {r, 1 + r, r}, 0.01 * r));
        EXPECT_EQ(scene.objects[1].name, "Ball");
        EXPECT_TRUE(near(color_of(scene, 1).factor, {1, 0.214, 0}, 1e-3));
        const Mesh& ball = scene.meshes[0];
        EXPECT_NEAR(volume_of(ball) / std::pow(10 * radius, 3), 4 * std::numbers::pi / 3, 0.03);
        EXPECT_LT(ball.triangles.size(), 20'000);
        for (size_t i = 0; i < ball.positions.size(); ++i)
            ASSERT_TRUE(near(ball.normals.at(i), glm::normalize(ball.positions[i]), 0.05));
        EXPECT_THAT(warnings.lines(), IsEmpty());
    }
    EXPECT_THAT(error_of("a.step", two_balls(1).substr(0, 500)), HasSubstr("a.step: OpenCASCADE cannot read it"));
}

TEST_F(Cad, AnInstancesColourWinsOverItsParts) {
    const std::string blue =
        R"(#70=COLOUR_RGB('',0.,0.,1.);#71=FILL_AREA_STYLE_COLOUR('',#70);#72=FILL_AREA_STYLE('',(#71));
#73=SURFACE_STYLE_FILL_AREA(#72);#74=SURFACE_SIDE_STYLE('',(#73));#75=SURFACE_STYLE_USAGE(.BOTH.,#74);
#76=PRESENTATION_STYLE_BY_CONTEXT((#75),#78);#77=OVER_RIDING_STYLED_ITEM('',(#76),#18,#67);
#78=SHAPE_REPRESENTATION('',(#10),#6);#79=SHAPE_DEFINITION_REPRESENTATION(#51,#78);
#68=MECHANICAL_DESIGN_GEOMETRIC_PRESENTATION_REPRESENTATION('',(#67,#77))";
    const Scene scene = load(
        "a.step", replaced(two_balls(1), "#68=MECHANICAL_DESIGN_GEOMETRIC_PRESENTATION_REPRESENTATION('',(#67)", blue));
    ASSERT_EQ(scene.objects.size(), 2);
    EXPECT_TRUE(near(color_of(scene, 0).factor, {1, 0.214, 0}, 1e-3));
    EXPECT_TRUE(near(color_of(scene, 1).factor, {0, 0, 1}, 1e-3));
}

TEST_F(Cad, AnIgesSurfaceIsInItsOwnUnits) {
    const auto line = [](const std::string& text, char section, int number) {
        return fmt::format("{:<72}{}{:>7}\n", text, section, number);
    };
    const auto data = [&](const std::string& text, int number) {
        return line(fmt::format("{:<64}{:>8}", text, 1), 'P', number);
    };
    const std::string file =
        line("", 'S', 1) + line(",,1Ha,1Ha,1Ha,1Ha,32,38,6,308,15,1Ha,1.,1,4HINCH,1,1.,,1E-6,9.,,,11,0;", 'G', 1) +
        line("     128       1       0       0       0       0       0       000000000", 'D', 1) +
        line("     128       0       2       2       0                               0", 'D', 2) +
        data("128,1,1,1,1,0,0,1,0,0,0.,0.,1.,1.,0.,0.,1.,1.,1.,1.,1.,1.,", 1) +
        data("0.,0.,0.,1.,0.,0.,0.,0.,2.,1.,0.,2.,0.,1.,0.,1.;", 2) + line("S      1G      1D      2P      2", 'T', 1);
    const Scene scene = load("a.igs", file);
    EXPECT_TRUE(spans(bounds_of(scene), {0, 0, 0}, {0.0254, 0.0508, 0}));
    EXPECT_TRUE(near(color_of(scene, 0).factor, {1, 0, 0}));
}

}  // namespace
}  // namespace tintype::test
