#include "scene/geometry/footing.h"

#include <algorithm>

#include "scene/edit/apply_edits.h"

namespace tintype {
namespace {

/// Height as a linear function of a point in an object's own space.
struct Height {
    glm::dvec3 slope;
    double offset;

    Height(const Object& object, glm::dvec3 up)
        : slope(up * glm::dmat3(object.to_world)), offset(glm::dot(up, glm::dvec3(object.to_world[3]))) {}

    double at(glm::dvec3 point) const { return offset + glm::dot(slope, point); }
};

/// It is exact for a sphere, and for a mesh that has an axis upright.
double bound_from_below(const Object& object, glm::dvec3 up, const std::vector<Bounds>& mesh_bounds) {
    const Height height(object, up);
    if (object.mesh == unit_sphere) return height.offset - glm::length(height.slope);
    const Bounds& box = mesh_bounds[object.mesh];
    return box.empty() ? INFINITY
                       : height.at(glm::mix(box.lower, box.upper, glm::lessThan(height.slope, glm::dvec3(0))));
}

double lowest_point(const Object& object, glm::dvec3 up, const Scene& scene, double bound) {
    const Height height(object, up);
    const glm::dvec3 slopes = glm::abs(height.slope);
    const bool is_upright = std::max({slopes.x, slopes.y, slopes.z}) > (1 - 1e-6) * (slopes.x + slopes.y + slopes.z);
    if (object.mesh == unit_sphere || is_upright) return bound;
    const Mesh& mesh = scene.meshes[object.mesh];
    double lowest = INFINITY;
    for (const glm::uvec3 corners : mesh.triangles) {
        for (int i = 0; i < 3; ++i) lowest = std::min(lowest, height.at(mesh.positions[corners[i]]));
    }
    for (size_t i = 0; i < mesh.radii.size(); ++i)
        lowest = std::min(lowest, height.at(mesh.positions[i]) - mesh.radii[i] * glm::length(height.slope));
    return lowest;
}

}  // namespace

glm::dvec3 upward_of(const Scene& scene) {
    if (scene.edited && scene.edited->edits.environment.up) return glm::normalize(*scene.edited->edits.environment.up);
    if (scene.origin.up_axis) return glm::normalize(*scene.origin.up_axis);
    const bool has_base = scene.edited && !scene.edited->file.empty();  // whose floor a saved view must not tilt
    const std::vector<Camera>& cameras = has_base ? scene.edited->parts->cameras : scene.cameras;
    constexpr glm::dvec3 y(0, 1, 0), z(0, 0, 1);
    if (cameras.empty()) return y;
    const glm::dvec3 of_camera = upward_of(cameras.front());
    const bool is_plan_view = glm::dot(axes_of(cameras.front()).forward, y) < -0.9 && of_camera != z;
    return is_plan_view ? y : of_camera;
}

Footing footing_of(const Scene& scene, const std::vector<Bounds>& mesh_bounds) {
    Footing footing{.up = upward_of(scene)};
    Bounds subject;
    std::vector<std::pair<double, const Object*>> candidates;
    const auto offer = [&](const Object& object) {
        candidates.emplace_back(bound_from_below(object, footing.up, mesh_bounds), &object);
    };
    for (const uint32_t i : subject_objects(scene, mesh_bounds)) {
        include_object(subject, scene.objects[i], mesh_bounds);
        offer(scene.objects[i]);
        if (scene.edited && i < scene.edited->parts->objects.size()) offer(scene.edited->parts->objects[i]);
    }
    if (!(subject.radius() > 0)) return footing;
    footing.middle = subject.center();
    footing.radius = subject.radius();

    footing.height = footing.lowest = INFINITY;
    std::ranges::sort(candidates);
    for (const auto& [bound, object] : candidates) {
        if (bound < footing.height)
            footing.height = std::min(footing.height, lowest_point(*object, footing.up, scene, bound));
    }
    for (const Object& object : scene.objects)
        footing.lowest = std::min(footing.lowest, bound_from_below(object, footing.up, mesh_bounds));
    return footing;
}

}  // namespace tintype
