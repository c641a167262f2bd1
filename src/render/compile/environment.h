#pragma once

#include "render/compile/scene_data.h"

namespace tintype {

/// Empty if there is none. Its rotation and strength are left to compile_lights.
EnvironmentData compile_environment(const std::optional<Environment>& environment);

}  // namespace tintype
