#pragma once

#include <string>
#include <string_view>

#include "scene/mesh.h"

namespace tintype::mitsuba {

/// Mesh number `index` of a .serialized file, of version 3 or 4. Throws Error, naming `file`.
Mesh read_serialized_mesh(std::string_view bytes, uint32_t index, const std::string& file);

}  // namespace tintype::mitsuba
