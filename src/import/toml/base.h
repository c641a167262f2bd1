#pragma once

#include <functional>

#include "import/import.h"
#include "import/toml/additions.h"

namespace tintype::native {

/// Reads the scene that `name` refers to, ready to look at.
using BaseLoader = std::function<Scene(const Value& name, const ImportOptions& options)>;

/// A scene that has a `base`: another scene, with additions, edits, cameras and render settings laid over it. `root` is
/// of `text`, and `options` override those that it gives its base. Throws Error.
Scene read_edited_scene(Table& root, std::string_view text, const fs::path& file, const ImportOptions& options,
                        const BaseLoader& load, const ContentReader& read_additions, Warnings& warnings);

}  // namespace tintype::native
