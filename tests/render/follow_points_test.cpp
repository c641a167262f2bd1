#include "film/motion.h"
#include "scene/geometry/shapes.h"
#include "stage.h"

namespace tintype::test {
namespace {

TEST(FollowPoints, AMeshThatHasGainedTrianglesMovesAsAWhole) {
    Scene scene;
    add_mesh(scene, make_quad(), {}, glm::dmat4(1));
    const auto before = std::make_shared<Pose>(pose_of(scene, true));
    const SeenPoint seen{.object = 0, .triangle = 0, .weights = {0, 0}, .position = {7, 8, 9}};
    Mesh& mesh = scene.meshes[0];

    forget_other_meshes(*before, scene);
    EXPECT_EQ(follow_points(scene.objects, before)(seen), glm::dvec3(mesh.positions[mesh.triangles[0].x]));

    mesh.triangles.emplace_back(0, 1, 2);
    forget_other_meshes(*before, scene);
    EXPECT_EQ(follow_points(scene.objects, before)(seen), seen.position);
}

}  // namespace
}  // namespace tintype::test
