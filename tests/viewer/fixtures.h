#pragma once

#include <chrono>
#include <functional>
#include <string_view>

#include "support/files.h"
#include "support/waiting.h"
#include "viewer/viewer.h"

namespace tintype::test {

/// A grey ball of radius 0.7 at the origin, seen from z = 10 in an image of 4:3, with a glowing ball in each corner:
/// red and green above, blue and yellow below.
extern const std::string_view corners_scene;

/// The inside of a box that absorbs nothing, so that only Russian roulette ends a path.
extern const std::string_view white_box_scene;

/// Reads a scene file or a saved render, as the command line would.
OpenedScene open_scene_file(const std::filesystem::path& file);

/// Writes NAME.toml, and NAME.exr with two samples of it at 32x24 that claim to have taken an hour. Returns the latter.
std::filesystem::path write_long_render(const Scratch& scratch, const std::string& name, std::string_view scene);

/// The first GPU, if there is one.
std::optional<DeviceInfo> find_gpu();

/// The letters of the channels that are lit where each corner's ball is, in reading order: "r g b rg" when upright.
std::string corner_colors(const ByteImage& picture);

/// Over red, green and blue, in 8-bit steps. Infinite if the sizes differ.
struct Difference {
    double largest = 0, mean = 0;
};
Difference difference(const ByteImage& a, const ByteImage& b);

}  // namespace tintype::test
