#pragma once

#include <optional>
#include <string>
#include <vector>

#include "cli/thresholds.h"
#include "session/job.h"
#include "session/open_scene.h"

namespace tintype::cli {

enum class Command { view, render, merge, compare, info, doctor };

/// The command line, checked as far as it can be without reading a file.
struct Options : OpenRequest {
    std::vector<std::string> invocation;  // every word as it was given, the program's name first
    Command command = Command::view;
    std::string device = "auto", tracer = "auto";
    std::vector<fs::path> inputs;  // of merge and compare
    std::vector<fs::path> outputs;
    std::optional<double> checkpoint_seconds = default_checkpoint_seconds;
    std::optional<Shard> shard;

    bool snapshots = false, overwrite = false, spin = false, no_stage = false;
    std::optional<double> video_rate;
    std::optional<uint32_t> turntable;  // frames
    std::optional<double> frames_per_second;
    std::optional<std::string> cameras;  // "all", or a file
    std::optional<uint32_t> orbit;       // views

    std::optional<glm::dmat4> world_to_camera, view_matrix;  // which are settled into `camera`
    std::optional<std::string> motion_to;                    // one of the scene's cameras

    bool strict = false, quiet = false, json = false;
    bool speed = false;  // of doctor

    std::vector<Threshold> thresholds;  // of compare

    bool makes_frames() const { return turntable || frames_per_second || cameras || orbit; }
};

/// The command line is wrong, whatever the files hold.
class UsageError : public Error {
public:
    using Error::Error;
};

}  // namespace tintype::cli
