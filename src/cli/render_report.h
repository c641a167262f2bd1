#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "device/device_info.h"
#include "session/job.h"

namespace tintype::cli {

/// What `render` has done.
struct RenderReport {
    std::string scene;
    std::vector<std::string> warnings;
    uint64_t triangles = 0, points = 0;
    DeviceInfo device;
    std::vector<std::string> ranks;  // under MPI, where each renders: "cuda:1 on node7"
    glm::ivec2 resolution{0};
    double load_seconds = 0;  // importing, and building the BVH
    uint32_t resumed_samples = 0;

    JobResult result;
    uint32_t frames = 0, frames_rendered = 0, frames_skipped = 0;  // all 0 for a single image
    std::vector<fs::path> poses;                                   // the files that list the frames' cameras
    std::optional<std::string> resume_command;                     // if there is work left

    double samples_per_second() const {
        return result.progress.paths > 0 ? result.progress.paths / result.progress.seconds : 0;
    }
};

/// ", noise 2.70%", with the blur too if there is any. It is empty if the noise is not known.
std::string describe_noise(const std::optional<Noise>& noise, std::string_view qualifier = "");

void print_json(const RenderReport& report);

}  // namespace tintype::cli
