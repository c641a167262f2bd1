#pragma once

#include <filesystem>
#include <glm/vec2.hpp>
#include <glm/vec3.hpp>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "checkpoint/recipe.h"
#include "core/error.h"
#include "frames/job.h"
#include "image/tone_map.h"
#include "import/import.h"
#include "kernel/models.h"

namespace tintype::cli {

enum class Command { view, render, merge, compare, info, doctor };

struct CameraOptions {
    std::optional<std::string> choice;      // a name or an index
    std::optional<glm::dvec3> eye, target;  // both or neither
    std::optional<glm::dvec3> up;
    std::optional<double> fov_degrees;  // vertical
    std::optional<double> aperture_radius;
    std::optional<double> focus_distance;
};

/// Unset, paths end by Russian roulette alone.
using BounceLimit = std::optional<uint32_t>;

/// The command line, checked as far as it can be without reading a file. What is unset is left to the saved render
/// or to the scene.
struct Options {
    std::vector<std::string> invocation;  // every word as it was given, the program's name first
    Command command = Command::view;
    std::optional<std::filesystem::path> scene;  // unset for the built-in one
    std::optional<std::filesystem::path> resume;
    std::vector<std::filesystem::path> inputs;  // of merge and compare
    std::vector<std::filesystem::path> outputs;
    std::optional<double> checkpoint_seconds = default_checkpoint_seconds;

    ImportOptions import;
    std::optional<std::string> environment;
    CameraOptions camera;

    std::optional<uint32_t> samples;
    std::optional<double> seconds;
    std::optional<double> noise_percent;
    std::optional<Shard> shard;

    bool snapshots = false;
    std::optional<uint32_t> turntable;  // frames
    std::optional<double> frames_per_second;

    std::string device = "auto";
    std::optional<glm::ivec2> resolution;
    std::optional<BounceLimit> max_bounces;
    std::optional<uint64_t> seed;
    std::optional<SamplerKind> sampler;
    std::optional<PixelFilter> filter;
    std::optional<bool> repair_normals;
    bool transparent = false, adaptive = false;

    std::optional<float> exposure;
    std::optional<ToneMap> tone_map;
    std::optional<bool> denoise;
    std::optional<std::set<FilmLayer>> layers;

    bool strict = false, quiet = false, json = false;

    bool makes_frames() const { return turntable || frames_per_second; }
};

/// The command line is wrong, whatever the files hold.
class UsageError : public Error {
public:
    using Error::Error;
};

}  // namespace tintype::cli
