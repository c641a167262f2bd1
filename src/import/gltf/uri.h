#pragma once

#include <optional>
#include <string>

#include "core/files.h"
#include "import/gltf/json.h"

namespace tintype::gltf {

/// The bytes that a data URI (RFC 2397) holds. Unset for any other URI.
std::optional<std::string> embedded_bytes(const Json& uri);

/// The name of the file that `uri` means. Escapes such as %20 are decoded, unless only the name as written exists in
/// `folder`: not every exporter encodes.
std::string file_name(const Json& uri, const fs::path& folder);

}  // namespace tintype::gltf
