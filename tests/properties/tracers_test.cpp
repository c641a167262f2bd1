// The wide BVH against Embree, on scenes of any size, place and degeneracy.

#include <vector>

#include "random.h"
#include "render/compile/geometry.h"
#include "render/stage.h"
#include "render/traced_scene.h"

namespace tintype::test {
namespace {

using kernel::Hit;
using kernel::Ray;

/// Loose triangles in [-1, 1]^3. On a coarse grid, many coincide, share a plane or have no area.
Mesh random_mesh(Random& random, uint32_t triangles) {
    const double size = random.magnitude(-1, 0), grid = random.flip() ? 4 : 1e9;
    const glm::dvec3 squash(1, 1, random.below(4) == 0 ? 0 : 1);
    Mesh mesh;
    for (uint32_t i = 0; i < triangles; ++i) {
        const glm::dvec3 middle = random.point() * (1 - size);
        for (int corner = 0; corner < 3; ++corner) {
            mesh.positions.emplace_back(glm::round((middle + size * random.point()) * grid) / grid * squash);
        }
        mesh.triangles.emplace_back(3 * i, 3 * i + 1, 3 * i + 2);
    }
    return mesh;
}

glm::dmat4 random_placement(Random& random, double size) {
    const glm::dvec3 stretch{random.flip() ? 1 : -1, random.between(0.2, 1), random.between(0.2, 1)};
    const glm::dmat4 turn = random.flip() ? random.rotation() : glm::dmat4(1);
    return placed(random.point(), glm::dvec3(size)) * turn * placed({}, stretch);
}

/// The first object is a ball that hides much of the rest.
Scene random_scene(Random& random) {
    Scene scene;
    add_sphere(scene, matte(1), random.point() * 0.5, 0.5);
    for (uint32_t i = random.below(6); i > 0; --i) {
        Mesh mesh = random_mesh(random, static_cast<uint32_t>(random.magnitude(0, 2.7)));
        add_mesh(scene, std::move(mesh), matte(1), random_placement(random, 1));
    }
    if (random.flip()) {
        const Object first = add_mesh(scene, random_mesh(random, 1000), matte(1));
        scene.objects.resize(scene.objects.size() + 210, first);
        for (Object& object : scene.objects) {
            if (object.mesh == first.mesh) object.to_world = random_placement(random, 0.15);
        }
        EXPECT_TRUE(choose_instanced_meshes(scene)[first.mesh]);
    }
    const double scale = random.magnitude(-6, 6), distance = scale * random.magnitude(-1, 6);
    const glm::dmat4 move = placed(random.direction() * distance, glm::dvec3(scale));
    for (Object& object : scene.objects) object.to_world = move * object.to_world;
    return scene;
}

/// In the kernels' space. Some run along an axis, and some end inside the scene.
std::vector<Ray> random_rays(Random& random, const Scene& scene, glm::dvec3 origin) {
    const glm::dmat4& ball = scene.objects[0].to_world;
    const double unit = 2 * ball[0].x;
    std::vector<Ray> rays(2000);
    for (Ray& ray : rays) {
        ray.origin = glm::dvec3(ball[3]) - origin + 1.5 * unit * random.point();
        ray.direction = random.below(8) == 0 ? glm::dmat3(1)[random.below(3)] : random.direction();
        if (random.flip()) ray.reach = static_cast<float>(unit * random.between(0, 3));
    }
    return rays;
}

/// Which of two overlapping triangles in one plane is nearer is a matter of rounding, so places are compared.
int count_disagreements(const TracedScene& embree, const Scene& scene, const std::vector<Ray>& rays, TracerKind kind) {
    const TracedScene wide(scene, kind);
    const double radius = compile_scene(scene).radius;
    int count = 0;
    for (const Ray& ray : rays) {
        const Hit ours = wide.closest_hit(ray), theirs = embree.closest_hit(ray);
        const bool same =
            ours.found() == theirs.found() && wide.visibility(ray) == embree.visibility(ray) &&
            (!ours.found() || glm::distance(wide.position(ray, ours), embree.position(ray, theirs)) < 1e-4 * radius);
        count += same ? 0 : 1;
    }
    return count;
}

TEST(RandomScenes, LookTheSameToOurBvhAndToEmbree) {
    for_each_seed(16, [](Random& random) {
        Scene scene = random_scene(random);
        const TracedScene embree(scene, TracerKind::embree);
        const std::vector<Ray> rays = random_rays(random, scene, embree.origin());
        for (const TracerKind kind : {TracerKind::wide_bvh, TracerKind::fastest, TracerKind::eight_lanes})
            EXPECT_LE(count_disagreements(embree, scene, rays, kind), 1);  // a ray may pass within rounding of an edge

        scene.objects[0].visible = false;
        EXPECT_GT(count_disagreements(embree, scene, rays, TracerKind::wide_bvh), 10);
    });
}

}  // namespace
}  // namespace tintype::test
