#pragma once

#include <filesystem>
#include <glm/vec2.hpp>
#include <glm/vec3.hpp>
#include <optional>
#include <string>
#include <vector>

#include "core/error.h"
#include "image/tone_map.h"
#include "import/import.h"
#include "kernel/models.h"

namespace tintype::cli {

enum class Command { view, render, info, doctor };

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

/// The command line, checked as far as it can be without reading a file. What is unset is left to the scene.
struct Options {
    Command command = Command::view;
    std::optional<std::filesystem::path> scene;  // unset for the built-in one
    std::vector<std::filesystem::path> outputs;

    ImportOptions import;
    std::optional<std::string> environment;
    CameraOptions camera;

    std::optional<uint32_t> samples;
    std::optional<double> seconds;

    std::string device = "auto";
    std::optional<glm::ivec2> resolution;
    std::optional<BounceLimit> max_bounces;
    uint64_t seed = 0;
    SamplerKind sampler = SamplerKind::sobol;
    std::optional<PixelFilter> filter;
    std::optional<bool> repair_normals;
    bool transparent = false;

    std::optional<float> exposure;
    std::optional<ToneMap> tone_map;

    bool strict = false, quiet = false, json = false;
};

/// The command line is wrong, whatever the files hold.
class UsageError : public Error {
public:
    using Error::Error;
};

}  // namespace tintype::cli
