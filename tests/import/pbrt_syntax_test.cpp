#include <cstdlib>
#include <glm/trigonometric.hpp>

#include "pbrt_fixture.h"

namespace tintype {
namespace {

using test::near;
using ::testing::ElementsAre;
using ::testing::HasSubstr;
using PbrtSyntax = test::PbrtFile;
using PbrtView = test::PbrtFile;

glm::dvec3 origin_of(const Scene& scene, size_t object) { return scene.objects.at(object).to_world[3]; }

TEST_F(PbrtSyntax, TakesCommentsBareValuesAndAnyLineEnding) {
    const Scene scene = load(
        "\xef\xbb\xbf# \"open\rOption \"bool wavefront\" true\r\nWorldBegin#here\n\t"
        "Shape\"sphere\"\" float  radius \"[+2e0]\nShape \"sphere\" \"float radius\" .5");
    EXPECT_EQ(scene.objects.at(0).to_world[0].x, 2);
    EXPECT_EQ(scene.objects.at(1).to_world[0].x, 0.5);
    EXPECT_FALSE(scene.hints->repair_normals);
    EXPECT_THAT(warnings.lines(), ElementsAre());
}

TEST_F(PbrtSyntax, TheLastTransformActsFirst) {
    const Scene scene = world(R"(
        AttributeBegin Translate 1 0 0  Rotate 90 0 0 1  Scale 2 2 2  Translate 1 0 0  CoordinateSystem "mark"
            Shape "sphere"
        AttributeEnd
        Shape "sphere"
        Transform [0 1 0 0  -1 0 0 0  0 0 1 0  4 5 6 1]  ConcatTransform [1 0 0 0  0 1 0 0  0 0 1 0  1 0 0 1]
        Shape "sphere"
        CoordSysTransform "mark" Shape "sphere"
        Identity ActiveTransform EndTime Translate 9 9 9 ActiveTransform All Translate 0 0 1 Shape "sphere")");
    EXPECT_TRUE(near(origin_of(scene, 0), {1, 2, 0}));
    EXPECT_TRUE(near(origin_of(scene, 1), {0, 0, 0}));
    EXPECT_TRUE(near(origin_of(scene, 2), {4, 6, 6}));
    EXPECT_TRUE(near(origin_of(scene, 3), {1, 2, 0}));
    EXPECT_TRUE(near(origin_of(scene, 4), {0, 0, 1}));
    EXPECT_THAT(warnings.lines(), ElementsAre(HasSubstr("motion blur")));
}

TEST_F(PbrtSyntax, IncludeSharesTheStateAndImportDoesNot) {
    scratch.write("parts/move.pbrt", "Translate 1 0 0");
    scratch.write("parts/outer.pbrt", R"(Include "parts/move.pbrt")");
    ASSERT_EQ(std::system(("gzip '" + (scratch / "parts/outer.pbrt").string() + "'").c_str()), 0);
    const Scene scene = world(R"(Include "parts/outer.pbrt.gz" Import "parts\move.pbrt" Shape "sphere")");
    EXPECT_TRUE(near(origin_of(scene, 0), {1, 0, 0}));
    EXPECT_EQ(scene.sources.size(), 3);
}

TEST_F(PbrtSyntax, NamesMayBeUsedBeforeTheyAreDefined) {
    const Scene scene = world(R"(
        Translate 0 5 0 ObjectInstance "pair" Translate 0 5 0 ObjectInstance "pair" Identity
        ObjectBegin "pair" NamedMaterial "red" Shape "disk" Translate 1 0 0 Shape "disk" "float radius" 3 ObjectEnd
        MakeNamedMaterial "red" "string type" "diffuse" "texture reflectance" "paint"
        Texture "paint" "spectrum" "constant" "rgb value" [1 0 0])");
    ASSERT_EQ(scene.objects.size(), 4);
    EXPECT_EQ(scene.meshes.size(), 1);
    EXPECT_TRUE(near(origin_of(scene, 3), {1, 10, 0}));
    EXPECT_EQ(scene.materials.at(scene.objects[3].material).lobes.at(0).color.factor, glm::vec3(1, 0, 0));
}

TEST_F(PbrtSyntax, AttributeSetsDefaultsWithinItsBlock) {
    const Scene scene = world(R"(AttributeBegin Attribute "shape" "float radius" 3
        Shape "sphere" Shape "sphere" "float radius" 4 AttributeEnd Shape "sphere")");
    EXPECT_EQ(scene.objects.at(0).to_world[0].x, 3);
    EXPECT_EQ(scene.objects.at(1).to_world[0].x, 4);
    EXPECT_EQ(scene.objects.at(2).to_world[0].x, 1);
}

TEST_F(PbrtSyntax, AnUnknownParameterIsNamedOnce) {
    world("Shape \"sphere\"\n\"float radios\" 2 Shape \"sphere\" \"float radios\" 3");
    EXPECT_THAT(warnings.lines(), ElementsAre(HasSubstr("scene.pbrt:2: the parameter \"radios\"")));
}

TEST_F(PbrtSyntax, BadFilesNameThePlaceAndTheCause) {
    scratch.write("loop.pbrt", R"(Include "./loop.pbrt")");
    const std::string triangle = R"(Shape "trianglemesh" "point3 P" [0 0 0 1 0 0 0 1 0] )";
    const std::pair<std::string, std::string> cases[] = {
        {"\r\n\r\nShap \"sphere\"", "scene.pbrt:3: \"Shap\" is not a directive; did you mean Shape?"},
        {R"(Shape "spere")", R"(did you mean "sphere"?)"},
        {R"(Shape "sphere)", "string is still open"},
        {R"(Shape "sphere" "float radius" [1)", "cut short"},
        {R"(Shape "sphere" "float radius" 1,5)", "decimal points"},
        {R"(Shape "sphere" "float radius" -1)", "out of range"},
        {R"(Shape "sphere" "string radius" "big")", "must be one number"},
        {R"(Shape "sphere" "radius" 1)", "is not a parameter"},
        {R"(Translate nan 0 0)", "not a finite number"},
        {"Translate 0 0 -1.#IND00", "\"-1.#IND00\" is not a finite number"},
        {R"(Translate 1e39 0 0)", "not a finite number"},
        {R"(Shape "curve" "point3 P" [0 0 0 1 0 0 2 0 0 3 0 0] "string basis" "b-spline")", "use bezier or bspline"},
        {R"(Scale 1 0 1 Shape "sphere")", "scales an axis to nothing"},
        {R"(LookAt 0 0 0  0 1 0  0 1 0)", "along its up vector"},
        {R"(Camera "perspective")", "comes after WorldBegin"},
        {R"(AttributeEnd)", "closes nothing"},
        {R"(AttributeBegin)", "never closed"},
        {R"(ObjectBegin "a" AttributeEnd)", "meets the ObjectBegin"},
        {R"(ObjectBegin "a" ObjectInstance "a" ObjectEnd)", "inside an object"},
        {R"(ObjectInstance "a")", R"(no object named "a")"},
        {R"(NamedMaterial "a" Shape "sphere")", R"(no material named "a")"},
        {R"(MediumInterface "a" "" Shape "sphere")", R"(no medium named "a")"},
        {R"(Include "loop.pbrt")", "includes itself"},
        {R"(Include "absent.pbrt")", "is missing"},
        {R"(Shape "plymesh" "string filename" "absent.ply")", "is missing"},
        {R"(Shape "plymesh" "string filename" "loop.pbrt")", "loop.pbrt: this is not a PLY file"},
        {triangle + R"("integer indices" [0 1 3])", "not one of the 3 vertices"},
        {triangle + R"("integer indices" [0 1])", "a multiple of 3"},
        {R"(Shape "loopsubdiv" "point3 P" [0 0 0 1 0 0 0 1 0] "integer levels" 99)", "fewer levels"},
        {R"(Material "difuse" Shape "sphere")", "diffuse"},
        {R"(Material "diffuse" "rgb reflectance" [1 -1 1] Shape "sphere")", "is negative"},
        {R"(Material "diffuse" "spectrum reflectance" [500 1 400 1] Shape "sphere")", "do not increase"},
        {R"(Texture "a" "float" "scale" "texture tex" "a" Shape "sphere" "texture alpha" "a")", "uses itself"},
        {R"(MakeNamedMaterial "a" "string type" "mix" "string materials" ["a" "a"] NamedMaterial "a" Shape "sphere")",
         "mixes itself"},
        {R"(LightSource "point" "rgb I" [1e30 1 1] "float scale" 1e30)", "more than 1e30"},
    };
    for (const auto& [text, message] : cases) EXPECT_THAT(error_of("WorldBegin " + text), HasSubstr(message)) << text;
    EXPECT_THAT(error_of(""), HasSubstr("no WorldBegin"));
    EXPECT_THAT(error_of(R"(Film "rgb" "integer xresolution" 0 WorldBegin)"), HasSubstr("out of range"));
}

TEST_F(PbrtView, DegenerateViewsAndAbsurdSettingsAreRefused) {
    const std::pair<std::string, std::string> cases[] = {
        {R"(Scale 1 0 1 Camera "perspective")", "scales an axis to nothing"},
        {R"(Translate 1e18 0 0 Scale 1e-9 1e-9 1e-9 Camera "perspective")", "too large or not finite"},
        {R"(Camera "perspective" "float fov" 180)", "out of range"},
        {R"(Camera "perspective" "float screenwindow" [-1e30 1e30 -1e30 1e30])", "too wide or too narrow"},
        {R"(Camera "orthographic" "float screenwindow" [0 1e-30 0 1e-30])", "too wide or too narrow"},
        {R"(Film "rgb" "integer yresolution" 1e9)", "out of range"},
        {R"(Sampler "halton" "integer pixelsamples" 1e10)", "out of range"},
        {R"(Integrator "path" "integer maxdepth" -1)", "out of range"},
    };
    for (const auto& [text, cause] : cases) {
        EXPECT_THAT(error_of(text + " WorldBegin"), testing::AllOf(HasSubstr("scene.pbrt:1: "), HasSubstr(cause)))
            << text;
    }
}

TEST_F(PbrtView, WhatWouldBeBlackIsNamed) {
    load(R"(Camera "perspective" "float shutterclose" 0 WorldBegin LightSource "point" "spectrum I" [0.4 1 0.7 1])");
    EXPECT_THAT(warnings.lines(), ElementsAre(HasSubstr("lets in no light"), HasSubstr("outside visible light")));
}

TEST_F(PbrtView, TheCameraIsLeftHandedUnlessMirrored) {
    const std::string view = R"(LookAt 0 -5 1  0 0 0  0 0 1 Camera "perspective" "float fov" 30 WorldBegin)";
    const Camera plain = load(view).cameras.at(0), mirrored = load("Scale -1 1 1 " + view).cameras.at(0);
    EXPECT_TRUE(near(plain.eye, {0, -5, 1}));
    EXPECT_TRUE(near(plain.up, {0, 0, 1}));
    EXPECT_TRUE(near(axes_of(plain).forward, glm::normalize(glm::dvec3(0, 5, -1))));
    EXPECT_TRUE(near(axes_of(plain).right, {-1, 0, 0}));
    EXPECT_TRUE(near(axes_of(mirrored).right, {1, 0, 0}));
    EXPECT_NEAR(half_extent(plain, 2).y, std::tan(glm::radians(15.0)), 1e-12);
    EXPECT_NEAR(half_extent(plain, 0.5).x, std::tan(glm::radians(15.0)), 1e-12);
}

TEST_F(PbrtView, WindowsAndLensesFollowTheCamerasScale) {
    const Camera flat = load(R"(Film "rgb" "integer xresolution" 100 "integer yresolution" 200 Scale .5 .5 .5
        Camera "orthographic" "float screenwindow" [-3 3 -6 6] "float lensradius" 0.1 "float focaldistance" 4
        WorldBegin)")
                            .cameras.at(0);
    EXPECT_EQ(flat.projection, Projection::orthographic);
    EXPECT_TRUE(near({half_extent(flat, 0.5), 0}, {6, 12, 0}));
    EXPECT_DOUBLE_EQ(flat.aperture_radius, 0.2);
    EXPECT_EQ(flat.focus_distance, 8);
    EXPECT_THAT(warnings.lines(), ElementsAre());

    load(R"(Camera "perspective" "float screenwindow" [0 1 0 1] WorldBegin)");
    EXPECT_THAT(warnings.lines(), ElementsAre(HasSubstr("shifted or stretched")));
}

TEST_F(PbrtView, HintsHavePbrtsDefaults) {
    const Settings defaults = *world("").hints;
    EXPECT_EQ(defaults.resolution, glm::ivec2(1280, 720));
    EXPECT_EQ(defaults.max_bounces, 5);
    EXPECT_EQ(defaults.filter, PixelFilter::gaussian);

    const Settings given = *load(R"(Sampler "stratified" "integer xsamples" 3 "bool jitter" "false"
        Integrator "bdpt" "integer maxdepth" 9 PixelFilter "box" WorldBegin)")
                                .hints;
    EXPECT_EQ(given.samples, 12);
    EXPECT_EQ(given.max_bounces, 9);
    EXPECT_EQ(given.filter, PixelFilter::box);
}

TEST_F(PbrtView, SensitivityShutterAndWhiteBalanceScaleTheLights) {
    const Scene scene = load(R"(Film "rgb" "float iso" 400 Camera "perspective" "float shutterclose" 0.5 WorldBegin
        LightSource "infinite" AreaLightSource "diffuse" Shape "sphere")");
    EXPECT_EQ(scene.environment->radiance, glm::vec3(2));
    EXPECT_EQ(scene.materials.at(scene.objects.at(0).material).emission.factor, glm::vec3(2));

    const Scene balanced =
        load(R"(Film "rgb" "float whitebalance" 5000 WorldBegin LightSource "infinite" "spectrum L" "stdillum-D50")");
    EXPECT_TRUE(near(balanced.environment->radiance, glm::dvec3(1), 2e-3));
}

}  // namespace
}  // namespace tintype
