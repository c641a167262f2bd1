#include <fmt/core.h>

#include "import/formats.h"
#include "import/gltf/animation.h"
#include "import/gltf/cameras.h"
#include "import/gltf/exposure.h"
#include "import/gltf/extensions.h"
#include "import/gltf/lights.h"
#include "import/gltf/limits.h"
#include "import/gltf/objects.h"
#include "import/gltf/size_check.h"

namespace tintype {
namespace gltf {
namespace {

void add_objects(Document& document, std::span<const Node> nodes, const ImportOptions& options, Scene& scene,
                 Warnings& warnings) {
    MaterialLibrary materials(document, options.variant, scene, warnings);
    check_size(document, nodes, materials);
    ObjectBuilder objects(document, nodes, materials, options.point_size, scene, warnings);
    for (size_t i = 0; i < nodes.size(); ++i) {
        const Json node = document["nodes"].at(i);
        if (nodes[i].in_scene && nodes[i].visible && node["mesh"]) objects.add_node(node, nodes[i].to_world);
    }
    objects.finish();
    materials.finish();
}

void add_lights(const Document& document, std::span<const Node> nodes, Scene& scene, Warnings& warnings) {
    const Json lights = document.root().extension("KHR_lights_punctual")["lights"];
    for (size_t i = 0; i < nodes.size(); ++i) {
        const Json reference = document["nodes"].at(i).extension("KHR_lights_punctual")["light"];
        if (nodes[i].in_scene && nodes[i].visible && reference) {
            add_light(lights.follow(reference), nodes[i].to_world, scene, warnings);
        }
    }
}

void add_cameras(const Document& document, std::span<const Node> nodes, const Bounds& subject, Scene& scene,
                 Warnings& warnings) {
    for (size_t i = 0; i < nodes.size(); ++i) {
        const Json node = document["nodes"].at(i);
        if (!nodes[i].in_scene || !node["camera"]) continue;
        if (auto camera = read_camera(document["cameras"].follow(node["camera"]), nodes[i].to_world, subject)) {
            camera->name = node["name"].text(camera->name);
            scene.cameras.push_back(*camera);
        } else {
            warnings.add(node.problem("a camera that is scaled to nothing has no direction and is left out"));
        }
    }
}

/// CESIUM_RTC gives the model's place on the globe, whose +Z is glTF's +Y.
void move_to_center(const Document& document, Scene& scene) {
    const Json center = document.root().extension("CESIUM_RTC")["center"];
    if (!center) return;
    const glm::dvec3 on_globe = center.vector(glm::dvec3(0)), offset(on_globe.x, on_globe.z, -on_globe.y);
    if (!(glm::length(offset) <= max_magnitude)) center.fail(fmt::format("it lies beyond {}", max_magnitude));
    for (Object& object : scene.objects) object.to_world[3] += glm::dvec4(offset, 0);
    for (PointLight& light : scene.point_lights) light.position += offset;
    for (Camera& camera : scene.cameras) {
        camera.eye += offset;
        camera.target += offset;
    }
}

void check_contents(const Document& document, const Scene& scene, const Bounds& bounds, Warnings& warnings) {
    const Json root = document.root();
    if (!(bounds.radius() <= max_magnitude)) {
        root.fail(fmt::format("the scene is more than {} units across", max_magnitude), "correct its scale");
    }
    if (!scene.objects.empty()) return;
    if (root["meshes"].size() == 0 && !has_light(scene))
        root.fail("the file has no meshes", "export it with its geometry");
    warnings.add(root.problem("the scene has no triangles to show"));
}

}  // namespace
}  // namespace gltf

Scene import_gltf(const fs::path& file, const ImportOptions& options, Warnings& warnings) {
    Scene scene{.conventions = {.is_model = true, .emission_only_glows = true}};
    gltf::Document document(file, scene, warnings);
    gltf::check_extensions(document.root(), warnings);
    scene.clips = gltf::list_clips(document);
    const std::optional<size_t> clip = gltf::choose_clip(document, scene.clips, options.animation);
    if (options.frame_time || clip) gltf::freeze_animation(document, clip, options.frame_time.value_or(0), warnings);

    const std::vector<gltf::Node> nodes = gltf::resolve_nodes(document, warnings);
    gltf::add_objects(document, nodes, options, scene, warnings);
    gltf::add_lights(document, nodes, scene, warnings);
    const Bounds bounds = bounds_of(scene);
    gltf::add_cameras(document, nodes, bounds, scene, warnings);
    gltf::check_contents(document, scene, bounds, warnings);
    if (const auto stops = gltf::exposure_for_lights(scene)) scene.hints.set(&Settings::exposure, *stops);
    if (!scene.clips.empty())
        scene.animation_seconds =
            (clip ? scene.clips[*clip] : std::ranges::max(scene.clips, {}, &AnimationClip::seconds)).seconds;
    gltf::move_to_center(document, scene);
    return scene;
}

}  // namespace tintype
