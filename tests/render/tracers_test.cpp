// The wide BVH and OptiX against Embree, and against rays that look for cracks.

#include <algorithm>
#include <random>
#include <tuple>

#include "kernel/sampling/warps.h"
#include "render/compile/geometry.h"
#include "stage.h"
#include "support/optix.h"
#include "traced_scene.h"

namespace tintype::test {
namespace {

using namespace kernel;

class Random {
public:
    float number() { return unit_float(generator_()); }
    vec3 point() { return vec3{number(), number(), number()} * 2.0f - 1.0f; }
    vec3 direction() { return sample_cone(2, {number(), number()}); }

private:
    std::mt19937 generator_{11};
};

/// Triangles of many sizes, among them slivers, which spatial splits cut up.
Mesh soup(Random& random, uint32_t count, float size) {
    Mesh mesh;
    for (uint32_t i = 0; i < count; ++i) {
        const vec3 corner = random.point();
        const float length = i % 50 == 0 ? 1 : size * random.number();
        mesh.positions.insert(mesh.positions.end(),
                              {corner, corner + length * random.point(), corner + size * random.point()});
        mesh.triangles.emplace_back(3 * i, 3 * i + 1, 3 * i + 2);
    }
    return mesh;
}

/// Enough copies of one mesh that they are instanced, some of them mirrored.
void add_instances(Scene& scene, Random& random, Mesh mesh, Material material, double size) {
    const Object first = add_mesh(scene, std::move(mesh), std::move(material), placed({0, 0, 0}, glm::dvec3(size)));
    while (!choose_instanced_meshes(scene)[first.mesh]) {
        const glm::dmat4 turned =
            glm::rotate(placed(random.point()), 6.0 * random.number(), glm::dvec3(random.direction()));
        scene.objects.push_back(first);
        scene.objects.back().to_world =
            glm::scale(turned, size * glm::dvec3(random.number() < 0.5f ? -1 : 1, 0.6, 1.3));
    }
}

/// To the bit: which rays share a packet depends on how the work was scheduled.
void expect_packets_to_match_single_rays(const TracedScene& tracer) {
    Random random;
    std::vector<Ray> rays(50'003);
    vec3 heading(0);
    for (size_t i = 0; i < rays.size(); ++i) {
        if (i % 24 == 0) heading = random.direction();
        rays[i] = {.origin = -1.2f * heading,
                   .direction = glm::normalize(heading + 0.01f * random.point()),
                   .from_camera = i % 100 < 80};
    }
    const std::vector<Hit> hits = tracer.closest_hits(rays);
    const std::vector<ShadowFate> visibilities = tracer.visibilities(rays);
    for (size_t i = 0; i < rays.size(); ++i) {
        const Hit alone = tracer.closest_hit(rays[i]);
        ASSERT_EQ(std::tie(hits[i].object, hits[i].triangle, hits[i].where),
                  std::tie(alone.object, alone.triangle, alone.where));
        ASSERT_EQ(visibilities[i], tracer.visibility(rays[i]));
    }
    EXPECT_GT(std::ranges::count_if(hits, &Hit::found), 5000);
}

class OurTracer : public testing::TestWithParam<std::string> {
protected:
    void SetUp() override {
        if (GetParam() != "optix") return;
        TT_SKIP_WITHOUT_OPTIX();
    }

    static TracedScene trace(const Scene& scene) {
        return GetParam() == "optix" ? TracedScene(scene, gpu_with_optix())
                                     : TracedScene(scene, tracer_named(GetParam()));
    }

    static void expect_agreement(const Scene& scene) {
        const TracedScene embree(scene, TracerKind::embree), tracer = trace(scene);
        if (GetParam() != "optix") expect_packets_to_match_single_rays(GetParam() == "wide" ? embree : tracer);

        constexpr int count = 100'000;
        Random random;
        std::vector<Ray> rays;
        for (int i = 0; i < count; ++i) {
            Ray ray{.origin = 1.2f * random.point(),
                    .reach = i % 2 == 0 ? far_away : random.number(),
                    .direction = random.direction()};
            if (i % 10 == 0) ray.direction = glm::mat3(i % 20 == 0 ? -1.0f : 1.0f)[i % 3];
            rays.push_back(ray);
        }
        const std::vector<Hit> found = tracer.closest_hits(rays);
        const std::vector<ShadowFate> fates = tracer.visibilities(rays);
        int hits = 0, disagreements = 0;
        for (int i = 0; i < count; ++i) {
            const Hit ours = found[i], theirs = embree.closest_hit(rays[i]);
            const bool same = ours.is_on(theirs) && fates[i] == embree.visibility(rays[i]);
            if (same && ours.found()) {
                ASSERT_LT(glm::distance(embree.position(rays[i], ours), embree.position(rays[i], theirs)), 1e-3);
            }
            hits += ours.found() ? 1 : 0;
            disagreements += same ? 0 : 1;
        }
        EXPECT_GT(hits, count / 10);
        EXPECT_LT(hits, count * 9 / 10);
        EXPECT_LE(disagreements, count / 10'000);  // rays within rounding of an edge
    }
};

INSTANTIATE_TEST_SUITE_P(, OurTracer, testing::Values("wide", "cpu", "eight_lanes", "optix"),
                         [](const auto& test) { return test.param; });

TEST_P(OurTracer, AgreesWithEmbreeOnTrianglesSpheresAndCutOuts) {
    Random random;
    Scene scene;
    add_mesh(scene, soup(random, 20'000, 0.04f), matte(1));
    add_mesh(scene, soup(random, 500, 0.2f), {.opacity = 0.5f});
    add_mesh(scene, soup(random, 100, 0.2f), {.boundary_only = true});
    for (int i = 0; i < 40; ++i)
        add_sphere(scene, {.opacity = i % 2 == 0 ? 0.5f : 1}, random.point(), 0.1 * random.number());
    expect_agreement(scene);
}

TEST_P(OurTracer, AgreesWithEmbreeOnInstances) {
    Random random;
    Scene scene;
    add_mesh(scene, soup(random, 1000, 0.1f), matte(1));
    add_instances(scene, random, soup(random, 4000, 0.05f), {.opacity = 0.8f}, 0.25);
    add_sphere(scene, matte(1)).to_world = placed({0.5, 0, 0}, {0.1, 0.3, 0.2});
    expect_agreement(scene);
}

TEST_P(OurTracer, AgreesWithEmbreeOnPointClouds) {
    Random random;
    Mesh cloud;
    for (int i = 0; i < 3001; ++i) {
        cloud.positions.push_back(random.point());
        cloud.radii.push_back(0.03f * random.number());
    }
    Scene scene;
    add_mesh(scene, soup(random, 200, 0.1f), matte(1));
    add_mesh(scene, cloud, {.opacity = 0.7f},
             glm::rotate(placed({0.2, 0, 0}, {1, 0.5, -0.8}), 1.0, glm::dvec3(1, 2, 3)));
    add_mesh(scene, cloud, matte(1));
    expect_agreement(scene);
}

TEST_P(OurTracer, NoRaySlipsThroughAnEdgeOrACorner) {
    const Mesh ball = make_sphere_mesh({64, 32});
    for (const bool instanced : {false, true}) {
        Scene scene;
        const glm::dmat4 askew = glm::rotate(placed({0.3, 0, 0}, {3, 2, 1}), 0.7, glm::dvec3(1, 2, 3));
        const Object first = add_mesh(scene, ball, matte(1), askew);
        while (instanced && !choose_instanced_meshes(scene)[0]) {
            scene.objects.push_back(first);
            scene.objects.back().to_world = placed({0, 0, 9}, glm::dvec3(0.1));
        }
        Random random;
        std::vector<Ray> rays;
        for (const glm::uvec3 triangle : ball.triangles) {
            for (int i = 0; i < 30; ++i) {
                const vec3 aim = glm::mix(ball.positions[triangle[i % 3]], ball.positions[triangle[(i + 1) % 3]],
                                          i < 9 ? 0 : random.number());
                const vec3 origin = 0.4f * random.point();
                rays.push_back(
                    {.origin = origin, .direction = glm::normalize(vec3(askew * glm::dvec4(aim, 1)) - origin)});
            }
        }
        const std::vector<Hit> hits = trace(scene).closest_hits(rays);
        EXPECT_EQ(std::ranges::count_if(hits, [](const Hit& hit) { return hit.object != 0; }), 0) << instanced;
    }
}

TEST_P(OurTracer, ARayMeetsNeitherTheSurfaceThatItLeavesNorTheOneThatItEndsAt) {
    Mesh sheet;
    add_patch(sheet, {30, 30}, [](double u, double v) { return PatchVertex{{2 * u - 1, 2 * v - 1, 0}, {0, 0, 1}}; });
    for (const auto& [instanced, tilt] : {std::pair{false, 0.0}, {false, 0.6}, {true, 0.0}, {true, 0.6}}) {
        Scene scene;
        const glm::dmat4 turned = glm::rotate(glm::dmat4(1), tilt, glm::dvec3(1, 0.4, 0.2));
        const Object first = add_mesh(scene, sheet, matte(1), turned * placed({40, 0, 0}, {3000, 500, 1}));
        while (instanced && !choose_instanced_meshes(scene)[0]) {
            scene.objects.push_back(first);
            scene.objects.back().to_world = turned * placed({0, 0, -9});
        }
        const TracedScene host(scene, TracerKind::wide_bvh), tracer = trace(scene);
        Random random;
        std::vector<Ray> leaving, arriving;
        for (int i = 0; i < 20'000; ++i) {
            const vec3 eye(turned * glm::dvec4(glm::dvec3(random.point()) + glm::dvec3(0, 0, 2), 1) -
                           glm::dvec4(host.origin(), 0));
            const vec3 down = glm::mat3(turned) * glm::normalize(random.point() - vec3(0, 0, 1.1f));
            const Ray probe{.origin = eye, .direction = down};
            const vec3 start = departure_point(host.surface(probe, host.closest_hit(probe)), true);
            leaving.push_back({.origin = start, .direction = -down});
            arriving.push_back({.origin = eye,
                                .reach = 0.9999f * glm::distance(eye, start),
                                .direction = glm::normalize(start - eye)});
        }
        const std::vector<Hit> hits = tracer.closest_hits(leaving);
        EXPECT_EQ(std::ranges::count_if(hits, &Hit::found), 0) << instanced << tilt;
        for (const std::vector<Ray>& rays : {leaving, arriving}) {
            EXPECT_EQ(std::ranges::count(tracer.visibilities(rays), ShadowFate::clear), std::ssize(rays))
                << instanced << tilt;
        }
    }
}

// The two strips cross, and neither has a corner or its middle on the other.
TEST_P(OurTracer, ReportsTiesWhereSurfacesOverlapAndNowhereElse) {
    for (const bool instanced : {false, true}) {
        Scene scene;
        const glm::dmat4 turned = glm::rotate(glm::dmat4(1), 0.6, glm::dvec3(1, 0.4, 0.2));
        Mesh strip;
        const glm::ivec2 cells(instanced ? 30 : 1);
        add_patch(strip, cells, [](double u, double v) { return PatchVertex{{2 * u - 1, 2 * v - 1, 0}, {0, 0, 1}}; });
        add_mesh(scene, make_quad(), matte(1), turned * placed({3, 0, 0}, {4, 0.5, 1}));
        const Object second = add_mesh(scene, strip, matte(1), turned * placed({0, 3, 0}, {0.5, 4, 1}));
        while (instanced && !choose_instanced_meshes(scene)[second.mesh]) {
            scene.objects.push_back(second);
            scene.objects.back().to_world = turned * placed({0, 0, -9});
        }
        const TracedScene tracer = trace(scene);
        Random random;
        for (const auto& [middle, ties] : {std::pair{vec3(0, 0, 1), 1}, {vec3(2, 0, 1), 0}, {vec3(0, 2, 1), 0}}) {
            std::vector<Ray> rays(1000);
            for (Ray& ray : rays) {
                ray = {.origin = glm::mat3(turned) * (middle + 0.4f * random.point()) - vec3(tracer.origin()),
                       .direction = -vec3(turned[2])};
            }
            const auto is_right = [wanted = ties](const Hit& hit) { return hit.object < 2 && hit.ties == wanted; };
            EXPECT_EQ(std::ranges::count_if(tracer.closest_hits(rays), is_right), 1000) << instanced << ties;
        }
    }
}

// So many triangles meet at its middle that OptiX's survey of overlaps gives up.
TEST_P(OurTracer, ReportsTiesOnAHugeFan) {
    Scene scene;
    add_mesh(scene, make_disk(0, {.segments = 40'000}), matte(1));
    add_mesh(scene, make_quad(), matte(1), placed({0.6, 0, 0}, glm::dvec3(0.2)));
    const TracedScene tracer = trace(scene);
    Random random;
    std::vector<Ray> rays(200);
    for (Ray& ray : rays)
        ray = {.origin = vec3(0.6f, 0, 1) + 0.15f * random.point() - vec3(tracer.origin()), .direction = {0, 0, -1}};
    EXPECT_EQ(std::ranges::count_if(tracer.closest_hits(rays), [](const Hit& hit) { return hit.ties > 0; }), 200);
}

TT_ON_EVERY_DEVICE(Tracing);

TEST_P(Tracing, TheFirstOfCoincidentSurfacesWins) {
    Scene scene;
    for (int i = 0; i < 50; ++i) add_mesh(scene, make_quad(), {.emission = static_cast<float>(i + 1)});
    EXPECT_EQ(extremes(picture(scene, looking({0.3, -1, 2}, {0, 0, 0}, 20, 16), 8)).most, 1);
}

TEST_P(Tracing, AnEmptySceneShowsTheSky) {
    EXPECT_EQ(extremes(picture({.environment = Environment{}}, from_above(1, 4), 2)).least, 1);
}

TEST_P(Tracing, InstancesLookLikeCopies) {
    Random random;
    Scene scene{.suns = {{.to_sun = {1, 1, 2}}}};
    add_mesh(scene, make_quad(), matte(0.5f), placed({0, 0, -1.2}, {3, 3, 1}));
    add_instances(scene, random, make_sphere_mesh({96, 48}),
                  {.lobes = metallic_roughness_lobes({.base_color = 0.6f}), .emission = 0.2f}, 0.25);
    RenderSettings settings = from_above(2.5, 48);
    const Accumulation instanced = accumulate(scene, settings, 32);

    for (Object& object : scene.objects) object.mesh = add(scene.meshes, scene.meshes[object.mesh]);
    settings.seed = 1;
    const Accumulation copied = accumulate(scene, settings, 32);
    EXPECT_NEAR(difference_over_noise(instanced, copied), 1, 0.25);
    EXPECT_NEAR(mean_color(average(instanced)).g / mean_color(average(copied)).g, 1, 0.01);
}

}  // namespace
}  // namespace tintype::test
