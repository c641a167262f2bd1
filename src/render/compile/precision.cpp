#include "render/compile/precision.h"

#include <fmt/core.h>

#include <algorithm>
#include <glm/geometric.hpp>
#include <limits>
#include <vector>

#include "render/camera_setup.h"
#include "render/compile/scene_data.h"

namespace tintype {
namespace {

bool has_area(const Mesh& mesh) {
    return mesh.is_cloud() || std::ranges::any_of(mesh.triangles, [&](glm::uvec3 corners) {
               const glm::dvec3 a = mesh.positions[corners.x], b = mesh.positions[corners.y],
                                c = mesh.positions[corners.z];
               return glm::cross(b - a, c - a) != glm::dvec3(0);
           });
}

bool has_surface(const Scene& scene) {
    std::vector<bool> solid(scene.meshes.size());
    for (size_t i = 0; i < solid.size(); ++i) solid[i] = has_area(scene.meshes[i]);
    return std::ranges::any_of(scene.objects,
                               [&](const Object& object) { return object.mesh == unit_sphere || solid[object.mesh]; });
}

/// How much the image spans, in scene units, at its subject. A file's target may be just a direction, so the subject is
/// taken to be no nearer than the far side of the nearest object.
double width_of_view(const Camera& camera, const Scene& scene, const std::vector<Bounds>& mesh_bounds) {
    const double width = 2 * half_extent(camera, 1).y;
    if (camera.projection == Projection::orthographic) return width;
    double nearest = std::numeric_limits<double>::infinity();
    for (const Object& object : scene.objects) {
        Bounds bounds;
        include_object(bounds, object, mesh_bounds);
        if (!bounds.empty()) nearest = std::min(nearest, glm::distance(camera.eye, bounds.center()) + bounds.radius());
    }
    return width * std::max(nearest, glm::distance(camera.eye, camera.target));
}

}  // namespace

std::optional<Problem> extent_fault(const Bounds& extent) {
    if (extent.radius() <= largest_radius) return std::nullopt;
    return Problem{
        "",
        fmt::format("the scene is {:.3g} units across, and the limit is {:g}", 2 * extent.radius(), 2 * largest_radius),
        "scale it down, or remove the stray object"};
}

// Floats are densest near zero, so a scene that lies away from it is moved there. Others keep their exact numbers.
glm::dvec3 choose_origin(const Bounds& extent) {
    if (const std::optional<Problem> fault = extent_fault(extent)) throw Error(*fault);
    return glm::length(extent.center()) > 2 * extent.radius() ? extent.center() : glm::dvec3(0);
}

void check_view(const Scene& scene, const RenderSettings& settings) {
    const Bounds extent = extent_of(scene, bounds_of_meshes(scene));
    if (!extent_fault(extent)) compile_camera(settings.camera, settings.resolution, choose_origin(extent));
}

void warn_of_unseen(const Scene& scene, const Camera& camera, const std::string& where, Warnings& warnings) {
    if (!has_surface(scene)) {
        return warnings.add({where, "the scene has no surfaces, so only its environment is seen", ""});
    }
    const std::vector<Bounds> mesh_bounds = bounds_of_meshes(scene);
    const Bounds extent = extent_of(scene, mesh_bounds);
    if (extent_fault(extent)) return;
    if (extent.radius() < smallest_radius) {
        return warnings.add(
            {where,
             fmt::format("the scene is only {:.3g} units across, so its triangles may vanish", 2 * extent.radius()),
             "scale it up"});
    }

    constexpr double fewest_steps = 256;  // that a float must be able to take across the view
    const double distance = glm::distance(camera.eye, choose_origin(extent));
    const double width = width_of_view(camera, scene, mesh_bounds);
    if (fewest_steps * distance * std::numeric_limits<float>::epsilon() <= width) return;
    warnings.add({where,
                  fmt::format("the camera is {:.3g} units from the origin and its view only {:.3g} wide, so rounding "
                              "will distort the image",
                              distance, width),
                  "bring the camera and its subject nearer to the origin, or widen the view"});
}

}  // namespace tintype
