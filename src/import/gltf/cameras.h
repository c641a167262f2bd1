#pragma once

#include "import/gltf/json.h"
#include "scene/geometry/measure.h"

namespace tintype::gltf {

/// The camera of a node that is at `to_world`. glTF gives it no target, so that is put as deep as the middle of
/// `subject`, which makes a good pivot. Unset if the node is scaled so that it has no direction.
std::optional<Camera> read_camera(const Json& source, const glm::dmat4& to_world, const Bounds& subject);

}  // namespace tintype::gltf
