#pragma once

#include "import/gltf/json.h"

namespace tintype::gltf {

/// The buffer view's KHR_ or EXT_meshopt_compression object, which may be missing.
Json meshopt_compression(const Json& view);

/// Throws Error if the views together would decompress beyond the limit.
void check_decompressed_size(const Json& views);

/// Whether it uses what KHR_meshopt_compression adds to the EXT form: version 1 of the attribute codec, or the colour
/// filter. The meshoptimizer of Debian 12 and Ubuntu 24.04 decodes neither.
bool needs_newer_meshopt(std::string_view compressed, const Json& extension);

/// The bytes of a buffer view that has the EXT_ or KHR_meshopt_compression object `extension`.
std::string decode_meshopt(std::string_view compressed, const Json& extension);

}  // namespace tintype::gltf
