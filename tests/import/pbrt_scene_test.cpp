#include <array>
#include <bit>
#include <cmath>
#include <glm/matrix.hpp>
#include <numbers>

#include "core/files.h"
#include "image/write_image.h"
#include "import/spectra.h"
#include "pbrt_fixture.h"

namespace tintype {
namespace {

using std::numbers::pi;
using test::near;
using ::testing::ElementsAre;
using ::testing::HasSubstr;
using PbrtShapes = test::PbrtFile;
using PbrtLights = test::PbrtFile;

struct Measures {
    double area = 0;
    glm::dvec3 facing{0};  // the integral of the normal
    double volume = 0;     // of the cone to the origin; negative if the shape faces inwards
};

Measures measure(const Scene& scene) {
    const Object& object = scene.objects.at(0);
    const Mesh& mesh = scene.meshes.at(object.mesh);
    const auto place = [&](uint32_t i) { return glm::dvec3(object.to_world * glm::dvec4(mesh.positions.at(i), 1)); };
    Measures sum;
    for (const glm::uvec3 t : mesh.triangles) {
        const glm::dvec3 normal = glm::cross(place(t.y) - place(t.x), place(t.z) - place(t.x)) / 2.0;
        sum = {sum.area + glm::length(normal), sum.facing + normal, sum.volume + glm::dot(normal, place(t.x)) / 3};
    }
    return sum;
}

const Material& material_of(const Scene& scene) { return scene.materials.at(scene.objects.at(0).material); }

TEST_F(PbrtShapes, QuadricsHaveTheirAreasAndFaceOutwards) {
    const Measures dome = measure(world(R"(Shape "sphere" "float radius" 2 "float zmin" 1 "float phimax" 180)"));
    EXPECT_NEAR(dome.area, 2 * pi, 2e-3);
    EXPECT_NEAR(dome.facing.z, 1.5 * pi, 2e-3);
    EXPECT_GT(dome.facing.y, 1);

    const Measures ring = measure(world(R"(Shape "disk" "float radius" 2 "float innerradius" 1 "float height" 3)"));
    EXPECT_TRUE(near(ring.facing, {0, 0, 3 * pi}, 2e-3));
    EXPECT_NEAR(ring.volume, 3 * pi, 2e-3);

    const Measures wall = measure(world(R"(Shape "cylinder" "float radius" 2 "float zmax" 2 "float phimax" 90)"));
    EXPECT_NEAR(wall.area, 3 * pi, 2e-3);
    EXPECT_TRUE(near(wall.facing, {6, 6, 0}, 2e-3));
    EXPECT_EQ(world(R"(Shape "sphere")").objects.at(0).mesh, unit_sphere);
}

TEST_F(PbrtShapes, NormalsDecideTheFrontOfAMesh) {
    const std::string triangle = R"(Shape "trianglemesh" "point3 P" [0 0 0 2 0 0 0 1 0] )";
    EXPECT_TRUE(near(measure(world(triangle)).facing, {0, 0, 1}));
    EXPECT_TRUE(near(measure(world(triangle + R"("normal N" [0 0 -1 0 0 -1 0 0 -1])")).facing, {0, 0, -1}));
    EXPECT_TRUE(world("ReverseOrientation " + triangle).objects.at(0).inside_out);
}

TEST_F(PbrtShapes, ATwistedPatchIsCurved) {
    EXPECT_EQ(world(R"(Shape "bilinearmesh" "point3 P" [0 0 0 1 0 0 0 1 0 1 1 0])").meshes.at(0).triangles.size(), 2);
    const Measures saddle = measure(world(R"(Shape "bilinearmesh" "point3 P" [0 0 0 1 0 0 0 1 0 1 1 1])"));
    EXPECT_NEAR(saddle.area, 1.2808, 1e-3);  // of z = x y; two triangles would have 1.37 or 1.41
    EXPECT_NEAR(saddle.facing.z, 1, 1e-6);
}

TEST_F(PbrtShapes, LoopSubdivisionReachesTheLimitSurfaceAtEveryLevel) {
    for (const int levels : {0, 1, 3}) {
        const Scene scene = world(R"(Shape "loopsubdiv" "point3 P" [1 0 0 0 1 0 0 0 1 -1 0 0 0 -1 0 0 0 -1]
            "integer indices" [0 1 2 1 3 2 3 4 2 4 0 2 1 0 5 3 1 5 4 3 5 0 4 5] "integer levels" )" +
                                  std::to_string(levels));
        EXPECT_EQ(scene.meshes.at(0).triangles.size(), 8 << 2 * levels);
        EXPECT_TRUE(near(scene.meshes[0].positions[0], {0.5, 0, 0}));
        EXPECT_TRUE(near(scene.meshes[0].normals[0], {-1, 0, 0}));
    }
    const Scene open = world(R"(Shape "loopsubdiv" "point3 P" [0 0 0 6 0 0 0 6 0] "integer levels" 4)");
    EXPECT_TRUE(near(open.meshes.at(0).positions[0], {1, 1, 0}, 2e-3));  // (1, 4, 1) / 6 of the B-spline's points
}

TEST_F(PbrtShapes, ACurveIsATubeOfItsWidth) {
    const Measures tube = measure(world(R"(Shape "curve" "string basis" "bspline" "float width" 0.1
        "point3 P" [0 0 0 1 0 0 2 0 0 3 0 0 4 0 0])"));
    EXPECT_NEAR(tube.area, pi * 0.1 * 2, 1e-5);
    EXPECT_THAT(warnings.lines(), ElementsAre(HasSubstr("tube")));
}

TEST_F(PbrtShapes, MediaLieOnEitherSide) {
    const Scene scene = load(R"(
        MakeNamedMedium "fog" "string type" "homogeneous" "rgb sigma_a" [1 2 3] "float scale" 2 "float g" 0.5
        MediumInterface "" "fog" Camera "perspective" WorldBegin
        MakeNamedMedium "milk" "string type" "homogeneous" "string preset" "Wholemilk"
        MediumInterface "milk" "fog" Material "interface" Shape "sphere" MediumInterface "fog" Shape "sphere")");
    const Medium& fog = scene.media.at(*scene.camera_medium);
    EXPECT_EQ(fog.absorption, glm::vec3(2, 4, 6));
    EXPECT_EQ(fog.scattering, glm::vec3(2));
    EXPECT_EQ(fog.anisotropy, 0.5);
    EXPECT_EQ(scene.objects.at(0).media->outside, scene.camera_medium);
    EXPECT_TRUE(near(scene.media.at(scene.objects[0].media->inside).scattering, {2.55, 3.21, 3.77}));
    EXPECT_TRUE(material_of(scene).boundary_only);
    EXPECT_FALSE(scene.objects.at(1).media);
}

class PbrtMaterials : public test::PbrtFile {
protected:
    Lobe lobe_of(const std::string& text, size_t index = 0) {
        return material_of(world(text + R"( Shape "sphere")")).lobes.at(index);
    }
};

TEST_F(PbrtMaterials, SpectraBecomeRgb) {
    const auto color = [&](const std::string& text) { return lobe_of(R"(Material "diffuse" )" + text).color.factor; };
    scratch.write("red.spd", "# nm value\n300 0\n590 0 600 1\n900 1");
    EXPECT_TRUE(near(color(R"("spectrum reflectance" [300 .3 900 .3])"), glm::dvec3(0.3)));
    EXPECT_GT(color(R"("spectrum reflectance" "red.spd")").r, 0.75);
    EXPECT_LT(color(R"("spectrum reflectance" "red.spd")").g, 0.02);
    EXPECT_EQ(color(R"("rgb reflectance" [2 1 0.5])"), glm::vec3(1, 1, 0.5));
    EXPECT_TRUE(near(lobe_of(R"(ColorSpace "aces2065-1" Material "diffuse" "rgb reflectance" [.4 .4 .4])").color.factor,
                     glm::dvec3(0.4)));
}

TEST_F(PbrtMaterials, NamedGlassesAndMetalsHaveTheirIndices) {
    const LobeModel flint = lobe_of(R"(Material "dielectric" "spectrum eta" "glass-F11")").model;
    EXPECT_NEAR(flint.ior, 1.785, 1e-3);
    EXPECT_NEAR(20 / flint.dispersion, 25.7, 0.1);
    EXPECT_NEAR(lobe_of(R"(Material "dielectric" "spectrum eta" [400 1.6 700 1.5])").model.ior, 1.5375, 1e-4);

    const Lobe copper = lobe_of(R"(Material "conductor")");
    const glm::vec3 n = copper.eta.factor, k = copper.k.factor;
    EXPECT_TRUE(
        near(((n - 1.0f) * (n - 1.0f) + k * k) / ((n + 1.0f) * (n + 1.0f) + k * k), {0.955, 0.638, 0.538}, 2e-3));
    EXPECT_EQ(named_conductor("na_palik")->k, named_conductor("Na")->k);
    EXPECT_EQ(named_dielectric("water"), 1.333f);
    EXPECT_FALSE(named_conductor("wood"));
}

TEST_F(PbrtMaterials, RoughnessIsRemappedAndMayDifferByAxis) {
    const Lobe brushed = lobe_of(R"(Material "conductor" "float roughness" 0.2 "float vroughness" 0.3)");
    EXPECT_EQ(brushed.model.roughness_scale, RoughnessScale::square_root);
    EXPECT_FALSE(brushed.model.keep_energy);
    EXPECT_EQ(brushed.roughness.factor.x, 0.2f);
    EXPECT_EQ(brushed.roughness_v->factor.x, 0.3f);

    const Lobe base = lobe_of(R"(Material "coateddiffuse" "bool remaproughness" false "integer maxdepth" 6)", 1);
    EXPECT_EQ(base.model.roughness_scale, RoughnessScale::alpha);
    EXPECT_EQ(base.model.coat_bounces, 3);
}

TEST_F(PbrtMaterials, EachStandInWarnsOnce) {
    for (const std::string type : {"subsurface", "hair", "measured", "coatedconductor"}) {
        const glm::vec3 color = lobe_of("Material \"" + type + "\"", 1).color.factor;
        EXPECT_TRUE(color.r > 0 && color.r <= 1) << type;
        EXPECT_THAT(warnings.lines(), ElementsAre(HasSubstr(type)));
    }
    lobe_of(R"(Texture "t" "spectrum" "marble" "float variation" 1 Material "diffuse" "texture reflectance" "t")");
    EXPECT_THAT(warnings.lines(), ElementsAre(HasSubstr("marble")));
    lobe_of(
        R"(Texture "t" "spectrum" "imagemap" "string filename" "a.png" Material "diffuse" "texture reflectance" "t")");
    EXPECT_THAT(warnings.lines(), ElementsAre(HasSubstr("\"a.png\" is missing")));
}

TEST_F(PbrtMaterials, AFloatImageIsItsAlphaIfItHasAny) {
    const auto channel = [&](float alpha) {
        write_image(scratch / "a.exr", FloatImage({2, 2}, {0.1, 0.1, 0.1, alpha}));
        const Scene scene =
            world(R"(Texture "t" "float" "imagemap" "string filename" "a.exr" Shape "disk" "texture alpha" "t")");
        return std::get<ImageTexture>(scene.textures.at(material_of(scene).opacity.texture)).channel;
    };
    EXPECT_EQ(channel(0.5), Channel::alpha);
    EXPECT_EQ(channel(1), Channel::average);
}

TEST(Spectra, BlackBodiesLieOnThePlanckianLocus) {
    const auto unit = [](glm::dvec3 color) { return color / luminance_of(color); };
    EXPECT_TRUE(near(unit(blackbody_to_rgb(2856)), chromaticity_to_rgb(0.44757, 0.40745), 0.015));
    EXPECT_TRUE(near(unit(blackbody_to_rgb(6500)), chromaticity_to_rgb(0.3135, 0.3237), 0.015));
    EXPECT_NEAR(blackbody_peak(5000), 12799, 2);
    // Platinum freezes at 2042 K, and its 60 cd / cm^2 once defined the candela.
    EXPECT_NEAR(luminance_of(blackbody_to_rgb(2042)) * 106.857 * 683, 6e5, 1e4);
}

TEST_F(PbrtLights, OnlyRgbKeepsItsBrightness) {
    const auto color = [&](const std::string& text) { return glm::dvec3(world(text).point_lights.at(0).intensity); };
    EXPECT_EQ(color(R"(LightSource "point" "rgb I" [1 2 3] "float scale" 2)"), glm::dvec3(2, 4, 6));
    EXPECT_NEAR(luminance_of(color(R"(LightSource "point" "blackbody I" 3000 "float scale" 5)")), 5, 1e-4);
    EXPECT_TRUE(near(color(R"(LightSource "point" "spectrum I" [300 70 900 70])"), {1.205, 0.948, 0.909}, 2e-3));
    EXPECT_TRUE(
        near(color(R"(ColorSpace "rec2020" LightSource "point" "rgb I" [1 .5 .5])"), {1.3302, 0.4377, 0.4909}, 1e-3));
}

TEST_F(PbrtLights, PowerAndIlluminanceSetTheScale) {
    const Scene scene = world(R"(
        LightSource "point" "float power" 8
        LightSource "infinite" "float illuminance" 3
        Rotate 90 1 0 0
        LightSource "spot" "float power" 2 "float coneangle" 90 "float conedeltaangle" 30 "point3 from" [0 0 -1]
        LightSource "distant" "float illuminance" 7
        AreaLightSource "diffuse" "float power" 10 "bool twosided" true Shape "disk" "float radius" 2
        Shape "trianglemesh" "point3 P" [0 0 0 1 0 0 1 1 0 0 1 0] "integer indices" [0 1 2 0 2 3])");
    EXPECT_NEAR(scene.point_lights.at(0).intensity.r, 8 / (4 * pi), 1e-6);
    EXPECT_NEAR(scene.environment->radiance.r, 3 / pi, 1e-6);
    EXPECT_NEAR(scene.point_lights.at(1).intensity.r, 2 / (1.5 * pi), 1e-6);
    EXPECT_TRUE(near(scene.point_lights[1].position, {0, 1, 0}));
    EXPECT_TRUE(near(scene.point_lights[1].cone->direction, {0, -1, 0}));
    EXPECT_TRUE(near(scene.suns.at(0).to_sun, {0, 1, 0}));
    EXPECT_EQ(scene.suns[0].irradiance.r, 7);
    EXPECT_NEAR(material_of(scene).emission.factor.r, 10 / (2 * pi * 4 * pi), 1e-6);
    EXPECT_NEAR(scene.materials.at(scene.objects.at(1).material).emission.factor.r, 10 / pi, 1e-6);  // each triangle's
    EXPECT_THAT(warnings.lines(), ElementsAre());
}

/// Clarberg's mapping from the square to the sphere, which the importer only ever inverts.
glm::dvec3 direction_at(glm::dvec2 square) {
    const glm::dvec2 p = 2.0 * square - 1.0;
    const double beyond = 1 - std::abs(p.x) - std::abs(p.y), radius = 1 - std::abs(beyond);
    const double phi = ((std::abs(p.y) - std::abs(p.x)) / radius + 1) * pi / 4,
                 across = radius * std::sqrt(2 - radius * radius);
    return {std::copysign(std::cos(phi), p.x) * across, std::copysign(std::sin(phi), p.y) * across,
            std::copysign(1 - radius * radius, beyond)};
}

/// The integrals of the red radiance, and of that times the direction.
std::pair<double, glm::dvec3> integrate(const Environment& environment) {
    const FloatImage& image = environment.image;
    const double step = pi / image.size.y;
    std::pair<double, glm::dvec3> sum{0, glm::dvec3(0)};
    for (int y = 0; y < image.size.y; ++y) {
        for (int x = 0; x < image.size.x; ++x) {
            const double theta = (y + 0.5) * step, phi = (x + 0.5) * step - pi;
            const double light = image.at(x, y).r * environment.radiance.r * std::sin(theta) * step * step;
            sum.first += light;
            sum.second +=
                light * glm::dvec3(std::sin(theta) * std::sin(phi), std::cos(theta), -std::sin(theta) * std::cos(phi));
        }
    }
    return {sum.first, environment.to_world * sum.second};
}

TEST_F(PbrtLights, ASunOfOneTexelKeepsItsEnergyAndItsPlace) {
    constexpr int size = 256;
    for (const glm::ivec2 texel : {glm::ivec2(150, 71), {128, 128}, {0, 0}, {255, 100}, {30, 220}, {64, 64}}) {
        FloatImage image({size, size}, {0, 0, 0, 1});
        image.at(texel.x, texel.y).r = size * size / (4 * pi);
        write_image(scratch / "sun.pfm", image);
        const auto [energy, direction] =
            integrate(*world(R"(Scale 1 -1 1 LightSource "infinite" "string filename" "sun.pfm")").environment);
        EXPECT_NEAR(energy, 1, 0.01) << texel.x;
        EXPECT_TRUE(near(direction / energy,
                         direction_at((glm::dvec2(texel) + 0.5) / double{size}) * glm::dvec3(1, -1, 1), 3e-3));
    }
}

TEST_F(PbrtLights, ASkyHasThePrimariesOfItsFile) {
    using namespace std::string_literals;
    // A string attribute with the same length holds the place, so that the file's offsets stay right.
    const std::string holder = "chromaticities\0string\0\x28\0\0\0"s + std::string(40, '-');
    write_image(scratch / "sky.exr", FloatImage({2, 2}, {1, 0.5, 0.5, 1}), {},
                {.attributes = {{"chromaticities", std::string(40, '-')}}});
    std::string bytes = read_file(scratch / "sky.exr");
    const auto rec2020 =
        std::bit_cast<std::array<char, 32>>(std::array{0.708f, 0.292f, 0.17f, 0.797f, 0.131f, 0.046f, 0.3127f, 0.329f});
    bytes.replace(bytes.find(holder), holder.size(),
                  "chromaticities\0chromaticities\0\x20\0\0\0"s + std::string(rec2020.begin(), rec2020.end()));
    scratch.write("sky.exr", bytes);
    const Scene scene = world(R"(LightSource "infinite" "string filename" "sky.exr")");
    EXPECT_TRUE(near(scene.environment->image.at(9, 9), {1.3302, 0.4377, 0.4909}, 1e-3));
}

TEST_F(PbrtLights, InfiniteLightsAreSummed) {
    FloatImage image({2, 2}, {0, 0, 0, 1});
    image.at(1, 1).r = 1;  // where x and y are both positive
    write_image(scratch / "wedge.pfm", image);
    const auto [energy, direction] = integrate(*world(R"(
        LightSource "infinite" "rgb L" [2 2 2] LightSource "infinite" "string filename" "wedge.pfm"
        Rotate 90 1 0 0 LightSource "infinite" "string filename" "wedge.pfm" "float scale" 3)")
                                                    .environment);
    EXPECT_NEAR(energy, 8 * pi + pi + 3 * pi, 0.01);
    EXPECT_TRUE(near(direction, glm::dvec3(4, 1, 3) * pi / 2.0, 0.01));

    write_image(scratch / "wide.pfm", FloatImage({4, 2}));
    EXPECT_THAT(error_of(R"(WorldBegin LightSource "infinite" "string filename" "wide.pfm")"), HasSubstr("not square"));
}

}  // namespace
}  // namespace tintype
