// Scenes that are unsound, or beyond what floats and memory can hold.

#include <gmock/gmock.h>

#include <cmath>

#include "core/platform/memory.h"
#include "render/compile/precision.h"
#include "render/memory_use.h"
#include "scene/check_scene.h"
#include "scene/geometry/mesh_ops.h"
#include "session/noise_forecast.h"
#include "stage.h"
#include "support/caps.h"
#include "support/files.h"

namespace tintype::test {
namespace {

using testing::AllOf;
using testing::HasSubstr;
using testing::StartsWith;

TEST(CheckScene, NamesThePartThatIsUnsound) {
    struct Case {
        void (*spoil)(Scene&);
        const char* message;
    };
    const std::vector<Case> cases{
        {[](Scene& s) { s.meshes[0].positions[1].y = NAN; }, "mesh 0 has a number that is too large or not finite"},
        {[](Scene& s) { s.meshes[1].normals[1].y = INFINITY; }, "mesh 1 has a number"},
        {[](Scene& s) { s.meshes[0].uvs[0][1].y = NAN; }, "mesh 0 has a number"},
        {[](Scene& s) { s.meshes[0].uvs[0].pop_back(); }, "mesh 0 has an attribute for only some"},
        {[](Scene& s) { s.meshes[0].triangles[1].z = 4; }, "mesh 0 has a triangle with a vertex that it lacks"},
        {[](Scene& s) { s.objects[2].to_world[1].y = 0; }, "object 2 has a transform that scales an axis to nothing"},
        {[](Scene& s) { s.objects[2].to_world[3].y = 1e36; }, "object 2 has a transform that holds a number"},
        {[](Scene& s) { s.objects[0] = {.name = "lid", .mesh = 0}; }, "object \"lid\" refers to a part that"},
        {[](Scene& s) { s.objects[4].media->inside = 1; }, "object 4 refers"},
        {[](Scene& s) { s.materials[1].lobes[0].model.ior = NAN; }, "material 1 has a number"},
        {[](Scene& s) { s.materials[0].relief.height = INFINITY; }, "material 0 has a number"},
        {[](Scene& s) { s.materials[5].emission.texture = 3; }, "material 5 refers"},
        {[](Scene& s) { s.materials[2].choice = MaterialChoice{0, 2}; }, "material 2 refers"},
        {[](Scene& s) { s.textures[1] = ProductTexture{{1, 1}, 1}; }, "texture 1 refers"},
        {[](Scene& s) { s.media[0].scattering.y = -1; }, "medium 0 has a coefficient below 0"},
        {[](Scene& s) { s.point_lights[0].position.x = 1e30; }, "light 0 has a number"},
        {[](Scene& s) { s.point_lights[0].range = 0; }, "light 0 has a number"},
        {[](Scene& s) { s.suns[0].to_sun = {}; }, "sun 0 has no direction"},
        {[](Scene& s) { s.cameras = {{.eye = {}}}; }, "camera 0 has no direction"},
        {[](Scene& s) { s.cameras = {{.fov_degrees = NAN}}; }, "camera 0 has a field of view outside"},
        {[](Scene& s) { s.cameras = {{.focus_distance = 1e35}}; }, "camera 0 has a number"},
        {[](Scene& s) { s.hints.set(&Settings::samples, 0); }, "count of samples 0 is out of range"},
        {[](Scene& s) { s.hints.set(&Settings::exposure, -INFINITY); }, "exposure -inf is out of range"},
        {[](Scene& s) { s.environment->radiance.x = s.environment->strength = 1e20f; }, "environment has a number"},
    };
    const Scene sound = still_life();
    EXPECT_EQ(error_from([&] { check_scene(sound, "a.toml"); }), "no error");
    for (const Case& bad : cases) {
        Scene scene = sound;
        bad.spoil(scene);
        EXPECT_THAT(error_from([&] { check_scene(scene, "a.toml"); }),
                    StartsWith(std::string("a.toml: the ") + bad.message));
    }
}

std::string warnings_about(const Scene& scene, const Camera& camera) {
    Warnings warnings;
    warn_of_unseen(scene, camera, "a.toml", warnings);
    return warnings.empty() ? "none" : warnings.lines().front();
}

Scene box_at(glm::dvec3 place, double size = 1) {
    Scene scene;
    add_mesh(scene, make_box(), matte(0.5f), placed(place, glm::dvec3(size)));
    return scene;
}

TEST(Unseen, ASceneWithNoAreaOrNextToNoSizeIsNamed) {
    Scene line;
    add_mesh(line, {.positions = {{0, 0, 0}, {1, 0, 0}, {2, 0, 0}}, .triangles = {{0, 1, 2}}}, matte(1));
    EXPECT_THAT(warnings_about(line, {}), HasSubstr("has no surfaces"));
    EXPECT_THAT(warnings_about({}, {}), HasSubstr("has no surfaces"));
    EXPECT_THAT(warnings_about(box_at({}, 1e-17), {.eye = {0, 0, 4e-17}}), HasSubstr("only 3.46e-17 units across"));
    EXPECT_EQ(warnings_about(box_at({}, 1e-8), {.eye = {0, 0, 4e-8}}), "none");
}

TEST(Unseen, AViewThatRoundingSpoilsIsNamed) {
    EXPECT_THAT(warnings_about(box_at({}), from_above(3, 8, 1e8).camera), HasSubstr("rounding will distort"));
    EXPECT_EQ(warnings_about(box_at({}), from_above(3, 8, 1e4).camera), "none");

    // A scene that is far away as a whole is moved to the origin.
    const glm::dvec3 far(1e7);
    const Camera close_by{.eye = far + 3.0, .target = far};
    Scene scene = box_at(far);
    EXPECT_EQ(warnings_about(scene, close_by), "none");
    add_sphere(scene, matte(1), -far);
    EXPECT_THAT(warnings_about(scene, close_by), HasSubstr("rounding will distort"));

    EXPECT_EQ(warnings_about(box_at({}, 1e4), {.eye = {5e3, 0, 0}, .target = {5e3, 0, 1e-3}}), "none");
}

std::string refusal_of(const Scene& scene) {
    return refusal_under_caps([&] { const Renderer renderer(scene, cpu_device()); });
}

TEST(Limits, TooManyIndicesOfRefractionAreRefusedBeforeTheirTablesAreMade) {
    Scene scene;
    for (int i = 0; i < 20'000; ++i) add(scene.materials, {.lobes = glass_lobes(1.2f + 1e-5f * i, 0.3f)});
    EXPECT_THAT(refusal_of(scene), HasSubstr("in the material 4096, the scene comes to over 4096 indices"));
}

TEST(Limits, ATextureThatDoublesAtEachStepNamesItsMaterial) {
    Scene scene;
    TextureId last = add(scene.textures, CheckerTexture{});
    for (int i = 0; i < 60; ++i) last = add(scene.textures, ProductTexture{{1, last}, {1, last}});
    add(scene.materials, {.name = "felt", .lobes = matte_lobes({1, last})});
    EXPECT_THAT(refusal_of(scene), HasSubstr("in the material \"felt\", a texture is built of more than"));
}

TEST(Limits, AnInstancedMeshMustBeOfAWorkableSizeInItsOwnSpace) {
    Mesh ball = make_sphere_mesh({32, 16});
    for (glm::vec3& position : ball.positions) position *= 1e15f;
    Scene scene;
    const Object first = add_mesh(scene, ball, matte(1), placed({}, glm::dvec3(1e-15)));
    EXPECT_EQ(refusal_of(scene), "no error");
    scene.objects.resize(1000, first);
    EXPECT_THAT(refusal_of(scene), HasSubstr("an instanced mesh is 3.46e+15 of its own units across"));
}

TEST(Limits, ATinyInstancedMeshIsRefusedOnlyIfItIsScaledIntoSight) {
    Mesh speck = make_sphere_mesh({32, 16});
    for (glm::vec3& position : speck.positions) position *= 1e-12f;
    Scene scene;
    const Object first = add_mesh(scene, speck, matte(1));
    scene.objects.resize(1000, first);
    EXPECT_EQ(refusal_of(scene), "no error");
    scene.objects.back().name = "moon";
    scene.objects.back().to_world = placed({}, glm::dvec3(1e12));
    EXPECT_THAT(refusal_of(scene), HasSubstr("apply the scale of \"moon\" to its vertices"));
}

TEST(Limits, LobesTexturesAndMediaAreCounted) {
    EXPECT_THAT(refusal_of({.materials = {{.lobes = std::vector<Lobe>(9)}}}), HasSubstr("more than 8 lobes"));
    EXPECT_THAT(refusal_of({.media = std::vector<Medium>(65'535)}), HasSubstr("more than 65534 media"));

    Scene scene{.materials = {{.lobes = std::vector<Lobe>(8)}}};
    for (Lobe& lobe : scene.materials[0].lobes) {
        for (Input* input : {&lobe.weight, &lobe.color, &lobe.roughness, &lobe.anisotropy}) {
            *input = {0.5f,
                      add(scene.textures, CheckerTexture{{.transform = glm::mat3x2(scene.textures.size() + 1.0f)}})};
        }
    }
    EXPECT_THAT(refusal_of(scene), HasSubstr("more than 24 textures"));
}

TEST(Limits, TenBillionGlowingTrianglesCostWhatTheirInstancesDo) {
    Scene scene;
    const Object first = add_mesh(scene, make_sphere_mesh({256, 256}), {.emission = 1});
    scene.objects.resize(100'000, first);
    EXPECT_GT(count_triangles(scene), uint64_t{10} << 30);
    EXPECT_LT(estimate_memory(scene, {16, 16}).total(), uint64_t{2} << 30);
}

TEST(Limits, TangledPolygonsAreGivenUpOnInTime) {
    constexpr uint32_t corners = 5000;
    std::vector<glm::vec3> star;
    std::vector<uint32_t> polygon(corners);
    for (uint32_t i = 0; i < corners; ++i) {
        polygon[i] = add(star, glm::vec3(std::sin(1.0 * i * i), std::cos(3.0 * i * i), 0));
    }
    std::vector<glm::uvec3> triangles;
    const auto cut_many = [&] {
        for (int i = 0; i < 5; ++i) EXPECT_FALSE(triangulate(star, polygon, triangles));
    };
    EXPECT_EQ(refusal_under_caps(cut_many), "no error");
    EXPECT_EQ(triangles.size(), 5 * (corners - 2));
}

TEST(Limits, ASawOfManyTeethIsStillCutExactly) {
    constexpr int length = 3000;
    std::vector<glm::vec3> points;
    std::vector<uint32_t> polygon;
    for (int i = 0; i <= length; ++i) polygon.push_back(add(points, glm::vec3(i, 1 + 2 * (i % 2), 0)));
    for (const int x : {length, 0}) polygon.push_back(add(points, glm::vec3(x, -5, 0)));
    std::vector<glm::uvec3> triangles;
    EXPECT_TRUE(triangulate(points, polygon, triangles));
}

TEST(Limits, ANoiseThatCannotBeReachedIsForecastAtTheLastSample) {
    NoiseForecast forecast;
    forecast.add({.seconds = 1, .samples = 10, .percent = 4});
    forecast.add({.seconds = 4, .samples = 40, .percent = 2});
    EXPECT_EQ(forecast.samples_for(1e-300), max_samples_per_pixel);
    EXPECT_NEAR(*forecast.seconds_left(1e-300), (max_samples_per_pixel - 40) / 10.0, 1);
}

TEST(Memory, AFilmIsRefusedUnlessItCouldAlsoBeSaved) {
    const uint64_t half = memory_limit_bytes() / 2;
    EXPECT_EQ(error_from([&] { require_room_to_save(half, false); }), "no error");
    EXPECT_THAT(error_from([&] { require_room_to_save(half, true); }),
                AllOf(HasSubstr("of main memory (film "), HasSubstr("lower --resolution")));
}

TEST(Memory, AnAllocationThatAGpuRefusesGetsEveryFigure) {
    const MemoryUse needed{.geometry = 1 << 20, .lights = uint64_t{3} << 30, .film = 1 << 30};
    const OutOfGpuMemory refusal({"", "the GPU has 5.0 MiB free, too little for another 2.0 GiB", "use the CPU"});
    EXPECT_THAT(with_figures(refusal, needed).what(),
                AllOf(HasSubstr("needs about 4.0 GiB (geometry 1.0 MiB, textures 0 B, lights 3.0 GiB, film 1.0 GiB"),
                      HasSubstr("5.0 MiB free, too little for another 2.0 GiB; use smaller textures")));
}

TEST(FourBillionSamples, AreTakenAndCountedInOneRunOnAGpu) {
    if (query_cuda().gpus.empty()) GTEST_SKIP() << query_cuda().obstacle;
    constexpr uint32_t side = 2048, samples = 1100;
    Renderer renderer({.environment = Environment{.radiance = glm::vec3(0.1f)}}, choose_device("cuda"));
    renderer.restart(from_above(1, side));
    const Accumulation film = advance_to(renderer, samples);
    EXPECT_EQ(renderer.progress().paths, uint64_t{side} * side * samples);
    EXPECT_GE(renderer.progress().rays(), renderer.progress().paths);
    EXPECT_EQ(renderer.progress().mean_samples, samples);
    EXPECT_NEAR(extremes(average(film)).least, 0.1, 1e-6);
    EXPECT_NEAR(extremes(average(film)).most, 0.1, 1e-6);
}

}  // namespace
}  // namespace tintype::test
