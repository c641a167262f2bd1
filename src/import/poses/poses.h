#pragma once

#include <span>

#include "core/warnings.h"
#include "scene/camera.h"

// Lists of cameras, as NeRF's transforms.json and COLMAP's text model have them. In both, the centre of the top left
// pixel is (0.5, 0.5). Failures throw Error.

namespace tintype {

/// Reads a JSON file, either text file of a COLMAP model, or a folder that has one of those. The cameras are in the
/// file's order, and are named after their images.
std::vector<Camera> read_poses(const fs::path& place, Warnings& warnings);

std::vector<Camera> read_nerf(const fs::path& file, Warnings& warnings);
std::vector<Camera> read_colmap(const fs::path& folder, Warnings& warnings);

/// The warning for a lens that is more than a pinhole.
inline Problem distortion_is_ignored(const std::string& where) {
    return {where, "lens distortion is left out, so the views are undistorted", "undistort the model to match them"};
}

// Each of `views` has a resolution, and the name of its image. `note` is one line that says where they come from. A
// result is unset if the format cannot describe the cameras.

std::optional<std::string> nerf_text(std::span<const Camera> views, const std::string& note);

struct ColmapText {
    std::string cameras, images, points;
};
std::optional<ColmapText> colmap_text(std::span<const Camera> views, const std::string& note);

}  // namespace tintype
