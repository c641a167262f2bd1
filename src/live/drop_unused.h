#pragma once

#include "scene/scene_digest.h"

namespace tintype {

/// Removes the meshes, media, textures and images that no object or material uses, and their digests. Objects and
/// materials keep their indices.
void drop_unused(Scene& scene, BulkDigests& digests);

}  // namespace tintype
