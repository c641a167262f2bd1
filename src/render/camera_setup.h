#pragma once

#include "render/wavefront.h"

namespace tintype {

/// `origin` is SceneData's. Throws Error for a camera that has no view.
kernel::CameraRecord compile_camera(const Camera& camera, glm::ivec2 resolution, glm::dvec3 origin);

/// The media at `to`, for a ray that comes straight from `from`, where it is in `media`.
kernel::MediumStack media_on_arrival(const ResidentScene& scene, Wavefront& wavefront, kernel::MediumStack media,
                                     glm::vec3 from, glm::vec3 to);

/// Comes to the camera from outside the scene, against its line of sight.
kernel::MediumStack media_around(const kernel::CameraRecord& camera, const ResidentScene& scene, Wavefront& wavefront);

/// A model that brings no light must not look black because its own walls keep out the sky that it was lent. If most
/// of what the camera of `params` sees gets no light at all, this is the LaunchParams::lighting_reach that lights it.
/// Otherwise it is `far_away`.
float choose_lighting_reach(const ResidentScene& scene, Wavefront& wavefront, kernel::LaunchParams params);

}  // namespace tintype
