#pragma once

#include "render/wavefront.h"

namespace tintype {

/// `origin` is SceneData's. Throws Error for a camera that has no view.
kernel::CameraRecord compile_camera(const Camera& camera, glm::ivec2 resolution, glm::dvec3 origin);

/// A ray near the middle of the image, but off any plane of symmetry.
kernel::Ray line_of_sight(const kernel::CameraRecord& camera);

/// The media at `to`, for a ray that comes straight from `from`, where it is in `media`.
kernel::MediumStack media_on_arrival(const ResidentScene& scene, Wavefront& wavefront, kernel::MediumStack media,
                                     glm::vec3 from, glm::vec3 to);

/// Comes to the camera from outside the scene, against its line of sight.
kernel::MediumStack media_around(const kernel::CameraRecord& camera, const ResidentScene& scene, Wavefront& wavefront);

}  // namespace tintype
