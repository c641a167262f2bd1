#include <gtest/gtest.h>

#include "render/compile/lights.h"
#include "render/memory_use.h"
#include "stage.h"

// Many instances of an emissive mesh share its triangles and their tree.

namespace tintype::test {
namespace {

/// 2,048 triangles of a sphere.
Mesh ball() { return make_sphere_mesh({32, 33}); }

/// A floor under a grid of lamps that are turned, stretched, mirrored, textured and of several colours.
Scene lamps(int side) {
    Scene scene;
    add_mesh(scene, make_quad(), matte(0.5f), placed({0, 0, 0}, glm::dvec3(side)));
    Mesh dome = ball();
    dome.triangles.resize(dome.triangles.size() * 3 / 4);  // open, so that its direction matters
    const MeshId mesh = add(scene.meshes, dome);
    const TextureId squares = add(scene.textures, CheckerTexture{{.transform = glm::mat3x2(4)}});
    const std::array materials{add(scene.materials, {.emission = glm::vec3(9, 1, 1)}),
                               add(scene.materials, {.emission = glm::vec3(1, 4, 1), .emits_both_sides = true}),
                               add(scene.materials, {.emission = {glm::vec3(1, 1, 20), squares}})};
    for (int i = 0; i < side * side; ++i) {
        const glm::dvec3 position(i % side - side / 2, i / side - side / 2, 0.5 + 0.1 * (i % 7));
        const glm::dvec3 scale = 0.1 * glm::dvec3(i % 4 == 0 ? -1 : 1, i % 5 == 0 ? 2.5 : 1, 1);
        scene.objects.push_back({.mesh = mesh,
                                 .material = materials.at(i % 3),
                                 .to_world = glm::scale(glm::rotate(placed(position), 0.7 * i, {1, 2, 0}), scale),
                                 .inside_out = i % 11 == 0});
    }
    return scene;
}

Scene with_a_mesh_each(Scene scene) {
    for (Object& object : scene.objects) object.mesh = add(scene.meshes, Mesh(scene.meshes[object.mesh]));
    return scene;
}

size_t light_bytes(const Scene& scene) {
    const LightData lights = compile_scene(scene).lights;
    return std::span(lights.lights).size_bytes() + std::span(lights.tree).size_bytes() +
           std::span(lights.shared_triangles).size_bytes() + std::span(lights.shared_trees).size_bytes();
}

bool shares_lights(const Scene& scene) { return !compile_scene(scene).lights.shared_triangles.empty(); }

TT_ON_CPU_AND_GPU(InstancedLights);

TEST_P(InstancedLights, GiveThePictureOfSeparateMeshesWithLittleMoreNoise) {
    const Scene shared = lamps(14), separate = with_a_mesh_each(shared);
    ASSERT_TRUE(shares_lights(shared));
    RenderSettings view = from_above(6, 24, 0.1);
    const Accumulation found = accumulate(shared, view, 512);
    view.seed = 1;
    const Accumulation expected = accumulate(separate, view, 512);
    EXPECT_LT(std::abs(brightness_z_score(found, expected)), 4);
    EXPECT_LT(difference_over_noise(found, expected), 1.3);
    EXPECT_LT(noise_of(found)->percent, 1.5 * noise_of(expected)->percent);

    Scene brighter = shared;
    for (Material& material : brighter.materials) material.emission.factor *= 1.03f;
    EXPECT_GT(std::abs(brightness_z_score(accumulate(brighter, from_above(6, 24, 0.1), 512), expected)), 4);
}

TEST(InstancedLightsMemory, DoesNotGrowWithTheTrianglesOfEveryInstance) {
    const Scene scene = lamps(32);
    constexpr uint64_t most = 4 << 20;  // a light for every triangle would take 290 MiB
    EXPECT_LT(light_bytes(scene), most);
    EXPECT_LT(estimate_memory(scene, {1, 1}).lights, most);
    EXPECT_FALSE(shares_lights(lamps(4)));

    Scene a_material_each = scene;
    for (Object& object : a_material_each.objects) {
        const float strength = static_cast<float>(a_material_each.materials.size());
        const TextureId copy = add(a_material_each.textures, Texture(scene.textures.front()));
        object.material = add(a_material_each.materials, {.emission = {glm::vec3(strength), copy}});
    }
    EXPECT_LT(light_bytes(a_material_each), most);
}

}  // namespace
}  // namespace tintype::test
