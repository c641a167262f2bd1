#pragma once

#include "render/wavefront.h"

namespace tintype {

/// `origin` is SceneData's. Throws Error for a camera that has no view.
kernel::CameraRecord compile_camera(const Camera& camera, glm::ivec2 resolution, glm::dvec3 origin);

/// Follows a ray from the camera out of the scene, and replays its crossings from the outside in.
kernel::MediumStack media_around(const kernel::CameraRecord& camera, const ResidentScene& scene, Wavefront& wavefront);

}  // namespace tintype
