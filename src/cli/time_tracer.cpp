#include "cli/time_tracer.h"

#include <glm/gtc/matrix_transform.hpp>

#include "render/renderer.h"
#include "scene/geometry/shapes.h"
#include "scene/standard_materials.h"

namespace tintype::cli {
namespace {

glm::dmat4 placed(glm::dvec3 position, glm::dvec3 scale) {
    return glm::scale(glm::translate(glm::dmat4(1), position), scale);
}

/// A ball with ridges, which differ with `variety`.
Mesh make_gourd(int variety) {
    Mesh mesh = make_sphere_mesh({64, 32});
    for (glm::vec3& position : mesh.positions) {
        const glm::vec3 waves = glm::sin(static_cast<float>(5 + variety % 7) * position);
        position *= 1 + 0.3f * waves.x * waves.y * waves.z;
    }
    mesh.normals.clear();
    return mesh;
}

/// It is closed, so that paths are long and their rays go every way.
Scene make_room() {
    Scene scene;
    const MaterialId matte = add(scene.materials, {.lobes = matte_lobes(0.7f)});
    const MaterialId plastic = add(scene.materials, {.lobes = metallic_roughness_lobes({.base_color = 0.6f})});
    const MaterialId lamp = add(scene.materials, {.emission = 10});
    const auto place = [&](Mesh mesh, MaterialId material, glm::dvec3 position, glm::dvec3 scale) {
        add(scene.objects,
            {.mesh = add(scene.meshes, std::move(mesh)), .material = material, .to_world = placed(position, scale)});
    };
    place(make_box(), matte, {0, 0, 1}, {3, 3, 4});
    place(make_box(), lamp, {0, 2.8, 1}, {1, 0.05, 1});
    for (int i = 0; i < 64; ++i) {
        const glm::dvec3 cell(glm::ivec3(i, i / 4, i / 16) % 4);
        place(make_gourd(i), i % 3 == 0 ? plastic : matte, 1.3 * (cell - 1.5), glm::dvec3(0.45));
    }
    return scene;
}

}  // namespace

TracerSpeed time_tracer(const DeviceInfo& device) {
    constexpr double warming_seconds = 0.3, timed_seconds = 1;
    Renderer renderer(make_room(), device);
    const auto render_for = [&](double seconds) {
        renderer.restart({.camera = {.eye = {1, 0.5, 4.8}, .fov_degrees = 50}, .resolution = {1280, 720}});
        while (renderer.progress().seconds < seconds) renderer.advance(max_samples_per_pixel);
        return renderer.progress();
    };
    render_for(warming_seconds);
    const Progress timed = render_for(timed_seconds);
    return {timed.paths / timed.seconds, timed.rays() / timed.seconds};
}

}  // namespace tintype::cli
