#pragma once

#include <functional>
#include <string>

#include "import/toml/library.h"

namespace tintype::native {

/// Calls `visit` with each text that names a model, a texture or an environment's image, in additions and edits.
void for_each_path(toml::table& root, const std::function<void(std::string&)>& visit);

}  // namespace tintype::native
