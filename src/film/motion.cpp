#include "film/motion.h"

#include <algorithm>
#include <cmath>

namespace tintype {

Pose pose_of(const Scene& scene, bool with_meshes) {
    Pose pose{scene.objects};
    for (size_t i = 0; with_meshes && i < scene.meshes.size(); ++i)
        pose.meshes.push_back({scene.meshes[i].positions, scene.meshes[i].triangles});
    return pose;
}

void forget_other_meshes(Pose& pose, const Scene& scene) {
    for (size_t i = 0; i < std::min(pose.objects.size(), scene.objects.size()); ++i) {
        MeshId& mesh = pose.objects[i].mesh;
        const MeshId now = scene.objects[i].mesh;
        if (mesh >= pose.meshes.size()) continue;
        if (now == unit_sphere || pose.meshes[mesh].triangles.size() != scene.meshes[now].triangles.size()) mesh = none;
    }
}

std::function<glm::dvec3(const SeenPoint&)> follow_points(const std::vector<Object>& objects,
                                                          const std::shared_ptr<const Pose>& other) {
    auto moves = std::make_shared<std::vector<glm::dmat4>>(std::min(objects.size(), other->objects.size()));
    for (size_t i = 0; i < moves->size(); ++i) {
        const glm::dmat4 &from = objects[i].to_world, &to = other->objects[i].to_world;
        (*moves)[i] = from == to ? glm::dmat4(1) : to * glm::inverse(from);
    }
    return [moves, other](const SeenPoint& point) -> glm::dvec3 {
        if (point.object >= moves->size()) return point.position;
        const Object& object = other->objects[point.object];
        if (object.mesh >= other->meshes.size() || point.triangle >= other->meshes[object.mesh].triangles.size())
            return (*moves)[point.object] * glm::dvec4(point.position, 1);
        const Mesh& mesh = other->meshes[object.mesh];
        const glm::uvec3 corners = mesh.triangles[point.triangle];
        const glm::dmat3 triangle(mesh.positions[corners.x], mesh.positions[corners.y], mesh.positions[corners.z]);
        const glm::dvec2 weights(point.weights);
        return object.to_world * glm::dvec4(triangle * glm::dvec3(1 - weights.x - weights.y, weights), 1);
    };
}

glm::vec2 motion_between(const Camera& camera, glm::dvec4 here, const Camera& other, glm::dvec4 there,
                         glm::ivec2 size) {
    constexpr double farthest = 1e9;
    const std::optional<glm::dvec2> from = project(camera, aspect_of(size), here),
                                    to = project(other, aspect_of(size), there);
    if (!from || !to) return {0, 0};
    glm::dvec2 step = *to - *from;
    if (other.projection == Projection::panorama) step.x -= std::round(step.x);  // the shorter way round
    return glm::clamp(step * glm::dvec2(size), -farthest, farthest);
}

}  // namespace tintype
