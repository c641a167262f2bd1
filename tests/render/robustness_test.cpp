// Scenes that make path tracers leak, speckle or go black.

#include <numbers>

#include "stage.h"

namespace tintype::test {
namespace {

constexpr double pi = std::numbers::pi;

TT_ON_EVERY_DEVICE(Robustness);

TextureId constant_normal_map(Scene& scene, glm::vec3 normal) {
    const ImageId image = add(scene.images, FloatImage({1, 1}, glm::vec4(normal * 0.5f + 0.5f, 1)));
    return add(scene.textures, ImageTexture{.image = image});
}

TEST_P(Robustness, DegenerateInputStaysFinite) {
    for (const float roughness : {0.0f, 1e-4f, 0.032f, 0.3f}) {
        Scene scene{.point_lights = {{.position = {0, 0, 2}}}, .environment = Environment{}};
        Mesh quad = make_quad();
        quad.normals.assign(quad.positions.size(), glm::vec3(0));
        quad.tangents.assign(quad.positions.size(), glm::vec4(0));
        quad.uvs[0].assign(quad.positions.size(), glm::vec2(0.5f));
        quad.triangles.insert(quad.triangles.end(), {{0, 0, 0}, {0, 1, 1}});
        const TextureId flat = constant_normal_map(scene, {0, 0, 1});
        add_mesh(
            scene, quad,
            {.lobes = metallic_roughness_lobes(
                 {.metallic = 0.5f, .roughness = roughness, .transmission = 0.5f, .solid = true, .anisotropy = 0.5f}),
             .relief = {.normal_map = flat, .height = {1, flat}},
             .emission = 0.1f});
        EXPECT_GT(extremes(picture(scene, from_above(1, 8), 64)).least, 0.3) << roughness;
    }
}

TEST_P(Robustness, ScaleAndPositionChangeNothing) {
    const Accumulation original = accumulate(still_life(), still_life_view(), 64);
    for (const auto& [scale, shift] : {std::pair{1e-3, 0.0}, {1e4, 0.0}, {1.0, 1e4}, {1.0, 1e8}}) {
        const glm::dmat4 move = placed(glm::dvec3(shift), glm::dvec3(scale));
        Scene scene = still_life();
        for (Object& object : scene.objects) object.to_world = move * object.to_world;
        scene.point_lights[0].position = move * glm::dvec4(scene.point_lights[0].position, 1);
        scene.point_lights[0].intensity *= scale * scale;
        scene.media[0].absorption /= scale;
        scene.media[0].scattering /= scale;
        RenderSettings settings = still_life_view();
        settings.camera.eye = move * glm::dvec4(settings.camera.eye, 1);
        settings.camera.target = move * glm::dvec4(settings.camera.target, 1);
        settings.seed = 1;

        const Accumulation moved = accumulate(scene, settings, 64);
        EXPECT_NEAR(difference_over_noise(original, moved), 1, 0.25) << scale << " " << shift;
        EXPECT_NEAR(brightness_z_score(original, moved), 0, 4);
    }
}

TEST_P(Robustness, AClosedMeshKeepsOutABlindingSky) {
    const glm::dmat4 askew = glm::rotate(placed({0.3, 0.2, 0.1}, {3, 2, 2.5}), 0.7, glm::dvec3(1, 2, 3));
    for (const Mesh& mesh : {make_box(), make_sphere_mesh({24, 12})}) {
        Scene scene{.environment = Environment{.radiance = glm::vec3(1e6f)}};
        add_mesh(scene, mesh, matte(1), askew);
        RenderSettings settings = looking({0.1, 0.2, 0.3}, {1, 1, 1}, 120, 64);
        settings.max_bounces = 0;
        EXPECT_EQ(extremes(picture(scene, settings, 64)).most, 0);
        constexpr int bounces = 4;
        settings.max_bounces = bounces;
        EXPECT_LT(mean_color(picture(scene, settings, 64)).g / 1e6 / bounces, 1e-5);
    }
}

TEST_P(Robustness, ASurfaceJustBehindAnotherIsHit) {
    for (const bool exact : {true, false}) {
        Scene scene;
        const Material lamp{.emission = 1}, shell{.lobes = glass_lobes(1)};
        if (exact) {
            add_sphere(scene, lamp);
            add_sphere(scene, shell, glm::dvec3(0), 1.0001);
        } else {
            add_mesh(scene, make_sphere_mesh({32, 16}), lamp);
            add_mesh(scene, make_sphere_mesh({32, 16}), shell, placed({0, 0, 0}, glm::dvec3(1.0001)));
        }
        EXPECT_NEAR(extremes(picture(scene, looking({3, 2, 1}, {0, 0, 0}, 21, 32), 8)).least, 1, 1e-5);
    }
}

TEST_P(Robustness, AMirrorInAThinSmoothShellStaysInsideIt) {
    Scene scene{.environment = Environment{}};
    add_mesh(scene, make_sphere_mesh({16, 8}), {.lobes = metallic_roughness_lobes({.metallic = 1, .roughness = 0})});
    add_mesh(scene, make_sphere_mesh({16, 8}), {.lobes = glass_lobes(1, 0, 0.5f)},
             placed({0, 0, 0}, glm::dvec3(1.0001)));
    EXPECT_LT(extremes(picture(scene, from_above(1.3, 24), 16)).most, 0.3) << "in and out, the shell passes a quarter";
}

TEST_P(Robustness, MediaMayTouchEachOtherAndTheFloor) {
    Scene scene;
    for (const double height : {1.0, 3.0}) {
        add_mesh(scene, make_box(), {.boundary_only = true}, placed({0, 0, height})).media = {
            add(scene.media, {.absorption = glm::vec3(0.25f)})};
    }
    add_mesh(scene, make_quad(), {.emission = 1}, placed({0, 0, 0}, {5, 5, 1}));
    const Extremes seen = extremes(picture(scene, from_above(1.5, 8), 4));
    EXPECT_NEAR(seen.least, std::exp(-1), 1e-4);
    EXPECT_NEAR(seen.most, std::exp(-1), 1e-4);
}

TEST_P(Robustness, NoSurfaceShadowsItself) {
    const glm::dmat4 askew = glm::rotate(glm::dmat4(1), 0.6, glm::dvec3(1, 0.4, 0.2));
    for (const glm::dvec3 size : {glm::dvec3(1e4, 1e4, 1), {1e3, 0.3, 1}, {1, 1, 1}}) {
        Scene scene{.suns = {{.to_sun = askew * glm::dvec4(0.99, 0.1, 0.1, 0)}}};
        add_mesh(scene, make_quad(), matte(1), glm::scale(askew, size));
        const Extremes seen = extremes(picture(scene, from_above(0.2, 32), 4));
        EXPECT_GT(seen.least, 0.999 * seen.most) << size.x;
        EXPECT_NEAR(seen.most, 0.1 / pi, 1e-4);
    }
}

TEST_P(Robustness, ASliverOfALightDoesNotShadowItself) {
    Scene scene;
    add_mesh(scene, make_quad(), matte(1), placed({0, 0, 0}, {9, 9, 1}));
    const glm::dmat4 askew =
        glm::rotate(glm::rotate(placed({0, 0, 1}), 0.7, glm::dvec3(0, 0, 1)), 0.5, glm::dvec3(1, 0, 0));
    add_mesh(scene, make_quad(), {.emission = 1e4f}, glm::scale(askew, {1, 1e-4, -1}));
    RenderSettings settings = from_above(1e-3, 4, 0.01);
    settings.max_bounces = 1;
    // Twice the cosine of its tilt, times the integral of (1 + x^2)^-2 along it.
    EXPECT_NEAR(mean_color(picture(scene, settings, 1024)).g, 2 * std::cos(0.5) * (0.5 + pi / 4) / pi, 3e-3);
}

TEST_P(Robustness, ANormalMapMakesNoBlackPatchAndNoLeak) {
    const double angle = glm::radians(80.0);
    const RenderSettings settings = looking({5 * std::sin(angle), 0, 5 * std::cos(angle)}, {0, 0, 0}, 2, 8);
    const auto floor = [](std::vector<Lobe> lobes, glm::vec3 normal) {
        Scene scene;
        add_mesh(scene, make_quad(),
                 {.lobes = std::move(lobes), .relief = {.normal_map = constant_normal_map(scene, normal)}},
                 placed({0, 0, 0}, {50, 50, 1}));
        return scene;
    };
    const glm::vec3 away = glm::normalize(glm::vec3(-1, 0, 1));
    Scene mirror = floor(metallic_roughness_lobes({.metallic = 1, .roughness = 0}), away);
    mirror.environment = Environment{};
    EXPECT_NEAR(extremes(picture(mirror, settings, 8)).least, 1, 1e-4);

    for (const float roughness : {0.0f, 0.4f}) {
        Scene backlit = floor(metallic_roughness_lobes({.metallic = 0.5f, .roughness = roughness}), away);
        backlit.suns = {{.to_sun = {-1, 0, -0.2}, .angular_radius = 0.1f}};
        add_mesh(backlit, make_quad(), {.emission = 100}, placed({0, 0, -0.1}, {40, 40, 1}));
        EXPECT_EQ(extremes(picture(backlit, settings, 32)).most, 0);
    }

    Scene flat = floor(metallic_roughness_lobes({}), {0, 0, 1});
    flat.point_lights = {{.position = {-3, 0, 1}}};
    const double mapped = mean_color(picture(flat, settings, 4)).g;
    flat.materials[0].relief = {};
    EXPECT_NEAR(mapped / mean_color(picture(flat, settings, 4)).g, 1, 1e-5);
}

TEST_P(Robustness, ACoarseSphereHasASmoothShadowEdge) {
    const glm::dvec3 to_sun = glm::normalize(glm::dvec3(1, 0.3, 0.25));
    Scene coarse{.suns = {{.to_sun = to_sun, .irradiance = glm::vec3(pi)}}}, unshadowed = coarse;
    add_mesh(coarse, make_sphere_mesh({16, 8}), matte(1));
    add_sphere(unshadowed, matte(1));
    RenderSettings settings = from_above(1.3, 48);
    settings.max_bounces = 1;
    const FloatImage exact = picture(unshadowed, settings, 4);
    const auto worst_darkening = [&] {
        const FloatImage image = picture(coarse, settings, 4);
        float worst = 0;
        for (size_t i = 0; i < image.pixels.size(); ++i) {
            if (exact.pixels[i].g < 0.3f) worst = std::max(worst, exact.pixels[i].g - image.pixels[i].g);
        }
        return worst;
    };
    constexpr float visible_step = 0.04f;
    EXPECT_LT(worst_darkening(), visible_step);
    settings.repair_normals = false;
    EXPECT_GT(worst_darkening(), 2 * visible_step);
}

/// The radiance of a white floor that faces +y or `normal`, under one texel of 1 and its bilinear skirt.
double integrate_texel(glm::ivec2 size, glm::ivec2 texel, glm::dvec3 normal) {
    constexpr int steps = 100;
    double sum = 0;
    for (int j = -steps; j < steps; ++j) {
        const double dy = (j + 0.5) / steps, y = texel.y + 0.5 + dy, theta = y / size.y * pi;
        if (y < 0 || y > size.y) continue;
        const double row_weight = y < 0.5 || y > size.y - 0.5 ? 1 : 1 - std::abs(dy);
        for (int i = -steps; i < steps; ++i) {
            const double dx = (i + 0.5) / steps, phi = ((texel.x + 0.5 + dx) / size.x - 0.5) * 2 * pi;
            const glm::dvec3 direction(std::sin(theta) * std::sin(phi), std::cos(theta),
                                       -std::sin(theta) * std::cos(phi));
            sum += row_weight * (1 - std::abs(dx)) * std::fmax(0, glm::dot(direction, normal)) * std::sin(theta);
        }
    }
    return sum * (2 * pi / size.x / steps) * (pi / size.y / steps) / pi;
}

TEST_P(Robustness, OneBrightTexelLightsWithoutFireflies) {
    const glm::dmat4 tilt =
        glm::rotate(glm::rotate(glm::dmat4(1), 0.3, glm::dvec3(0, 0, 1)), -1.2, glm::dvec3(1, 0, 0));
    const glm::dvec3 normal(tilt[2]);
    Scene scene{.environment = Environment{.image = FloatImage({64, 32})}};
    add_mesh(scene, make_quad(), matte(1), tilt);
    const RenderSettings settings = looking(normal, {0, 0, 0}, 20, 16);
    EXPECT_EQ(extremes(picture(scene, settings, 4)).most, 0);

    for (const glm::ivec2 texel : {glm::ivec2(20, 9), {0, 7}, {63, 7}, {40, 0}}) {
        scene.environment->image = FloatImage({64, 32});
        scene.environment->image.at(texel.x, texel.y) = glm::vec4(1e6f);
        const FloatImage image = picture(scene, settings, 64);
        const double expected = 1e6 * integrate_texel({64, 32}, texel, normal);
        EXPECT_NEAR(mean_color(image).g / expected, 1, 3e-3) << texel.x << "," << texel.y;
        EXPECT_LT(extremes(image).most, 1.1 * expected);
    }
}

TEST_P(Robustness, CutOutCardsAreNotThere) {
    Scene scene{.point_lights = {{.position = {0.3, 0, 4}}}};
    add_mesh(scene, make_quad(), matte(0.8f));
    RenderSettings settings = from_above(1, 8);
    settings.max_bounces = 2;
    const FloatImage bare = picture(scene, settings, 4);

    const TextureId clear =
        add(scene.textures, ImageTexture{.image = add(scene.images, ByteImage({2, 2})), .channel = Channel::alpha});
    for (int card = 1; card <= 100; ++card) {
        add_mesh(scene, make_quad(),
                 {.opacity = {1, clear}, .opacity_cutoff = card % 2 == 0 ? std::optional(0.5f) : std::nullopt},
                 placed({0, 0, 0.03 * card}));
    }
    EXPECT_EQ(picture(scene, settings, 4).pixels, bare.pixels);

    add_mesh(scene, make_quad(), {.opacity = 0.25f}, placed({0, 0, 3.5}));
    EXPECT_NEAR(mean_color(picture(scene, settings, 1024)).g / mean_color(bare).g, 0.75 * 0.75, 0.008);
}

TEST_P(Robustness, AMirroredSceneIsTheMirrorImage) {
    Scene scene = still_life();
    const Accumulation original = accumulate(scene, still_life_view(), 64);
    const glm::dmat4 mirror = placed({0, 0, 0}, {-1, 1, 1});
    for (Object& object : scene.objects) object.to_world = mirror * object.to_world;
    scene.point_lights[0].position.x *= -1;
    scene.suns[0].to_sun.x *= -1;
    scene.environment->to_world = mirror;
    RenderSettings settings = still_life_view();
    settings.camera.eye.x *= -1;
    settings.camera.mirrored = true;
    settings.seed = 1;
    EXPECT_NEAR(difference_over_noise(original, accumulate(scene, settings, 64)), 1, 0.25);
    settings.camera.mirrored = false;
    EXPECT_GT(difference_over_noise(original, accumulate(scene, settings, 64)), 3);
}

}  // namespace
}  // namespace tintype::test
