#pragma once

#include "core/warnings.h"
#include "import/toml/value.h"
#include "scene/edit/edits.h"

namespace tintype::native {

// The keys of one [[edit.material]] or [[edit.light]], but for those that name the part.
MaterialEdit read_material_edit(Table& table);
LightEdit read_light_edit(Table& table);

/// Lays the tables under [edit] over `edits`. An entry replaces an earlier one for the same part, and one for a part
/// that `scene` lacks gets a warning. Throws Error.
SceneEdits read_edits(const Value& value, const fs::path& folder, SceneEdits edits, Scene& scene, Warnings& warnings);

/// A choice as `--env` takes it, with a file's path made absolute from `folder`.
std::string read_environment_choice(const Value& value, const fs::path& folder, Warnings& warnings);

}  // namespace tintype::native
