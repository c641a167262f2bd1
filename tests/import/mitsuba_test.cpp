#include "mitsuba_fixture.h"
#include "scene/geometry/measure.h"

// The expected values are what Mitsuba 3.9 reports for the same XML. Whole pictures are compared in tests/reference.

namespace tintype::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

using Mitsuba = MitsubaTest;
using MitsubaCorpus = MitsubaTest;

const std::string triangle_obj = "v 0 0 0\nv 1 0 0\nv 0 1 0\n";

glm::dvec3 placed(const Object& object, glm::dvec3 point) { return object.to_world * glm::dvec4(point, 1); }

/// The z of the first triangle's normal in the world, by its winding.
double winding_z(const Scene& scene) {
    const Mesh& mesh = scene.meshes.at(scene.objects.at(0).mesh);
    const glm::uvec3 corners = mesh.triangles.at(0);
    const glm::vec3 first = mesh.positions[corners.x];
    const glm::dvec3 normal = glm::cross(mesh.positions[corners.y] - first, mesh.positions[corners.z] - first);
    return placed(scene.objects[0], normal).z;
}

TEST_F(Mitsuba, TheFirstStepOfATransformActsFirst) {
    const Scene scene = import(R"(<shape type='cube'><transform name='to_world'>
        <scale x='2'/><rotate z='1' angle='90'/><translate value='0, 0, 5'/>
        <matrix value='1 0 0 10  0 1 0 0  0 0 1 0  0 0 0 1'/></transform></shape>)");
    EXPECT_THAT(placed(scene.objects[0], {1, 0, 0}), is_about({10, 2, 5}));
    EXPECT_FALSE(scene.hints->repair_normals);
}

TEST_F(Mitsuba, TheFirstDefaultWinsAndTheLongestNameMatches) {
    scratch.write("parts/ball.xml", R"(<scene version='3.0.0'><default name='r' value='9'/>
        <shape type='$kind'><float name='radius' value='$r$r2'/></shape></scene>)");
    const Scene scene = import(R"(<default name='r' value='1'/><default name='r2' value='.5'/>
        <default name='kind' value='sphere'/><include filename='parts/ball.xml'/>)");
    EXPECT_THAT(placed(scene.objects.at(0), {1, 0, 0}), is_about({1.5, 0, 0}));
    EXPECT_THAT(scene.sources, ElementsAre(scratch / "scene.xml", scratch / "parts/ball.xml"));
}

TEST_F(Mitsuba, ReferencesShareMaterialsAndMayComeFirst) {
    const Scene scene = import(R"(<shape type='cube'><ref id='red'/></shape>
        <bsdf type='diffuse' id='red'><rgb name='reflectance' value='1 0 0'/></bsdf>
        <alias id='red' as='paint'/><shape type='cube'><ref id='paint'/></shape>)");
    ASSERT_EQ(scene.materials.size(), 1);
    EXPECT_EQ(scene.materials[0].name, "red");
    EXPECT_EQ(scene.meshes.size(), 1);
}

TEST_F(Mitsuba, FilesAreFoundAlongThePathAndBesideTheIncluder) {
    scratch.write("meshes/a.obj", triangle_obj + "f 1 2 3");
    scratch.write("b.obj", triangle_obj + "f 1 2 3");
    scratch.write("parts/b.xml", "<shape version='3.0.0' type='obj'><string name='filename' value='b.obj'/></shape>");
    const Scene scene = import(R"(<path value='meshes'/><include filename='parts/b.xml'/>
        <shape type='obj'><string name='filename' value='a.obj'/></shape>)");
    EXPECT_EQ(count_triangles(scene), 2);
    EXPECT_THAT(warnings.lines(), IsEmpty());
}

TEST_F(Mitsuba, OldFilesUseCamelCase) {
    const Scene scene = import(R"(
        <integrator type='path'><integer name='maxDepth' value='5'/></integrator>
        <sensor type='perspective'><transform name='toWorld'><lookAt origin='0,0,3' target='0,0,0' up='0,1,0'/></transform></sensor>
        <shape type='sphere'><bsdf type='plastic'><float name='intIOR' value='2'/><float name='extIOR' value='1'/>
            <texture name='diffuseReflectance' type='checkerboard'><float name='uscale' value='3'/>
                <srgb name='color0' value='#ff8000'/></texture></bsdf></shape>)",
                               "0.6.0");
    EXPECT_EQ(scene.hints->max_bounces, 4);
    EXPECT_THAT(scene.cameras.at(0).eye, is_about({0, 0, 3}));
    EXPECT_EQ(scene.materials.at(0).lobes.at(0).model.ior, 2);
    EXPECT_EQ(std::get<CheckerTexture>(scene.textures.at(0)).mapping.transform[0][0], 6);
    EXPECT_THAT(std::get<MixTexture>(scene.textures.at(1)).a.factor, is_about({1, 0.21586, 0}));
    EXPECT_THAT(warnings.lines(), IsEmpty());
}

TEST_F(Mitsuba, ABareSensorHasAFiftyMillimetreLens) {
    const Scene scene = import("<sensor type='perspective'/>");
    EXPECT_EQ(scene.hints->resolution, glm::ivec2(768, 576));
    EXPECT_EQ(scene.hints->filter, PixelFilter::gaussian);
    EXPECT_FALSE(scene.hints->max_bounces);
    const Camera& camera = scene.cameras.at(0);
    EXPECT_NEAR(half_extent(camera, 768 / 576.0).x, 0.346133, 1e-5);
    EXPECT_THAT(axes_of(camera).right, is_about({-1, 0, 0}));
}

TEST_F(Mitsuba, TheFirstSensorGivesTheHints) {
    const Scene scene = import(R"(<integrator type='direct'/>
        <sensor type='perspective' id='a'><float name='fov' value='30'/><string name='fov_axis' value='smaller'/>
            <sampler type='stratified'><integer name='sample_count' value='49'/></sampler>
            <film type='hdrfilm'><integer name='width' value='20'/><integer name='height' value='10'/>
                <rfilter type='tent'/></film></sensor>
        <sensor type='orthographic' id='b'/>)");
    EXPECT_EQ(scene.hints->resolution, glm::ivec2(20, 10));
    EXPECT_EQ(scene.hints->samples, 49);
    EXPECT_EQ(scene.hints->filter, PixelFilter::tent);
    EXPECT_EQ(scene.hints->max_bounces, 1);
    EXPECT_EQ(scene.cameras.at(0).fov_axis, FovAxis::shorter);
    EXPECT_EQ(scene.cameras.at(1).name, "b");
}

TEST_F(Mitsuba, SpectraDependOnWhetherTheyAreLight) {
    scratch.write("ramp.spd", "# nm value\n400 0.1#blue 1\n550 0.5\n\n700 0.9\n");
    const auto both = [&](const std::string& spectrum) {
        return material_of("<bsdf type='diffuse'><spectrum name='reflectance' " + spectrum + "/></bsdf>" +
                           "<emitter type='area'><spectrum name='radiance' " + spectrum + "/></emitter>");
    };
    const Material flat = both("value='0.5'");
    EXPECT_THAT(flat.lobes.at(0).color.factor, is_about({0.5, 0.5, 0.5}));
    EXPECT_THAT(flat.emission.factor, is_about({0.6024, 0.4741, 0.4545}, 1e-3));
    for (const char* ramp : {"value='400:0.1, 550:0.5, 700:0.9'", "filename='ramp.spd'"}) {
        EXPECT_THAT(both(ramp).lobes.at(0).color.factor, is_about({0.7429, 0.4811, 0.2083}, 3e-3));
        EXPECT_THAT(both(ramp).emission.factor, is_about({0.8722, 0.4587, 0.1813}, 3e-3));
    }
}

TEST_F(Mitsuba, AShapeWithoutABsdfIsGreyUnlessItEmits) {
    EXPECT_THAT(material_of("").lobes.at(0).color.factor, is_about({0.5, 0.5, 0.5}));
    EXPECT_EQ(material_of("").sides, Sides::front);
    EXPECT_THAT(material_of("<emitter type='area'/>").lobes, IsEmpty());
}

TEST_F(Mitsuba, MasksMultiplyButLeaveEmissionWhole) {
    const std::string masks = R"(<bsdf type='mask'><bsdf type='twosided'><bsdf type='mask'>
        <rgb name='opacity' value='1, 0.2, 0'/><bsdf type='diffuse'/></bsdf></bsdf></bsdf>)";
    EXPECT_FLOAT_EQ(material_of(masks).opacity.factor.x, 0.2f);
    EXPECT_EQ(material_of(masks).sides, Sides::both);
    EXPECT_EQ(material_of(masks + "<emitter type='area'/>").opacity.factor.x, 1);
    EXPECT_TRUE(material_of("<bsdf type='null'/>").boundary_only);
}

TEST_F(Mitsuba, StoredNormalsDecideTheFront) {
    scratch.write("a.obj", triangle_obj + "vn 0 0 -1\nf 1//1 2//1 3//1");
    const std::string shape = "<shape type='obj'><string name='filename' value='a.obj'/>";
    const std::string mirror = "<transform name='to_world'><scale x='-1'/></transform>";
    const std::string flat = "<boolean name='face_normals' value='true'/>";
    EXPECT_LT(winding_z(import(shape + "</shape>")), 0);
    EXPECT_LT(winding_z(import(shape + mirror + "</shape>")), 0);
    EXPECT_GT(winding_z(import(shape + flat + "</shape>")), 0);
    EXPECT_LT(winding_z(import(shape + flat + mirror + "</shape>")), 0);
}

TEST_F(Mitsuba, InstancesShareMeshesAndAGroupIsNotDrawn) {
    const Scene scene = import(R"(
        <shape type='shapegroup' id='g'><shape type='cube' id='box'>
            <transform name='to_world'><scale value='2'/></transform></shape></shape>
        <shape type='instance' id='a'><ref id='g'/></shape>
        <shape type='instance' id='b'><ref id='g'/><transform name='to_world'><translate y='7'/></transform></shape>)");
    ASSERT_EQ(scene.objects.size(), 2);
    EXPECT_EQ(scene.meshes.size(), 1);
    EXPECT_EQ(scene.objects[1].name, "b/box");
    EXPECT_THAT(placed(scene.objects[1], {1, 1, 1}), is_about({2, 9, 2}));
}

TEST_F(Mitsuba, MediaNeedAnIntegratorThatRendersThem) {
    const std::string fog = R"(<shape type='sphere'><medium type='homogeneous' name='interior'>
        <float name='scale' value='4'/><phase type='hg'/></medium></shape>)";
    const Scene scene = import("<integrator type='volpath'/>" + fog);
    EXPECT_THAT(scene.media.at(0).scattering, is_about({3, 3, 3}));
    EXPECT_THAT(scene.media.at(0).absorption, is_about({1, 1, 1}));
    EXPECT_EQ(scene.media.at(0).anisotropy, 0.8f);
    EXPECT_EQ(scene.objects.at(0).media->outside, none);

    EXPECT_THAT(import("<integrator type='path'/>" + fog).media, IsEmpty());
    EXPECT_THAT(warnings.lines(), ElementsAre(HasSubstr("volpath")));
}

TEST_F(Mitsuba, WhatIsNotSupportedIsNamedOnce) {
    const Scene scene = import(R"(<shape type='sdfgrid'><string name='filename' value='a.vol'/></shape>
        <shape type='sdfgrid'/>
        <shape type='sphere'><bsdf type='measured'><string name='filename' value='a.bsdf'/></bsdf></shape>
        <shape type='sphere'><bsdf type='diffuse'><float name='reflectence' value='1'/></bsdf></shape>
        <shape type='cube'><medium name='interior' type='heterogeneous'><volume name='sigma_t' type='gridvolume'/></medium></shape>
        <emitter type='sunsky'/><bsdf type='hair' id='never_used'/>)");
    EXPECT_EQ(scene.objects.size(), 3);
    EXPECT_EQ(scene.suns.size(), 1);
    EXPECT_THAT(warnings.lines(),
                ElementsAre(HasSubstr("scene.xml:2: the shape \"sdfgrid\" is not supported; it is left out"),
                            HasSubstr("scene.xml:4: the bsdf \"measured\""), HasSubstr("\"heterogeneous\""),
                            HasSubstr("\"gridvolume\""), HasSubstr("\"sunsky\""),
                            HasSubstr("scene.xml:5: \"reflectence\" in the diffuse bsdf is ignored")));
}

TEST_F(Mitsuba, AMissingTextureLeavesTheDefault) {
    const Material& material = material_of(R"(<bsdf type='diffuse'><texture name='reflectance' type='bitmap'>
        <string name='filename' value='gone.png'/></texture></bsdf>)");
    EXPECT_EQ(material.lobes.at(0).color.texture, none);
    EXPECT_THAT(warnings.lines(), ElementsAre(HasSubstr("gone.png")));
}

TEST_F(MitsubaCorpus, TheBenchmarkScenesLoadWhole) {
    const std::vector<std::pair<std::string, uint64_t>> triangle_counts{{"cornell-box", 36},
                                                                        {"veach-mis", 52},
                                                                        {"veach-ajar", 382'690},
                                                                        {"staircase", 262'663},
                                                                        {"kitchen", 1'443'517}};
    for (const auto& [name, triangles] : triangle_counts) {
        const auto folder = unpack_corpus_scene(name, scratch);
        if (!folder) GTEST_SKIP() << "the sample data is not here";
        const Scene scene = import_scene(*folder / "scene.xml", {}, warnings);
        EXPECT_EQ(count_triangles(scene), triangles) << name;
        EXPECT_TRUE(has_light(scene)) << name;
    }
    EXPECT_THAT(warnings.lines(), IsEmpty());
}

}  // namespace
}  // namespace tintype::test
