#pragma once

#include "import/gltf/json.h"

namespace tintype::gltf {

/// Whether it uses what KHR_meshopt_compression adds to the EXT form: version 1 of the attribute codec, or the colour
/// filter. The meshoptimizer of Debian 12 and Ubuntu 24.04 decodes neither.
bool needs_newer_meshopt(std::string_view compressed, const Json& extension);

/// The bytes of a buffer view that has the EXT_ or KHR_meshopt_compression object `extension`.
std::string decode_meshopt(std::string_view compressed, const Json& extension);

}  // namespace tintype::gltf
