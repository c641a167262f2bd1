#include "scene/geometry/measure.h"

#include <algorithm>
#include <array>
#include <glm/common.hpp>
#include <glm/geometric.hpp>

namespace tintype {
namespace {

/// Whether it is a sheet or a thin slab, measured along its own axes.
bool is_flat(const Object& object, const std::vector<Bounds>& mesh_bounds) {
    if (object.mesh == unit_sphere || mesh_bounds[object.mesh].empty()) return false;
    const glm::dvec3 size = mesh_bounds[object.mesh].upper - mesh_bounds[object.mesh].lower;
    std::array<double, 3> sides{};
    for (int i = 0; i < 3; ++i) sides[i] = size[i] * glm::length(glm::dvec3(object.to_world[i]));
    std::ranges::sort(sides);
    return sides[0] < 0.02 * sides[1];
}

/// Returns a test for the visible objects, which a model's bare lamps fail unless it has nothing else.
auto overview_test(const Scene& scene) {
    const auto is_lit = [&](const Object& object) {
        return object.visible && !is_bare_lamp(scene.materials[object.material]);
    };
    const bool takes_lamps = !scene.conventions.is_model || std::ranges::none_of(scene.objects, is_lit);
    return [=](const Object& object) { return takes_lamps ? object.visible : is_lit(object); };
}

Bounds bounds_where(const Scene& scene, const auto& counts) {
    const std::vector<Bounds> mesh_bounds = bounds_of_meshes(scene);
    Bounds bounds;
    for (const Object& object : scene.objects) {
        if (counts(object)) include_object(bounds, object, mesh_bounds);
    }
    return bounds;
}

}  // namespace

void Bounds::include(glm::dvec3 point) {
    lower = glm::min(lower, point);
    upper = glm::max(upper, point);
}

bool Bounds::holds(glm::dvec3 point) const {
    return glm::all(glm::lessThanEqual(lower, point)) && glm::all(glm::lessThanEqual(point, upper));
}

glm::dvec3 Bounds::corner(int index) const {
    return glm::mix(lower, upper, glm::bvec3(index & 1, index & 2, index & 4));
}

double Bounds::radius() const { return empty() ? 0 : glm::distance(lower, upper) / 2; }

Bounds bounds_of(std::span<const glm::vec3> points) {
    Bounds bounds;
    for (const glm::vec3 point : points) bounds.include(point);
    return bounds;
}

Bounds bounds_of(const Mesh& mesh) {
    Bounds bounds;
    for (const glm::uvec3 triangle : mesh.triangles) {
        for (int i = 0; i < 3; ++i) bounds.include(mesh.positions[triangle[i]]);
    }
    for (size_t i = 0; i < mesh.radii.size(); ++i) {
        for (const double side : {-1, 1}) bounds.include(glm::dvec3(mesh.positions[i]) + side * mesh.radii[i]);
    }
    return bounds;
}

std::vector<Bounds> bounds_of_meshes(const Scene& scene) {
    std::vector<Bounds> bounds;
    bounds.reserve(scene.meshes.size());
    for (const Mesh& mesh : scene.meshes) bounds.push_back(bounds_of(mesh));
    return bounds;
}

void include_object(Bounds& bounds, const Object& object, const std::vector<Bounds>& mesh_bounds) {
    if (object.mesh == unit_sphere) {
        const glm::dmat3 rows = glm::transpose(glm::dmat3(object.to_world));
        const glm::dvec3 reach(glm::length(rows[0]), glm::length(rows[1]), glm::length(rows[2]));
        bounds.include(glm::dvec3(object.to_world[3]) - reach);
        bounds.include(glm::dvec3(object.to_world[3]) + reach);
    } else if (const Bounds& local = mesh_bounds[object.mesh]; !local.empty()) {
        for (int i = 0; i < 8; ++i) bounds.include(object.to_world * glm::dvec4(local.corner(i), 1));
    }
}

std::vector<Bounds> bounds_of_objects(const Scene& scene) {
    const std::vector<Bounds> mesh_bounds = bounds_of_meshes(scene);
    std::vector<Bounds> boxes(scene.objects.size());
    for (size_t i = 0; i < boxes.size(); ++i) include_object(boxes[i], scene.objects[i], mesh_bounds);
    return boxes;
}

Bounds bounds_of(const Scene& scene) {
    return bounds_where(scene, [](const Object& object) { return object.visible; });
}

Bounds overview_bounds(const Scene& scene) { return bounds_where(scene, overview_test(scene)); }

std::vector<uint32_t> subject_objects(const Scene& scene, const std::vector<Bounds>& mesh_bounds) {
    const auto counts = overview_test(scene);
    Bounds solids;
    for (const Object& object : scene.objects) {
        if (counts(object) && !is_flat(object, mesh_bounds)) include_object(solids, object, mesh_bounds);
    }
    const auto belongs = [&](const Object& object) {
        if (!(solids.radius() > 0) || !is_flat(object, mesh_bounds)) return true;
        Bounds sheet;
        include_object(sheet, object, mesh_bounds);
        const double backdrop_radius = 4 * solids.radius();  // the walls of a furnished room are smaller
        return !emits(scene.materials[object.material]) && sheet.radius() < backdrop_radius;
    };
    std::vector<uint32_t> members;
    for (uint32_t i = 0; i < scene.objects.size(); ++i) {
        if (counts(scene.objects[i]) && belongs(scene.objects[i])) members.push_back(i);
    }
    return members;
}

Bounds subject_bounds(const Scene& scene) {
    const std::vector<Bounds> mesh_bounds = bounds_of_meshes(scene);
    Bounds subject;
    for (const uint32_t i : subject_objects(scene, mesh_bounds)) include_object(subject, scene.objects[i], mesh_bounds);
    return subject;
}

uint64_t count_triangles(const Scene& scene) {
    uint64_t count = 0;
    for (const Object& object : scene.objects) {
        if (object.visible && object.mesh != unit_sphere) count += scene.meshes[object.mesh].triangles.size();
    }
    return count;
}

uint64_t count_points(const Scene& scene) {
    uint64_t count = 0;
    for (const Object& object : scene.objects) {
        if (object.visible && object.mesh != unit_sphere) count += scene.meshes[object.mesh].radii.size();
    }
    return count;
}

bool emits(const Material& material) { return !material.emission.is_zero() && !material.unlit; }

bool is_cut_out(const Material& material) {
    return material.opacity.texture != none || material.opacity.factor.x < material.opacity_cutoff.value_or(1);
}

bool has_light(const Scene& scene) {
    const auto is_lamp = [&](const Object& object) {
        return object.visible && emits(scene.materials[object.material]);
    };
    return scene.environment || !scene.point_lights.empty() || !scene.suns.empty() ||
           std::ranges::any_of(scene.objects, is_lamp);
}

Camera frame(Camera camera, const Bounds& bounds, double aspect) {
    if (!(bounds.radius() > 0)) return camera;
    constexpr double margin = 1.08;
    const CameraAxes axes = axes_of(camera);
    const glm::dvec2 half = half_extent(camera, aspect);

    double distance = 0, zoom = 0;
    for (int i = 0; i < 8; ++i) {
        const glm::dvec3 offset = bounds.corner(i) - bounds.center();
        const glm::dvec2 across = glm::abs(glm::dvec2(glm::dot(offset, axes.right), glm::dot(offset, axes.up))) / half;
        const double needed = margin * std::max(across.x, across.y);
        zoom = std::max(zoom, needed);
        distance = std::max(distance, needed - glm::dot(offset, axes.forward));
    }
    if (camera.projection == Projection::orthographic) {
        if (zoom > 0) camera.orthographic_extent *= zoom;
        distance = 2 * bounds.radius();
    }
    camera.target = bounds.center();
    camera.eye = camera.target - axes.forward * std::max(distance, 0.1 * bounds.radius());
    camera.focus_distance.reset();
    camera.near_clip = 0;
    return camera;
}

Camera default_camera(const Scene& scene, double aspect) {
    return frame({.name = "Overview", .eye = {0.45, 0.35, 1}, .fov_degrees = 35}, overview_bounds(scene), aspect);
}

}  // namespace tintype
