#pragma once

#include "render/compile/scene_data.h"

namespace tintype {

EnvironmentData compile_environment(const Environment& environment);

}  // namespace tintype
