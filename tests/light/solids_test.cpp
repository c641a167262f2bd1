#include <fmt/core.h>

#include "light/lit_scene.h"
#include "scene/edit/edits.h"
#include "scene/geometry/measure.h"
#include "scene/geometry/solids.h"

// Solids that nest, overlap or touch, and surfaces that coincide.

namespace tintype::test {
namespace {

class Solids : public LitScene, public testing::WithParamInterface<TracerKind> {
protected:
    Solids() { tracer = GetParam(); }
};

INSTANTIATE_TEST_SUITE_P(Tracers, Solids, testing::Values(TracerKind::fastest, TracerKind::wide_bvh),
                         [](const auto& test) { return test.param == TracerKind::fastest ? "Fastest" : "Wide"; });

const std::string over_a_lamp =
    from_above(9, 0.2) +
    "environment = 'none'\nquad = { position = [0, -5, 0], material = { type = 'matte', color = 0, emission = 1 } }\n";

std::string glass_box(double y, const std::string& size, double ior, const std::string& more = "") {
    return fmt::format("[[box]]\nposition = [0, {}, 0]\nsize = {}\nmaterial = {{ type = 'glass', ior = {} }}\n{}\n", y,
                       size, ior, more);
}

/// Head-on, through parallel interfaces between these indices, with every reflection among them.
double passed_by(const std::vector<double>& indices) {
    double odds = 0;
    for (size_t i = 1; i < indices.size(); ++i) {
        const double reflected = std::pow((indices[i] - indices[i - 1]) / (indices[i] + indices[i - 1]), 2);
        odds += reflected / (1 - reflected);
    }
    return 1 / (1 + odds);
}

struct Block {
    glm::dvec3 lower, upper;
    bool faces_inwards = false;
};

/// As one mesh, whose faces have corners of their own.
std::string obj_of(const std::vector<Block>& blocks) {
    constexpr int faces[6][4] = {{0, 4, 6, 2}, {1, 3, 7, 5}, {0, 1, 5, 4}, {2, 6, 7, 3}, {0, 2, 3, 1}, {4, 5, 7, 6}};
    std::string text;
    for (const Block& block : blocks) {
        for (const auto& face : faces) {
            for (const int index : face) {
                const glm::dvec3 corner = Bounds{block.lower, block.upper}.corner(index);
                text += fmt::format("v {} {} {}\n", corner.x, corner.y, corner.z);
            }
            text += block.faces_inwards ? "f -1 -2 -3 -4\n" : "f -4 -3 -2 -1\n";
        }
    }
    return text;
}

std::string glass_model(const std::string& file, double ior, const std::string& more = "") {
    return fmt::format("[[model]]\nfile = '{}'\nmaterial = {{ type = 'glass', ior = {} }}\n{}\n", file, ior, more);
}

TEST_P(Solids, AnEnclosedSolidRefractsAgainstItsHostInEitherOrder) {
    const std::string host = glass_box(0, "4", 2), guest = glass_box(0, "2", 1.8);
    for (const std::string& both : {host + guest, guest + host}) {
        load(over_a_lamp + both);
        EXPECT_NEAR(brightness(128), passed_by({1, 2, 1.8, 2, 1}), 0.005);
    }
}

TEST_P(Solids, TouchingSolidsShareOneInterface) {
    load(over_a_lamp + glass_box(0.35, "[3, 0.7, 3]", 2) + glass_box(-0.5, "[2, 1, 2]", 1.8));
    EXPECT_NEAR(brightness(128), passed_by({1, 2, 1.8, 1}), 0.005);
}

TEST_P(Solids, OverlappingSolidsShareOneInterface) {
    load(over_a_lamp + glass_box(0.3, "[3, 0.7, 3]", 2) + glass_box(-0.5, "[2, 1, 2]", 1.8));
    EXPECT_NEAR(brightness(128), passed_by({1, 2, 1.8, 1}), 0.005);
}

TEST_P(Solids, IceHoldsNoTeaAndGlassNoFog) {
    load(over_a_lamp + glass_box(0, "4", 1.33, "medium.absorption = 0.5") + glass_box(0, "2", 1.33));
    EXPECT_NEAR(brightness(64), 0.96 / std::numbers::e, 0.003);
    load(over_a_lamp + "[[box]]\nsize = 4\nmedium.absorption = 0.5\n" + glass_box(0, "2", 1));
    EXPECT_NEAR(brightness(4), 1 / std::numbers::e, 0.001);
}

TEST_P(Solids, IceDisplacesAShallowDrink) {
    load(over_a_lamp + glass_box(0, "[7, 1.2, 7]", 1.33, "medium.absorption = 0.5") + glass_box(0, "4", 1.33));
    EXPECT_NEAR(brightness(64), passed_by({1, 1.33, 1}), 0.005);
}

TEST_P(Solids, IceDisplacesOneOfSeveralDrinksInAMesh) {
    folder.write("drinks.obj", obj_of({{glm::dvec3(-2), glm::dvec3(2)}, {glm::dvec3(40), glm::dvec3(44)}}));
    load(over_a_lamp + glass_model("drinks.obj", 2) + glass_box(0, "2", 1.8));
    EXPECT_NEAR(brightness(128), passed_by({1, 2, 1.8, 2, 1}), 0.005);
}

TEST_P(Solids, PiecesOfOneMeshMayTouchOrOverlap) {
    for (const double top : {0.0, 0.3}) {
        folder.write("stack.obj", obj_of({{{-1, 0, -1}, {1, 1, 1}}, {{-1, -1, -1}, {1, top, 1}}}));
        load(over_a_lamp + glass_model("stack.obj", 2));
        EXPECT_NEAR(brightness(128), passed_by({1, 2, 1}), 0.005) << top;
    }
    EXPECT_TRUE(may_have_touching_solids(scene));
}

TEST_P(Solids, GlassThatFacesInwardsIsASolidUnlessItIsABubble) {
    folder.write("inverted.obj", obj_of({{glm::dvec3(-1), glm::dvec3(1), true}}));
    load(over_a_lamp + glass_model("inverted.obj", 2));
    EXPECT_TRUE(ShapeSurvey().solid_of(scene, *std::ranges::find(scene.objects, true, &Object::inside_out)));
    EXPECT_NEAR(brightness(128), passed_by({1, 2, 1}), 0.005);
    load(over_a_lamp + glass_model("inverted.obj", 2) + glass_box(0, "4", 2));
    EXPECT_NEAR(brightness(128), passed_by({1, 2, 1, 2, 1}), 0.005);
}

TEST_P(Solids, FollowAnEditThatPutsOneInsideAnother) {
    load(over_a_lamp + glass_box(0, "4", 2) + glass_box(20, "2", 1.8));
    Renderer renderer(scene, device, tracer);
    const auto guest = std::ranges::max_element(scene.objects, {}, [](const Object& one) { return one.to_world[3].y; });
    guest->to_world[3].y = 0;
    SceneChanges changes;
    changes.objects.push_back(guest - scene.objects.begin());
    renderer.update(scene, changes);
    renderer.restart(settings);
    Session(renderer).run({.samples = 128});
    EXPECT_NEAR(mean_color(average(renderer.accumulation())).g, passed_by({1, 2, 1.8, 2, 1}), 0.005);
}

TEST_P(Solids, ACameraInsideASolidStartsInIt) {
    load(over_a_lamp + glass_box(6, "10", 2) + glass_box(4, "1", 2));
    // Radiance grows with the square of the index, and each face reflects a ninth of it.
    EXPECT_NEAR(brightness(128), 4 * (8.0 / 9) / (1 - 1.0 / 81), 0.02);
}

TEST_P(Solids, AFileThatGivesRelativeIndicesKeepsThem) {
    load(over_a_lamp + glass_box(0, "4", 2) + glass_box(0, "2", 1.8));
    for (Material& material : scene.materials) {
        for (Lobe& lobe : material.lobes) lobe.ior_is_relative = true;
    }
    EXPECT_NEAR(brightness(128), passed_by({1, 2, 3.6, 2, 1}), 0.005);
}

TEST_P(Solids, ASingleSheetOfGlassIsNoHost) {
    load(over_a_lamp + glass_box(0, "2", 2));
    const double alone = brightness(128);
    load(from_above(9, 0.2) +
         "environment = 'none'\nquad = [{ position = [0, -5, 0], material = { type = 'matte', color = 0, emission = 1 "
         "} }, { position = [0, 5, 0], material = { type = 'glass', ior = 1.02 } }]\n" +
         glass_box(0, "2", 2));
    EXPECT_NEAR(brightness(128), alone / (1.02 * 1.02), 0.005);
    EXPECT_EQ(
        std::ranges::count_if(scene.objects,
                              [&](const Object& object) { return ShapeSurvey().solid_of(scene, object).has_value(); }),
        1);
}

TEST_P(Solids, StackedGlassMakesNoLightHoweverItIsTurned) {
    for (const std::string turn : {"[0, 0, 0]", "[20, 30, 10]"}) {
        folder.write("stack.toml",
                     glass_box(0.5, "1", 1.5) + glass_box(-0.5, "1", 1.3) + glass_box(-1.2, "[2, 0.4, 2]", 1.3));
        load(from_above(9, 1.5) +
             "environment = 1\nmodel = { file = 'stack.toml', position = [0.1, 0.3, 0], rotation = " + turn + " }");
        EXPECT_NEAR(brightness(32), 1, 0.003) << turn;
    }
}

TEST_P(Solids, GlassThatStandsOnAFloorShowsTheFloor) {
    const std::string floor = "[[quad]]\nsize = 20\nmaterial = { type = 'matte', color = 0, emission = 1 }\n";
    for (const std::string turn : {"[0, 0, 0]", "[1, 30, 0]"}) {
        for (const std::string& both : {floor + glass_box(0.3, "0.6", 1.5), glass_box(0.3, "0.6", 1.5) + floor}) {
            folder.write("both.toml", both);
            load(from_above(9, 0.2) + "environment = 'none'\nmodel = { file = 'both.toml', rotation = " + turn + " }");
            EXPECT_NEAR(brightness(64), 0.96 / 2.25, 0.003) << turn;  // it shines from within the glass
        }
    }
}

TEST_P(Solids, MediaThatTouchEachOtherAndTheFloorDimLightByTheirDepths) {
    load(from_above(9, 0.2) + R"(
        light = { type = 'sun', elevation = 90, size = 0, strength = 3.14159265 }
        quad = { size = 4, material = { type = 'matte', color = 1 } }
        box = [{ position = [0, 0.5, 0], medium.absorption = 0.2 }, { position = [0, 1.5, 0], medium.absorption = 0.3 }])");
    EXPECT_NEAR(brightness(4), std::exp(-2 * 0.5), 1e-4);
}

TEST_P(Solids, ADecalCoversItsWallAndCastsNoShadowOnIt) {
    const std::string wall = "[[quad]]\nsize = 30\nmaterial = { type = 'matte', color = 0.2 }\n";
    for (const double opacity : {1.0, 0.5}) {
        const std::string decal = fmt::format(
            "[[quad]]\nposition = [0.1, 0, 0.2]\nsize = 3\nmaterial = {{ type = 'matte', color = 0.8, opacity = {} "
            "}}\n",
            opacity);
        for (const std::string& both : {wall + decal, decal + wall}) {
            folder.write("both.toml", both);
            load(from_above(9, 0.5) + "environment = 1\nmodel = { file = 'both.toml', rotation = [25, 10, 35] }");
            EXPECT_NEAR(brightness(64), 0.2 + 0.6 * opacity, 0.008) << both;
        }
    }
}

TEST_P(Solids, AFaceThatIsWrittenTwiceShowsEachSideItsOwnMaterial) {
    const std::string faces = R"(environment = 1
        quad = [{ size = 4, normal = [-1, -3, -1], material = { type = 'matte', color = 0.2 } },
                { size = 4, normal = [1, 3, 1], material = { type = 'matte', color = 0.8 } }])";
    load(from_above(9, 1) + faces);
    EXPECT_NEAR(brightness(4), 0.8, 1e-4);
    load(from_above(-9, 1) + faces);
    EXPECT_NEAR(brightness(4), 0.2, 1e-4);
}

}  // namespace
}  // namespace tintype::test
