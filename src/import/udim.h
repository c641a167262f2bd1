#pragma once

#include <span>
#include <string>
#include <vector>

#include "core/warnings.h"
#include "image/read_image.h"
#include "scene/material.h"

// A texture whose name holds <UDIM> is a file for each unit square of UV space, numbered 1001 + u + 10 v. They are
// joined into one image, in which every tile has the size and the depth of the largest.

namespace tintype {

struct Tile {
    glm::ivec2 square;  // its least u and v
    fs::path file;
    std::string bytes;  // once they have been read, or from the start if the scene's file holds them
};

/// A number that is out of range counts as the nearest that is not.
glm::ivec2 square_of_tile(uint64_t number);

bool names_tiles(std::string_view name);

/// Those that there are. `where` is the place of the name, for warnings.
std::vector<Tile> find_tiles(const fs::path& folder, std::string_view name, const std::string& where,
                             Warnings& warnings);

// These two throw Error.
ImageLayout measure_tiles(std::span<const Tile> tiles);
Image join_tiles(std::span<const Tile> tiles, const ImageLayout& layout);

/// Takes the coordinates of a texture that is the first tile alone to those of the joined image.
glm::mat3 fit_to_tiles(std::span<const Tile> tiles);

}  // namespace tintype
