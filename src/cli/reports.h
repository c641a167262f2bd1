#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "checkpoint/compare.h"
#include "frames/job.h"
#include "render/renderer.h"
#include "scene/measure.h"
#include "viewer/viewer.h"

// What the commands found, as plain data, and its form under --json.

namespace tintype::cli {

struct RenderReport {
    std::string scene;
    std::vector<std::string> warnings;
    uint64_t triangles = 0;
    Device device;
    std::vector<std::string> ranks;  // under MPI, where each renders: "cuda:1 on node7"
    glm::ivec2 resolution{0};
    double load_seconds = 0;  // importing, and building the BVH
    uint32_t resumed_samples = 0;

    JobResult result;
    uint32_t frames = 0, frames_rendered = 0, frames_skipped = 0;  // all 0 for a single image
    std::optional<std::string> resume_command;                     // if there is work left

    double samples_per_second() const { return result.seconds > 0 ? result.progress.paths / result.seconds : 0; }
};

struct MergeReport {
    std::vector<std::filesystem::path> inputs, outputs;
    std::vector<std::string> warnings;
    glm::ivec2 resolution{0};
    uint32_t samples = 0;
    std::optional<double> noise_percent;
};

struct CompareReport {
    std::filesystem::path image, reference;
    std::vector<std::filesystem::path> outputs;
    Comparison comparison;
};

struct SceneReport {
    std::string scene;
    std::vector<std::string> warnings;
    uint64_t triangles = 0;         // as drawn: each instance counts
    uint64_t stored_triangles = 0;  // each mesh counts once
    uint64_t objects = 0, meshes = 0, spheres = 0;
    uint64_t materials = 0, images = 0, media = 0;
    uint64_t emissive_objects = 0, point_lights = 0, suns = 0;
    std::optional<glm::ivec2> environment;  // the size of its image, which is 0x0 for a constant
    Bounds bounds;
    std::vector<Camera> cameras;
    glm::ivec2 resolution{0};
    std::optional<uint32_t> saved_samples;  // if the scene was named by a saved render
    MemoryUse memory;
    double load_seconds = 0;
};

struct ViewReport {
    std::string scene;
    std::vector<std::string> warnings;
    Device device;
    ViewerSummary summary;
};

/// One line. Bytes that are not UTF-8, as a file's name may hold, become U+FFFD.
std::string to_json(const RenderReport& report);
std::string to_json(const MergeReport& report);
std::string to_json(const CompareReport& report);
std::string to_json(const SceneReport& report);
std::string to_json(const ViewReport& report);

/// The angle that a perspective camera sees from the bottom of an image to the top.
double vertical_fov_degrees(const Camera& camera, glm::ivec2 resolution);

}  // namespace tintype::cli
