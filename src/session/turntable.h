#pragma once

#include <glm/vec3.hpp>

#include "scene/camera.h"
#include "scene/geometry/measure.h"

namespace tintype {

/// The camera goes once around an axis, anticlockwise as seen from above. The lights stay with the scene.
struct Turntable {
    uint32_t frames = 1;
    glm::dvec3 pivot{0};
    glm::dvec3 axis{0, 1, 0};
};

/// Frame 0 is `camera` itself, and frame `frames` would be again, so the sequence loops.
Camera turntable_camera(Camera camera, const Turntable& turntable, uint32_t frame);

/// Aims a perspective `camera` at the pivot, from where all of `subject` stays in view for the whole turn.
Camera frame_turntable(Camera camera, const Turntable& turntable, const Bounds& subject, double aspect);

}  // namespace tintype
