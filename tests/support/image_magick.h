#pragma once

#include <array>
#include <cmath>
#include <filesystem>
#include <string>

#include "image/image.h"

// ImageMagick writes the files that our readers are tested on, and reads those that we write.

namespace tintype::test {

bool has_image_magick();

/// Runs `convert ARGUMENTS` through the shell. Throws Error if it fails.
void image_magick(const std::string& arguments);

/// The stored values, with no change of colour space.
ByteImage read_with_image_magick(const std::filesystem::path& file);

/// Top left, top right, bottom left, bottom right.
template <class Pixel>
std::array<Pixel, 4> corners_of(const Raster<Pixel>& image) {
    const glm::ivec2 last = image.size - 1;
    return {image.at(0, 0), image.at(last.x, 0), image.at(0, last.y), image.at(last.x, last.y)};
}

/// Red, green, blue and yellow, in that order: no flip, turn or swap of channels leaves them as they are.
inline constexpr std::array<glm::vec4, 4> corner_colours{{{1, 0, 0, 1}, {0, 1, 0, 1}, {0, 0, 1, 1}, {1, 1, 0, 1}}};

/// 48x32, with a quarter in each of `corner_colours`.
FloatImage four_corners();

/// The arguments that make ImageMagick draw the same.
inline constexpr const char* draw_four_corners =
    "-size 24x16 '(' xc:red xc:lime +append ')' '(' xc:blue xc:yellow +append ')' -append +repage";

/// The largest difference in any channel between the image's corners and `corner_colours`, on a scale where the image's
/// white is `white`.
template <class Pixel>
float corner_error(const Raster<Pixel>& image, float white = 1) {
    float worst = 0;
    for (size_t corner = 0; corner < corner_colours.size(); ++corner) {
        const glm::vec4 error = glm::vec4(corners_of(image)[corner]) / white - corner_colours[corner];
        for (int i = 0; i < 4; ++i) {
            if (!(std::abs(error[i]) <= worst) && !std::isnan(worst)) worst = std::abs(error[i]);
        }
    }
    return worst;
}

}  // namespace tintype::test
