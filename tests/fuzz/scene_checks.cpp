#include "fuzz/scene_checks.h"

#include <fmt/core.h>

#include <algorithm>
#include <cstdlib>
#include <glm/common.hpp>
#include <glm/vector_relational.hpp>

#include "core/console.h"
#include "scene/geometry/measure.h"
#include "scene/geometry/mesh_ops.h"
#include "session/session.h"

namespace tintype::fuzz {
namespace {

template <class Vector>
bool is_finite(const Vector& v) {
    return !glm::any(glm::isnan(v)) && !glm::any(glm::isinf(v));
}

template <class Vector>
void check_attribute(const std::vector<Vector>& values, const Mesh& mesh) {
    require(values.empty() || values.size() == mesh.positions.size(), "an attribute has a value for each vertex");
    require(std::ranges::all_of(values, is_finite<Vector>), "a vertex's numbers are finite");
}

void check_input(const Input& input, const Scene& scene) {
    require(is_finite(input.factor), "a material's numbers are finite");
    require(input.texture == none || input.texture < scene.textures.size(), "a material's textures exist");
}

void check_material(const Material& material, const Scene& scene) {
    for (const Input& input : {material.emission, material.opacity, material.relief.height}) check_input(input, scene);
    for (const Lobe& lobe : material.lobes) {
        for (const Input& input : {lobe.weight, lobe.color, lobe.transmission, lobe.f0, lobe.eta, lobe.k,
                                   lobe.roughness, lobe.anisotropy, lobe.film_weight, lobe.film_thickness}) {
            check_input(input, scene);
        }
    }
}

void check_lights(const Scene& scene) {
    for (const PointLight& light : scene.point_lights) {
        require(is_finite(light.position) && is_finite(light.intensity), "a point light's numbers are finite");
    }
    for (const SunLight& sun : scene.suns) {
        require(is_finite(sun.to_sun) && is_finite(sun.irradiance), "a sun's numbers are finite");
    }
    require(!scene.environment || is_finite(scene.environment->radiance), "the environment is finite");
}

}  // namespace

void require(bool holds, std::string_view promise) {
    if (holds) return;
    print_line(fmt::format("broken promise: {}", promise));
    std::abort();
}

void check_mesh(const Mesh& mesh) {
    check_attribute(mesh.positions, mesh);
    check_attribute(mesh.normals, mesh);
    check_attribute(mesh.tangents, mesh);
    check_attribute(mesh.colors, mesh);
    for (const auto& uvs : mesh.uvs) check_attribute(uvs, mesh);
    for (const glm::uvec3 corners : mesh.triangles) {
        require(std::max({corners.x, corners.y, corners.z}) < mesh.positions.size(), "a triangle's vertices exist");
    }
}

void check_scene(const Scene& scene) {
    for (const Mesh& mesh : scene.meshes) check_mesh(mesh);
    for (const Material& material : scene.materials) check_material(material, scene);
    for (const Object& object : scene.objects) {
        require(object.mesh == unit_sphere || object.mesh < scene.meshes.size(), "an object's mesh exists");
        require(object.material < scene.materials.size(), "an object's material exists");
        require(!transform_fault(object.to_world), "an object's transform is affine and invertible");
    }
    for (const Camera& camera : scene.cameras) {
        const CameraAxes axes = axes_of(camera);
        require(is_finite(camera.eye) && is_finite(axes.forward) && is_finite(axes.up), "a camera has a view");
    }
    check_lights(scene);
}

void check_render(const Scene& scene) {
    const RenderSettings settings{.camera = scene.cameras.empty() ? default_camera(scene, 1) : scene.cameras.front(),
                                  .resolution = {4, 4},
                                  .max_bounces = 8,
                                  .repair_normals = scene.hints->repair_normals};
    for (const TracerKind tracer : {TracerKind::fastest, TracerKind::wide_bvh}) {
        const FloatImage image = average(render(scene, settings, 1, cpu_device(), tracer));
        require(std::ranges::all_of(image.pixels, is_finite<glm::vec4>), "every pixel is finite");
    }
}

}  // namespace tintype::fuzz
