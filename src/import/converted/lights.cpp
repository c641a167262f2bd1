#include "import/converted/lights.h"

#include <fmt/core.h>

#include <algorithm>
#include <glm/gtc/type_ptr.hpp>
#include <numbers>

#include "import/converted/materials.h"
#include "import/environment_file.h"
#include "import/gltf/cameras.h"
#include "import/gltf/exposure.h"
#include "import/gltf/lights.h"
#include "import/spectra.h"
#include "scene/geometry/mesh_ops.h"

namespace tintype::converted {
namespace {

glm::dmat4 placement_of(const Json& source) { return glm::make_mat4(source["matrix"].numbers(16).data()); }

FloatImage read_dome_image(const Handover& handover, const Json& image, Scene& scene, Warnings& warnings) {
    const std::string name(image["name"].text(""));
    if (image["bytes"]) return decode_environment_image(handover.bytes(image["bytes"]), name, warnings);
    const fs::path model = scene.sources.front();
    if (const auto file = locate_source(scene, folder_holding(model, name), name, model.string(), warnings))
        return read_environment_image(*file, warnings);
    warnings.add({model.string(), fmt::format("the sky \"{}\" is missing, so it is plain", name),
                  "put it beside the scene or correct the name"});
    return {};
}

void add_dome(const Handover& handover, const Json& source, Scene& scene, Warnings& warnings) {
    if (scene.environment) return warnings.add(handover.root().problem("only the first dome light is used"));
    const glm::dmat4 matrix = placement_of(source);
    if (transform_fault(matrix))
        return warnings.add(handover.root().problem("a dome that is scaled to nothing is left out"));
    const glm::dvec3 up = glm::normalize(matrix[1]), back = glm::normalize(glm::cross(glm::dvec3(matrix[0]), up));
    Environment dome{.radiance = gltf::ValueReader(warnings).color(source["color"], 1, gltf::non_negative),
                     .to_world = {glm::cross(up, back), up, back}};
    if (source["image"])
        dome.image = read_dome_image(handover, handover["images"].follow(source["image"]), scene, warnings);
    scene.environment = std::move(dome);
}

/// A dome in nits may be thousands of times as bright as a display's white.
std::optional<float> exposure_of(const Scene& scene) {
    const double dome = scene.environment ? luminance_of(scene.environment->radiance) : 0;
    if (dome > 8) return static_cast<float>(-std::round(std::log2(dome)));
    const std::optional<float> stops = gltf::exposure_for_lights(scene);
    return dome > 0 && stops > 0 ? std::nullopt : stops;
}

}  // namespace

void add_lights_and_cameras(const Handover& handover, Scene& scene, Warnings& warnings) {
    for (const Json& light : handover["lights"].items()) {
        if (light["type"].text() == "dome") {
            add_dome(handover, light, scene, warnings);
            continue;
        }
        const size_t suns = scene.suns.size();
        gltf::add_light(light, placement_of(light), scene, warnings);
        if (scene.suns.size() > suns)
            scene.suns.back().angular_radius = std::clamp(light["angular_radius"].number(0), 0.0, std::numbers::pi / 2);
    }
    const Bounds bounds = bounds_of(scene);
    for (const Json& source : handover["cameras"].items()) {
        try {
            std::optional<Camera> camera = gltf::read_camera(source, placement_of(source), bounds);
            if (!camera) continue;
            if (source["shift"])
                camera->shift = glm::clamp(glm::make_vec2(source["shift"].numbers(2).data()), -10.0, 10.0);
            scene.cameras.push_back(*camera);
        } catch (const Error& error) {
            warnings.add(handover.root().problem("a camera is left out: " + error.problem().cause));
        }
    }
    if (const std::optional<float> stops = exposure_of(scene)) scene.hints.set(&Settings::exposure, *stops);
}

}  // namespace tintype::converted
