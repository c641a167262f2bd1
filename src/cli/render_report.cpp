#include "cli/render_report.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <numeric>
#include <span>

#include "cli/json.h"

namespace tintype::cli {
namespace {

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

std::string describe_noise(const std::optional<Noise>& noise, std::string_view qualifier) {
    if (!noise) return "";
    const std::string blur =
        noise->blur_percent > 0 ? fmt::format(", blur {}{:.2f}%", qualifier, noise->blur_percent) : "";
    return fmt::format(", noise {}{:.2f}%{}", qualifier, noise->percent, blur);
}

void print_json(const RenderReport& report) {
    const JobResult& result = report.result;
    const Progress& progress = result.progress;
    Json json{{"scene", report.scene},
              {"device", report.device.id()},
              {"device_name", report.device.name},
              {"tracer", report.device.tracer()},
              {"resolution", json_of(report.resolution)},
              {"spp", progress.samples},
              {"resumed_spp", report.resumed_samples},
              {"triangles", report.triangles},
              {"rays", progress.rays()},
              {"closest_hit_rays", progress.work.closest_hit_rays},
              {"stage_seconds", stage_seconds(progress)},
              {"load_seconds", report.load_seconds},
              {"render_seconds", progress.seconds},
              {"samples_per_second", report.samples_per_second()},
              {"noise_percent", result.noise ? Json(result.noise->percent) : Json()},
              {"blur_percent", result.noise ? Json(result.noise->blur_percent) : Json()},
              {"misses_light", progress.misses_light},
              {"guided", progress.guided},
              {"split", progress.split},
              {"rejected_samples", progress.rejected_samples},
              {"interrupted", result.interrupted},
              {"outputs", result.saved},
              {"checkpoint", or_null(result.checkpoint)},
              {"resume_command", or_null(report.resume_command)},
              {"warnings", report.warnings}};
    if (!report.poses.empty()) json["poses"] = report.poses;
    if (report.frames > 0) {
        json["frames"] = {
            {"total", report.frames}, {"rendered", report.frames_rendered}, {"skipped", report.frames_skipped}};
    }
    if (!report.ranks.empty()) json["ranks"] = report.ranks;
    print_json(json);
}

}  // namespace tintype::cli
