#pragma once

#include "import/gltf/json.h"

namespace tintype::gltf {

/// The buffer view's KHR_ or EXT_meshopt_compression object, which may be missing.
Json meshopt_compression(const Json& view);

/// Throws Error if the views together would decompress beyond the limit.
void check_decompressed_size(const Json& views);

/// The bytes of a buffer view that has the EXT_ or KHR_meshopt_compression object `extension`.
std::string decode_meshopt(std::string_view compressed, const Json& extension);

}  // namespace tintype::gltf
