#pragma once

#include "core/warnings.h"
#include "import/toml/value.h"
#include "scene/scene.h"

namespace tintype::native {

void add_light(const Value& value, const std::string& default_name, Scene& scene);

/// `value` is a table, or in short a built-in name, a colour or a file in `folder`.
void add_environment(const Value& value, const fs::path& folder, Scene& scene, Warnings& warnings);

}  // namespace tintype::native
