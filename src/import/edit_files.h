#pragma once

#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include "core/warnings.h"
#include "scene/edit/edits.h"
#include "scene/edit/material_parameters.h"

// Edits as TOML: alone, for the recipe of a render, or with a view as a small scene that refers to the original.
// docs/scenes.md describes the format.

namespace tintype {

/// What `base` says in place of a file.
inline constexpr std::string_view builtin_base = "built-in";

/// The additions and the [edit] tables, which are the same for equal edits and never empty. Paths are absolute. Throws
/// Error for a path that TOML cannot hold.
std::string edits_text(const SceneEdits& edits);

/// Gives `scene` the edits of such a text, in place of any that its file brought. An empty text does nothing. Relative
/// paths start from `folder`. Throws Error.
void apply_edits_text(Scene& scene, std::string_view text, const fs::path& folder, Warnings& warnings);

/// Such a text, in which the path of each file that it names has been through `change`. Throws Error.
std::string with_paths(std::string text, const std::function<fs::path(const fs::path&)>& change);

/// For that parameter of an edit. If the file cannot be used, it warns and returns null.
std::shared_ptr<const LoadedTexture> load_texture(const fs::path& folder, std::string_view name,
                                                  const MaterialParameter& parameter, const std::string& where,
                                                  Warnings& warnings);

struct EditFile {
    SceneOrigin base;
    SceneEdits edits;
    std::vector<Camera> cameras;  // the view first
    Settings settings;            // but for its camera
};

/// Whether `file` is a TOML scene with a `base`.
bool is_edit_file(const fs::path& file);

/// Paths are written from the file's own folder. It replaces only another file of edits, never a scene. Throws Error.
void save_edit_file(const fs::path& file, const EditFile& content);

/// Whatever their spacing and the order of their keys.
bool same_edits(const std::string& a, const std::string& b);

}  // namespace tintype
