#include "cli/reports.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <glm/trigonometric.hpp>
#include <nlohmann/json.hpp>
#include <numeric>
#include <span>

namespace tintype::cli {
namespace {

using Json = nlohmann::ordered_json;

std::string dump(const Json& json) { return json.dump(-1, ' ', true, Json::error_handler_t::replace); }

Json json_of(glm::ivec2 size) { return {size.x, size.y}; }
Json json_of(glm::dvec3 point) { return {point.x, point.y, point.z}; }

Json json_of(const std::vector<std::filesystem::path>& files) {
    return std::vector<std::string>(files.begin(), files.end());
}

template <class Value>
Json or_null(const std::optional<Value>& value) {
    return value ? Json(*value) : Json();
}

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

/// The render's time, shared out as the device spent it.
Json stage_seconds(const Progress& progress) {
    constexpr std::array<const char*, kernel::phase_count> names{"generate", "closest_hit", "shade", "shadow", "other"};
    const std::span spent(progress.work.nanoseconds);
    // The CPU's figures are sums over its threads. On a GPU they fall short by the time between batches.
    const double total = std::max(std::accumulate(spent.begin(), spent.end(), 0.0), 1e9 * progress.seconds);
    Json stages;
    double rest = progress.seconds;
    for (size_t i = 0; i + 1 < names.size(); ++i) {
        const double seconds = total > 0 ? progress.seconds * static_cast<double>(spent[i]) / total : 0;
        stages[names[i]] = seconds;
        rest -= seconds;
    }
    stages[names.back()] = rest;
    return stages;
}

}  // namespace

double vertical_fov_degrees(const Camera& camera, glm::ivec2 resolution) {
    return glm::degrees(2 * std::atan(half_extent(camera, static_cast<double>(resolution.x) / resolution.y).y));
}

std::string to_json(const RenderReport& report) {
    const JobResult& result = report.result;
    const Progress& progress = result.progress;
    Json json{{"scene", report.scene},
              {"device", report.device.id()},
              {"device_name", report.device.name},
              {"resolution", json_of(report.resolution)},
              {"spp", progress.samples},
              {"resumed_spp", report.resumed_samples},
              {"triangles", report.triangles},
              {"rays", progress.rays},
              {"closest_hit_rays", progress.work.closest_hit_rays},
              {"stage_seconds", stage_seconds(progress)},
              {"load_seconds", report.load_seconds},
              {"render_seconds", result.seconds},
              {"samples_per_second", report.samples_per_second()},
              {"noise_percent", or_null(result.noise_percent)},
              {"rejected_samples", progress.rejected_samples},
              {"interrupted", result.interrupted},
              {"outputs", json_of(result.saved)},
              {"checkpoint", result.checkpoint ? Json(result.checkpoint->string()) : Json()},
              {"resume_command", or_null(report.resume_command)},
              {"warnings", report.warnings}};
    if (report.frames > 0) {
        json["frames"] = {
            {"total", report.frames}, {"rendered", report.frames_rendered}, {"skipped", report.frames_skipped}};
    }
    if (!report.ranks.empty()) json["ranks"] = report.ranks;
    return dump(json);
}

std::string to_json(const MergeReport& report) {
    return dump({{"inputs", json_of(report.inputs)},
                 {"resolution", json_of(report.resolution)},
                 {"spp", report.samples},
                 {"noise_percent", or_null(report.noise_percent)},
                 {"outputs", json_of(report.outputs)},
                 {"warnings", report.warnings}});
}

std::string to_json(const CompareReport& report) {
    const Comparison& found = report.comparison;
    return dump(
        {{"image", report.image.string()},
         {"reference", report.reference.string()},
         {"resolution", json_of(found.size)},
         {"relative_mse", found.relative_mse},
         {"noise_mse", or_null(found.noise_mse)},
         {"relative_error", found.relative_error},
         {"brightness_ratio", found.brightness_ratio},
         {"skipped_pixels", found.skipped_pixels},
         {"verdict", verdict_names.at(static_cast<size_t>(found.verdict))},
         {"p_value", found.p_value},
         {"region",
          found.region ? Json{{"min", json_of(found.region->low)}, {"max", json_of(found.region->high)}} : Json()},
         {"explanation", found.explanation},
         {"outputs", json_of(report.outputs)},
         {"warnings", found.notes}});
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
                 {"saved_spp", or_null(report.saved_samples)},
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
