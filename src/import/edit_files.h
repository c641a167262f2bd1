#pragma once

#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

#include "core/warnings.h"
#include "scene/edits.h"

// Edits as TOML: alone, for the recipe of a render, or with a view as a small scene that refers to the original.
// docs/scenes.md describes the format.

namespace tintype {

/// What `base` says in place of a file.
inline constexpr std::string_view builtin_base = "built-in";

/// The [edit] tables, which are the same for equal edits and never empty. Paths are absolute. Throws Error for a path
/// that TOML cannot hold.
std::string edits_text(const SceneEdits& edits);

/// Gives `scene` the edits of such a text, in place of any that its file brought. An empty text does nothing. Relative
/// paths start from `folder`. Throws Error.
void apply_edits_text(Scene& scene, std::string_view text, const std::filesystem::path& folder, Warnings& warnings);

struct EditFile {
    SceneOrigin base;
    SceneEdits edits;
    std::vector<Camera> cameras;  // the view first
    RenderHints hints;            // with no `max_bounces`, the base's limit is lifted
    bool repair_normals = true;
};

/// Whether `file` is a TOML scene with a `base`.
bool is_edit_file(const std::filesystem::path& file);

/// Paths are written from the file's own folder. It replaces only another file of edits, never a scene. Throws Error.
void save_edit_file(const std::filesystem::path& file, const EditFile& content);

}  // namespace tintype
