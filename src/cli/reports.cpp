#include "cli/reports.h"

#include <cmath>
#include <glm/trigonometric.hpp>
#include <nlohmann/json.hpp>

namespace tintype::cli {
namespace {

using Json = nlohmann::ordered_json;

std::string dump(const Json& json) { return json.dump(-1, ' ', true, Json::error_handler_t::replace); }

Json json_of(glm::ivec2 size) { return {size.x, size.y}; }
Json json_of(glm::dvec3 point) { return {point.x, point.y, point.z}; }

Json json_of(const Bounds& bounds) {
    if (bounds.empty()) return nullptr;
    return {{"min", json_of(bounds.lower)}, {"max", json_of(bounds.upper)}};
}

Json json_of(const MemoryUse& memory) {
    return {{"total", memory.total()}, {"geometry", memory.geometry}, {"textures", memory.textures},
            {"lights", memory.lights}, {"film", memory.film},         {"paths", memory.paths}};
}

Json json_of(const Camera& camera, glm::ivec2 resolution) {
    const bool perspective = camera.projection == Projection::perspective;
    return {
        {"name", camera.name},        {"projection", perspective ? "perspective" : "orthographic"},
        {"eye", json_of(camera.eye)}, {"target", json_of(camera.target)},
        {"up", json_of(camera.up)},   {"fov", perspective ? Json(vertical_fov_degrees(camera, resolution)) : Json()}};
}

}  // namespace

double vertical_fov_degrees(const Camera& camera, glm::ivec2 resolution) {
    return glm::degrees(2 * std::atan(half_extent(camera, static_cast<double>(resolution.x) / resolution.y).y));
}

std::string to_json(const RenderReport& report) {
    return dump({{"scene", report.scene},
                 {"device", report.device.id()},
                 {"device_name", report.device.name},
                 {"resolution", json_of(report.resolution)},
                 {"spp", report.progress.samples},
                 {"triangles", report.triangles},
                 {"rays", report.progress.rays},
                 {"load_seconds", report.load_seconds},
                 {"render_seconds", report.render_seconds},
                 {"samples_per_second", report.samples_per_second()},
                 {"noise_percent", report.noise_percent ? Json(*report.noise_percent) : Json()},
                 {"rejected_samples", report.progress.rejected_samples},
                 {"interrupted", report.interrupted},
                 {"outputs", report.outputs},
                 {"warnings", report.warnings}});
}

std::string to_json(const SceneReport& report) {
    Json cameras = Json::array();
    for (const Camera& camera : report.cameras) cameras.push_back(json_of(camera, report.resolution));
    return dump({{"scene", report.scene},
                 {"triangles", report.triangles},
                 {"stored_triangles", report.stored_triangles},
                 {"objects", report.objects},
                 {"meshes", report.meshes},
                 {"spheres", report.spheres},
                 {"materials", report.materials},
                 {"images", report.images},
                 {"media", report.media},
                 {"emissive_objects", report.emissive_objects},
                 {"point_lights", report.point_lights},
                 {"suns", report.suns},
                 {"environment", report.environment.has_value()},
                 {"bounds", json_of(report.bounds)},
                 {"cameras", cameras},
                 {"resolution", json_of(report.resolution)},
                 {"memory_bytes", json_of(report.memory)},
                 {"load_seconds", report.load_seconds},
                 {"warnings", report.warnings}});
}

std::string to_json(const ViewReport& report) {
    return dump({{"scene", report.scene},
                 {"device", report.device.id()},
                 {"device_name", report.device.name},
                 {"display_path", report.summary.display_path},
                 {"resolution", json_of(report.summary.resolution)},
                 {"spp", report.summary.samples},
                 {"samples_per_second", report.summary.samples_per_second},
                 {"frames_per_second", report.summary.frames_per_second},
                 {"warnings", report.warnings}});
}

}  // namespace tintype::cli
