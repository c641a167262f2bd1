// Changes to a scene that must leave its picture alone, and values that must leave it finite.

#include <algorithm>
#include <cmath>
#include <glm/gtc/matrix_inverse.hpp>

#include "random.h"
#include "render/stage.h"
#include "scene/check_scene.h"

namespace tintype::test {
namespace {

/// A one-sided lamp that is mirrored, then matte and glass meshes under any affine transform, on a floor.
Scene random_scene(Random& random) {
    Scene scene{.point_lights = {{.position = random.point() + glm::dvec3(0, -2, 3), .intensity = glm::vec3(2)}},
                .suns = {{.to_sun = random.point() + glm::dvec3(0, 0, 2), .irradiance = glm::vec3(0.3f)}}};
    add_mesh(scene, make_quad(), {.emission = 2}, placed({0, 0, 4}, {2, 2, -1}));
    add_mesh(scene, make_quad(), matte(0.5f), placed({0, 0, -1}, {5, 5, 1}));
    for (int i = 0; i < 4; ++i) {
        const glm::dvec3 stretch{random.flip() ? 0.6 : -0.6, random.between(0.3, 0.8), random.between(0.3, 0.8)};
        glm::dmat4 to_world = placed({i - 1.5, random.between(-1, 1), 0}) * random.rotation();
        to_world *= placed({}, stretch) * random.rotation();
        const Material material = i % 2 == 0 ? matte(0.8f) : Material{.lobes = glass_lobes(1.5f)};
        // Stretching changes how normals blend across a triangle, so the ball is fine enough to hide that.
        add_mesh(scene, random.flip() ? make_box() : make_sphere_mesh({48, 24}), material, to_world);
    }
    return scene;
}

const RenderSettings view = looking({0.3, -4, 2.5}, {0, 0, 0}, 45, 20);

struct ShadingView {
    FloatImage normals;  // in the camera's space, by the same rays whatever the seed
    Accumulation film;
};

ShadingView sight_of(const Scene& scene, RenderSettings settings, uint64_t seed) {
    Renderer renderer(scene, cpu_device());
    renderer.restart(settings, {.sums = {FilmSum::surface}});
    ShadingView sight{layer_image(advance_to(renderer, 1), FilmLayer::normal)};
    settings.seed = seed;
    renderer.restart(settings);
    sight.film = advance_to(renderer, 16);
    return sight;
}

testing::AssertionResult look_alike(const ShadingView& a, const ShadingView& b) {
    int turned = 0;
    for (size_t i = 0; i < a.normals.pixels.size(); ++i) {
        turned += glm::distance(a.normals.pixels[i], b.normals.pixels[i]) < 0.01f ? 0 : 1;
    }
    const double z = brightness_z_score(a.film, b.film), ratio = difference_over_noise(a.film, b.film);
    // A ray or two may pass within rounding of an edge. Noise alone gives a ratio of 1.
    const bool alike = turned <= 2 && std::abs(z) < 4.5 && ratio < 2;
    return testing::AssertionResult(alike) << turned << " normals differ, z is " << z << ", the ratio is " << ratio;
}

TEST(RandomTransforms, OfASceneWithItsCameraChangeNothing) {
    for_each_seed(6, [](Random& random) {
        Scene scene = random_scene(random);
        const ShadingView original = sight_of(scene, view, 1);

        const double scale = random.magnitude(-4, 4), distance = scale * random.magnitude(0, 7);
        const bool mirrors = random.flip();
        glm::dmat4 move = placed(random.direction() * distance, glm::dvec3(mirrors ? -scale : scale));
        move *= random.rotation();
        const auto moved = [&](glm::dvec3 v, double w) { return glm::dvec3(move * glm::dvec4(v, w)); };
        for (Object& object : scene.objects) object.to_world = move * object.to_world;
        scene.suns[0].to_sun = moved(scene.suns[0].to_sun, 0);
        scene.point_lights[0].position = moved(scene.point_lights[0].position, 1);
        scene.point_lights[0].intensity *= static_cast<float>(scale * scale);
        RenderSettings settings = view;
        Camera& camera = settings.camera;
        camera.eye = moved(camera.eye, 1);
        camera.target = moved(camera.target, 1);
        camera.up = moved(camera.up, 0);
        camera.mirrored = mirrors;
        EXPECT_TRUE(look_alike(original, sight_of(scene, settings, 2)));

        camera.mirrored = !mirrors;
        EXPECT_FALSE(look_alike(original, sight_of(scene, settings, 2)));
    });
}

/// Moves each object's transform into its vertices.
Scene baked(Scene scene, bool keeps_fronts) {
    for (Object& object : scene.objects) {
        Mesh& mesh = scene.meshes[object.mesh];
        const glm::dmat3 linear(object.to_world);
        for (glm::vec3& position : mesh.positions) position = object.to_world * glm::dvec4(position, 1);
        for (glm::vec3& normal : mesh.normals) normal = glm::inverseTranspose(linear) * glm::dvec3(normal);
        if (keeps_fronts && glm::determinant(linear) < 0) {
            for (glm::uvec3& triangle : mesh.triangles) std::swap(triangle.y, triangle.z);
        }
        object.to_world = glm::dmat4(1);
    }
    return scene;
}

TEST(RandomTransforms, OfObjectsEqualTheirVerticesMoved) {
    for_each_seed(6, [](Random& random) {
        const Scene scene = random_scene(random);
        const ShadingView original = sight_of(scene, view, 1);
        EXPECT_TRUE(look_alike(original, sight_of(baked(scene, true), view, 2)));
        EXPECT_FALSE(look_alike(original, sight_of(baked(scene, false), view, 2)));
    });
}

/// Sets a few of the scene's numbers to anything finite.
void make_extreme(Scene& scene, Random& random) {
    std::vector<float*> numbers{&scene.point_lights[0].intensity.x, &scene.suns[0].irradiance.y,
                                &scene.suns[0].angular_radius,      &scene.environment->radiance.z,
                                &scene.media[0].anisotropy,         &scene.meshes[0].uvs[0][0].x,
                                &scene.meshes[1].normals[40].x,     &scene.materials[0].relief.normal_scale.x};
    for (Material& material : scene.materials) {
        numbers.insert(numbers.end(), {&material.emission.factor.x, &material.opacity.factor.x});
        for (Lobe& lobe : material.lobes) {
            numbers.insert(numbers.end(), {&lobe.weight.factor.x, &lobe.color.factor.y, &lobe.roughness.factor.x,
                                           &lobe.f0.factor.z, &lobe.model.ior, &lobe.model.dispersion});
        }
    }
    for (int i = 0; i < 8; ++i) {
        const double size = random.below(6) == 0 ? 0 : random.magnitude(-38, 38);
        *numbers[random.below(numbers.size())] = static_cast<float>(random.below(4) == 0 ? -size : size);
    }
}

TEST(RandomExtremes, ThatPassTheCheckGiveAFinitePicture) {
    for_each_seed(16, [](Random& random) {
        Scene scene = still_life();
        make_extreme(scene, random);
        check_scene(scene, "");
        RenderSettings settings = still_life_view();
        settings.resolution = {12, 12};
        const TracerKind tracer = random.flip() ? TracerKind::wide_bvh : TracerKind::fastest;
        const glm::dvec3 mean = mean_color(average(render(scene, settings, 2, cpu_device(), tracer)));
        EXPECT_TRUE(std::isfinite(mean.r + mean.g + mean.b));
    });
}

}  // namespace
}  // namespace tintype::test
