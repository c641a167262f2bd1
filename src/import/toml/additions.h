#pragma once

#include <array>
#include <functional>

#include "core/warnings.h"
#include "import/toml/value.h"
#include "scene/scene.h"

// The tables that a scene with a base adds to it.

namespace tintype::native {

inline constexpr auto addition_keys = std::to_array<std::string_view>(
    {"sphere", "box", "cylinder", "quad", "disk", "light", "model", "copy", "material", "medium"});

/// As SceneEdits has them, from a document that has been parsed before. Each part is given its default name, and each
/// path starts from `folder`.
std::string additions_in(std::string_view document, const fs::path& folder);

/// Reads a root table that has only shapes, lights, models, materials and media.
using ContentReader = std::function<Scene(const Value& root, const ImportOptions& options)>;

/// Adds to `scene` what the tables of `root` describe, posed and shaded as it is. Throws Error.
void place_additions(Scene& scene, const Value& root, const ContentReader& read, Warnings& warnings);

/// A ContentReader for tables whose paths are absolute.
Scene read_content(const Value& root, const ImportOptions& options, Warnings& warnings);

}  // namespace tintype::native
