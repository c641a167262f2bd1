#pragma once

#include <optional>
#include <string>
#include <vector>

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
    glm::ivec2 resolution{0};
    Progress progress;
    double load_seconds = 0;    // importing, and building the BVH
    double render_seconds = 0;  // by the clock on the wall
    std::optional<double> noise_percent;
    std::vector<std::string> outputs;  // those that were written
    bool interrupted = false;

    double samples_per_second() const { return render_seconds > 0 ? progress.paths / render_seconds : 0; }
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
std::string to_json(const SceneReport& report);
std::string to_json(const ViewReport& report);

/// The angle that a perspective camera sees from the bottom of an image to the top.
double vertical_fov_degrees(const Camera& camera, glm::ivec2 resolution);

}  // namespace tintype::cli
