#pragma once

#include <filesystem>
#include <string>

#include "render/accumulation.h"

namespace tintype::viewer {

struct SavedFiles {
    std::filesystem::path exr, png;
};

/// Writes tintype-SCENE-001.exr and .png in `folder`, under the first number that is free for both. Safe against other
/// threads and other viewers doing the same. Throws Error.
SavedFiles save_under_new_name(const Accumulation& accumulation, const Look& look, const std::string& scene_name,
                               const std::filesystem::path& folder);

}  // namespace tintype::viewer
