#include "viewer/state/saving.h"

#include <fmt/core.h>

#include <cerrno>
#include <cstdio>
#include <system_error>

#include "core/error.h"
#include "core/scope_exit.h"

namespace tintype::viewer {
namespace {

namespace fs = std::filesystem;

/// The scene's name without its extension, in characters that no shell or file system minds.
std::string plain_stem(const std::string& scene_name) {
    constexpr size_t longest = 48;
    std::string stem;
    for (const char c : fs::path(scene_name).stem().string().substr(0, longest)) {
        if ((c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || (c >= '0' && c <= '9') || c == '_') {
            stem += c;
        } else if (!stem.empty() && stem.back() != '-') {
            stem += '-';
        }
    }
    if (stem.ends_with('-')) stem.pop_back();
    return stem.empty() ? "scene" : stem;
}

/// Creates `marker` unless it exists, as one step.
bool claim(const fs::path& marker, const fs::path& for_file) {
    std::FILE* created = std::fopen(marker.c_str(), "wx");
    if (created != nullptr) {
        std::fclose(created);
        return true;
    }
    if (errno == EEXIST) return false;
    throw Error({.where = for_file.string(),
                 .cause = "cannot be written: " + std::generic_category().message(errno),
                 .fix = "make the working folder writable and save again"});
}

bool is_taken(const fs::path& file) { return fs::exists(fs::symlink_status(file)); }

}  // namespace

SavedFiles save_under_new_name(const Accumulation& accumulation, const Look& look, const std::string& scene_name,
                               const fs::path& folder) {
    const std::string stem = plain_stem(scene_name);
    for (int number = 1;; ++number) {
        const std::string name = fmt::format("tintype-{}-{:03}", stem, number);
        SavedFiles files{.exr = folder / (name + ".exr"), .png = folder / (name + ".png")};
        const fs::path marker = folder / ("." + name + ".saving");
        if (!claim(marker, files.exr)) continue;
        const ScopeExit release([&] {
            std::error_code ignored;
            fs::remove(marker, ignored);
        });
        if (is_taken(files.exr) || is_taken(files.png)) continue;
        save(accumulation, files.exr, look);
        save(accumulation, files.png, look);
        return files;
    }
}

}  // namespace tintype::viewer
