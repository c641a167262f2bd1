#pragma once

#include <filesystem>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "core/warnings.h"
#include "scene/scene.h"

namespace tintype {

/// Finds a file that a scene refers to at `where`. Warns if the name needed repair; what a missing file means is for
/// the caller to say.
std::optional<std::filesystem::path> locate_file(const std::filesystem::path& folder, std::string_view name,
                                                 const std::string& where, Warnings& warnings);

/// The same, and records it among the scene's sources.
std::optional<std::filesystem::path> locate_source(Scene& scene, const std::filesystem::path& folder,
                                                   std::string_view name, const std::string& where, Warnings& warnings);

/// Collects the images that an importer meets, each file once, and decodes them all in parallel.
class ImageLoader {
public:
    ImageLoader(Scene& scene, Warnings& warnings) : scene_(scene), warnings_(warnings) {}

    /// Reserves a place in the scene's images. If there is no such file, warns and returns `none`.
    ImageId request_file(const std::filesystem::path& folder, std::string_view name, const std::string& where);

    /// The same for an image that is stored inside the scene's file.
    ImageId request_bytes(std::string bytes, const std::string& where);

    /// Fills the places reserved so far. An image that cannot be decoded gets a warning and is one white texel.
    /// Call it once the materials are in the scene.
    void finish();

private:
    struct Request {
        ImageId image;
        std::string where;                 // the path, for a file
        std::optional<std::string> bytes;  // unset for a file
    };

    ImageId reserve(std::string where, std::optional<std::string> bytes);

    Scene& scene_;
    Warnings& warnings_;
    std::vector<Request> pending_;
    std::map<std::filesystem::path, ImageId> by_path_;
};

}  // namespace tintype
