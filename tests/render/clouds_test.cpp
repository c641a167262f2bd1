// A point cloud against the spheres that it stands for.

#include <random>

#include "render/memory_use.h"
#include "stage.h"

namespace tintype::test {
namespace {

TT_ON_EVERY_DEVICE(Clouds);

Mesh colored_cloud(int points) {
    std::mt19937 generator(5);
    const auto number = [&] { return std::generate_canonical<float, 24>(generator); };
    Mesh cloud;
    for (int i = 0; i < points; ++i) {
        cloud.positions.push_back(glm::vec3{number(), number(), number()} * 2.0f - 1.0f);
        cloud.radii.push_back(0.05f + 0.15f * number());
        cloud.colors.push_back({number(), number(), number(), 1});
    }
    return cloud;
}

TEST_P(Clouds, LookAndShineAsSpheresOfTheirColoursDo) {
    const Mesh cloud = colored_cloud(43);
    const glm::dmat4 to_world = glm::rotate(placed({0.2, 0, 0.3}, glm::dvec3(-0.8)), 0.5, glm::dvec3(1, 2, 3));
    for (const float glow : {0, 2}) {
        Scene beads{.suns = {{.to_sun = {1, 1, 2}}}};
        add_mesh(beads, make_quad(), matte(0.5f), placed({0, 0, -1.5}, {3, 3, 1}));
        Scene spheres = beads;
        const TextureId own = add(beads.textures, VertexColorTexture{});
        add_mesh(beads, cloud, {.lobes = matte_lobes({1, own}), .emission = {glow, own}}, to_world);
        for (size_t i = 0; i < cloud.radii.size(); ++i) {
            const glm::vec3 color(cloud.colors[i]);
            add_sphere(spheres, {.lobes = matte_lobes(color), .emission = glow * color},
                       to_world * glm::dvec4(cloud.positions[i], 1), 0.8 * cloud.radii[i]);
        }
        RenderSettings settings = from_above(3, 40);
        const Accumulation of_beads = accumulate(beads, settings, 32);
        settings.seed = 1;
        const Accumulation of_spheres = accumulate(spheres, settings, 32);
        EXPECT_NEAR(difference_over_noise(of_beads, of_spheres), 1, 0.3) << glow;
        EXPECT_LT(glm::distance(mean_color(average(of_beads)) / mean_color(average(of_spheres)), glm::dvec3(1)), 0.01);
    }
}

TEST_P(Clouds, GlassBeadsThatOverlapAreOneSolid) {
    const Material glass{.lobes = {{.model = {.kind = LobeKind::refraction}, .color = 1, .transmission = 1}}};
    Scene beads;
    add_mesh(beads, make_quad(), {.emission = 1}, placed({0, 0, -4}, glm::dvec3(0.4)));
    Scene spheres = beads;
    add_mesh(beads, {.positions = {{0, 0, 0.4f}, {0, 0, -0.4f}}, .radii = {1, 1}}, glass);
    for (const double z : {0.4, -0.4}) add_sphere(spheres, glass, {0, 0, z});
    const double expected = mean_color(picture(spheres, from_above(1.5, 16), 64)).g;
    EXPECT_GT(expected, 0.01);
    EXPECT_NEAR(mean_color(picture(beads, from_above(1.5, 16), 64)).g / expected, 1, 0.03);
}

TEST_P(Clouds, TinyBeadsFarFromTheirOriginDoNotShadowThemselves) {
    Mesh cloud{.positions = {{300, 200, 0}, {-300, -200, 0}}, .radii = {0.05f, 0.05f}};
    Scene scene{.environment = Environment{}};
    add_mesh(scene, cloud, matte(0.5f), placed({0, 0, 0}, {1, 1, 0.5}));
    const Extremes seen = extremes(picture(scene, looking({300, 200, 1}, {300, 200, 0}, 3, 8), 256));
    EXPECT_NEAR(seen.least, 0.5, 0.02);
    EXPECT_NEAR(seen.most, 0.5, 0.02);
}

TEST(CloudMemory, IsUnder30BytesAPoint) {
    Scene scene;
    add_mesh(scene, colored_cloud(10'000), matte(1));
    EXPECT_LT(estimate_memory(scene, {0, 0}).geometry, 30 * 10'000);
}

}  // namespace
}  // namespace tintype::test
