#pragma once

#include "import/gltf/json.h"

namespace tintype::gltf {

/// The bytes of a buffer view that has the EXT_meshopt_compression object `extension`.
std::string decode_meshopt(std::string_view compressed, const Json& extension);

}  // namespace tintype::gltf
