#pragma once

#include <map>
#include <string>

#include "scene/scene.h"

// Digests of a loaded scene. They follow the numbers that an importer made, so comments, spacing, names and parts that
// nothing uses do not count. Saved renders record them: a new field should leave the digest alone at its default.

namespace tintype {

/// A digest each for "shapes", "materials", "lights" and "environment".
using PartDigests = std::map<std::string, std::string>;

PartDigests digest_parts(const Scene& scene);

/// Of a scene's large parts, by index. Whoever changes one empties its digest.
struct BulkDigests {
    std::vector<std::string> images, meshes;
    std::string environment;
};

/// Works out only those of `bulk` that are empty or missing.
PartDigests digest_parts(const Scene& scene, BulkDigests& bulk);

/// One digest for all that bears on the picture. It leaves out the cameras and the hints.
std::string digest_of(const Scene& scene);

/// Of the view, without the camera's name or the shape that it prefers.
std::string digest_of(const Camera& camera);

}  // namespace tintype
