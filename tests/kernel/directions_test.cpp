// Every sampler of directions against the density that it reports.

#include <gtest/gtest.h>

#include "chi_square.h"
#include "kernel/lights/lights.h"
#include "kernel/materials/bsdf.h"
#include "render/compile/scene_data.h"
#include "scene/geometry/shapes.h"
#include "scene/standard_materials.h"

namespace tintype::test {
namespace {

using namespace kernel;

/// Also shows that the test can fail: a density that is 10% off across the sphere has to be rejected.
void expect_density(const std::function<vec3(vec3)>& draw, const std::function<float(vec3)>& pdf) {
    const SphereHistogram seen = histogram_directions(draw);
    EXPECT_GT(chi_square_p_value(seen, pdf), significance);
    EXPECT_LT(chi_square_p_value(seen, [&](vec3 d) { return pdf(d) * (d.y > 0 ? 1.1f : 0.9f); }), significance);
}

TEST(Warps, Cosine) {
    expect_density([](vec3 u) { return sample_cosine(u); }, pdf_cosine);
}

TEST(Warps, ConeAndSphere) {
    for (const float height : {0.5f, 2.0f}) {
        expect_density([&](vec3 u) { return sample_cone(height, u); },
                       [&](vec3 d) { return d.z >= 1 - height ? pdf_cone(height) : 0; });
    }
}

TEST(Warps, PhaseFunction) {
    for (const float g : {-0.7f, 0.0f, 1e-4f, 0.85f}) {
        expect_density([&](vec3 u) { return sample_phase(g, u); }, [&](vec3 d) { return pdf_phase(g, d.z); });
    }
}

TEST(Microfacets, VisibleNormals) {
    for (const Distribution distribution : {Distribution::ggx, Distribution::beckmann}) {
        for (const vec3 view : {vec3(0, 0, 1), vec3(0.48f, 0.64f, 0.6f), glm::normalize(vec3(-1, 0.2f, 0.05f))}) {
            const Microfacets facets{distribution, Masking::correlated, {0.25f, 0.6f}};
            expect_density([&](vec3 u) { return sample_visible_normal(facets, view, u); },
                           [&](vec3 normal) { return pdf_visible_normal(facets, view, normal); });
        }
    }
}

/// It has a wide lobe that reaches below the horizon, and a narrow one that is near.
GuidingCell sample_cell() {
    GuidingCell cell{.summary = {.center = {0.2f, -0.1f, 0}}, .odds = {.of_lobe = {0x3000, 0, 0, 0, 0, 0x6000}}};
    std::ranges::fill(cell.lobes, GuidingCell::Lobe{{0.8f, 0, 0.6f}, 0, shorten(3)});
    cell.lobes[5] = {{0, 0.6f, 0.8f}, shorten(1), shorten(40)};
    return cell;
}

TEST(Guiding, AMixtureIsSampledByItsDensity) {
    const GuidingCell cell = sample_cell();
    const Mixture mixture{cell, {-0.2f, 0.1f, 0}};
    const auto draw = [&](vec3 u) {
        const Meridian along = mixture.choose_meridian(u.y);
        return along.sharpness > 0 ? along.sample(u.x) : along.sample_cosine(u.x);
    };
    expect_density(draw, [&](vec3 d) { return (1 - mixture.share()) * pdf_cosine(d) + mixture.pdf(d, d).x; });
}

struct SurfaceCase {
    std::string name;
    std::vector<tintype::Lobe> lobes;
    vec3 to_viewer{0.48f, 0.36f, 0.8f};
};

std::vector<SurfaceCase> surface_cases() {
    const LobeModel beckmann{
        .kind = LobeKind::refraction, .distribution = Distribution::beckmann, .masking = Masking::separable};
    const tintype::Lobe coat{
        .model = {.kind = LobeKind::reflection, .cover = Cover::additive, .fresnel = Fresnel::dielectric},
        .roughness = 0.5f};
    return {
        {"matte", matte_lobes(0.5f)},
        {"metal", metallic_roughness_lobes({.metallic = 1, .roughness = 0.5f})},
        {"metal_grazing", metallic_roughness_lobes({.metallic = 1, .roughness = 0.8f}), {0.96f, 0, 0.28f}},
        {"brushed",
         metallic_roughness_lobes({.metallic = 1, .roughness = 0.4f, .anisotropy = 0.7f, .tangent_rotation = 1})},
        {"plastic", metallic_roughness_lobes({.base_color = vec3(0.3f, 0.1f, 0), .roughness = 0.4f})},
        {"glass", glass_lobes(1.5f, 0.7f)},
        {"glass_from_inside", glass_lobes(1.5f, 0.6f), {0.6f, 0, -0.8f}},
        {"beckmann_glass", {{.model = beckmann, .roughness = 0.7f}}},
        {"sheet", metallic_roughness_lobes({.roughness = 0.5f, .transmission = 1})},
        {"coated_diffuse", {coat, {.model = {.kind = LobeKind::coated_diffuse}, .color = 0.4f, .roughness = 0.5f}}},
        {"everything", metallic_roughness_lobes({.base_color = 0.7f,
                                                 .metallic = 0.2f,
                                                 .roughness = 0.6f,
                                                 .transmission = 0.3f,
                                                 .solid = true,
                                                 .diffuse_transmission = 0.4f,
                                                 .clearcoat = 1,
                                                 .clearcoat_roughness = 0.4f,
                                                 .sheen_color = 0.8f,
                                                 .sheen_roughness = 0.6f,
                                                 .iridescence = 0.5f})},
    };
}

class Surfaces : public testing::TestWithParam<SurfaceCase> {};

TEST_P(Surfaces, SamplesFollowTheDensityTheyReport) {
    Scene scene;
    scene.objects.push_back(
        {.mesh = add(scene.meshes, make_quad()), .material = add(scene.materials, {.lobes = GetParam().lobes})});
    const SceneData data = compile_scene(scene);
    const BorrowedView view(data);
    const ShadingView seen{GetParam().to_viewer, true, -1};
    const Surface surface =
        surface_at(*view, {.direction = -seen.to_viewer}, {.where = vec2(0.3f), .triangle = 0, .object = 0});
    const ChosenMaterial chosen = choose_material(*view, surface, seen, 0);
    const TextureValues textures(*view, *chosen.record, surface.point);
    const Bsdf<> bsdf{*view, surface, seen, chosen, textures};
    expect_density([&](vec3 u) { return bsdf.scatter(vec3(0), 0, u).sample.to_light; },
                   [&](vec3 direction) { return bsdf.pdf(direction); });

    for (const vec3 u : {vec3(0.1f, 0.3f, 0.01f), vec3(0.4f, 0.8f, 0.9f)}) {
        bsdf.for_each_layer([&](const auto& layer) {
            const LobeSample sample = layer.lobe.sample(u);
            const LobeValue value = layer.lobe.eval(sample.to_light);
            EXPECT_NEAR(sample.pdf, value.pdf, 1e-3 * value.pdf);
            EXPECT_EQ(layer.lobe.pdf(sample.to_light), value.pdf);
            EXPECT_NEAR(sample.weight.g * sample.pdf, value.value.g, 1e-3 * value.value.g);
        });
    }

    // The whole stack's samples and a path's, which weigh one lobe alone and may be guided, estimate the same albedo.
    constexpr uint32_t count = 1 << 16;
    double of_stack = 0, of_one_lobe = 0, guided = 0;
    const GuidingCell cell = sample_cell();
    for (uint32_t i = 0; i < count; ++i) {
        const vec3 u((i + 0.5f) / count, unit_float(reverse_bits(i)), unit_float(hash(i)));
        of_stack += bsdf.sample(u).weight.g / count;
        of_one_lobe += bsdf.scatter(vec3(0), 0, u).sample.weight.g / count;
        guided += bsdf.scatter(vec3(0), 0, u, 1, &cell).sample.weight.g / count;
    }
    EXPECT_GT(of_stack, 0.1);
    EXPECT_NEAR(of_stack, of_one_lobe, 0.005);
    EXPECT_NEAR(of_stack, guided, 0.005);
}

INSTANTIATE_TEST_SUITE_P(, Surfaces, testing::ValuesIn(surface_cases()),
                         [](const auto& test) { return test.param.name; });

TEST(Lights, Environment) {
    Environment environment{.image = FloatImage({16, 8}, vec4(0.01f)),
                            .to_world = {{0, 0, 1}, {0.6, 0.8, 0}, {-0.8, 0.6, 0}}};
    environment.image.at(0, 3) = vec4(40, 20, 5, 1);  // on the seam
    environment.image.at(5, 0) = vec4(60);            // at a pole
    environment.image.at(9, 5) = vec4(25);
    const SceneData data = compile_scene({.environment = environment});
    const BorrowedView view(data);
    expect_density([&](vec3 u) { return sample_environment((*view).environment, u).to_light; },
                   [&](vec3 d) { return eval_environment((*view).environment, d).pdf; });
}

TEST(Lights, Sun) {
    const SceneData data = compile_scene({.suns = {{.to_sun = {1, 0.1, 0.3}, .angular_radius = 0.4f}}});
    const Sun sun = data.lights.lights[0].as<Sun>();
    expect_density([&](vec3 u) { return sun.sample({}, {}, u).to_light; }, [&](vec3 d) { return sun.eval({}, d).pdf; });
}

/// The density that a path which finds the emitter would compute, against the samples of `sample_lights`.
void expect_emitter_density(const Scene& scene, vec3 from, uint32_t focus = 0) {
    const SceneData data = compile_scene(scene);
    const BorrowedView borrowed(data);
    const SceneView& view = *borrowed;
    const Receiver receiver{from, glm::normalize(vec3(1, 0, 1)), focus};
    const auto pdf = [&](vec3 direction) {
        float sum = 0;
        const Ray ray{.origin = from, .direction = direction};
        for (uint32_t i = 0; i < scene.objects.size(); ++i) {
            const ObjectRecord& object = view.objects[i];
            const auto add = [&](Intersection found, uint32_t triangle) {
                if (found.distance > 0)
                    sum += pdf_emitter(view,
                                       surface_at(view, ray, {.where = found.where, .triangle = triangle, .object = i}),
                                       receiver);
            };
            if (object.is(ObjectFlags::sphere)) {
                const vec2 distances = intersect_sphere(object.sphere(), from, direction);
                const float nearest = distances.x > 0 ? distances.x : distances.y;
                add({nearest, {nearest, 0}}, 0);
                continue;
            }
            uint32_t triangle = 0;
            for (const glm::uvec3 corners : scene.meshes[scene.objects[i].mesh].triangles) {
                add(intersect_triangle(triangle_at(view, object, corners), from, direction, shear_along(direction)),
                    triangle++);
            }
        }
        return sum;
    };
    expect_density([&](vec3 u) { return sample_lights(view, receiver, u).to_light; }, pdf);
}

TEST(Lights, TrianglesOfUnequalPower) {
    Scene scene{.materials = {{.emission = 1, .emits_both_sides = true}, {.emission = 5, .emits_both_sides = true}}};
    scene.meshes.push_back(
        {.positions = {{1, -1, -0.5f}, {1.5f, 1, -0.3f}, {0.3f, 0.1f, 1}}, .triangles = {{0, 1, 2}}});
    scene.objects = {{.mesh = 0, .material = 0},
                     {.mesh = 0, .material = 1, .to_world = glm::dmat4(glm::dmat3(-1, 0, 0, 0, 0.5, 0, 0, 0, 2))}};
    expect_emitter_density(scene, vec3(0));
}

TEST(Lights, ATreeOfLargeAndSmallTriangles) {
    Scene scene{.materials = {{.emission = 1, .emits_both_sides = true}}, .meshes = {make_sphere_mesh({6, 4})}};
    scene.objects = {{.mesh = 0, .material = 0, .to_world = glm::dmat4(glm::dmat3(1, 0, 0, 0, 1, 0, 0.3, 0, 4))}};
    expect_emitter_density(scene, {0.5f, 0, 2});
    expect_emitter_density(scene, {0.5f, 0, 2}, 2);
}

TEST(Lights, ANarrowLobeFavoursTheLightThatItMirrors) {
    const Scene scene{.point_lights = {{.position = {-0.3, 0, 1}}, {.position = {0.3, 0, 1}}}};
    const SceneData data = compile_scene(scene);
    const BorrowedView view(data);
    const auto chance_of_mirrored = [&](uint32_t focus) {
        const Receiver receiver = receiver_at(vec3(0), {pack_coarsely(glm::normalize(vec3(0.3f, 0, 1))), focus});
        return chance_in_light_tree((*view).light_tree, receiver, (*view).lights[1].bit_trail);
    };
    EXPECT_NEAR(chance_of_mirrored(0), 0.55, 0.02);
    EXPECT_GT(chance_of_mirrored(LightFocus::narrowest), 0.95);
    EXPECT_LT(chance_of_mirrored(LightFocus::narrowest), 0.99);  // the other is never ruled out
}

TEST(Lights, SphereFromOutsideAndInside) {
    const Scene scene{.materials = {{.emission = 1, .emits_both_sides = true}},
                      .objects = {{.mesh = unit_sphere, .material = 0}}};
    expect_emitter_density(scene, {1.2f, 0.1f, 0.9f});
    expect_emitter_density(scene, {0.3f, 0.1f, -0.4f});
}

}  // namespace
}  // namespace tintype::test
