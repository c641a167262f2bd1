#pragma once

#include "scene/geometry/measure.h"

namespace tintype {

/// Where a scene's subject stands. Heights are along `up`.
struct Footing {
    glm::dvec3 up{0, 1, 0};  // unit length
    glm::dvec3 middle{0};    // of the subject
    double radius = 1;
    double height = 0;  // of its lowest point, before or after any edits, so that it can be lifted off a floor
    double lowest = 0;  // no part of the scene is below this
};

/// Its up axis if it has been given one, and otherwise that of its first camera, unless that looks down y.
glm::dvec3 upward_of(const Scene& scene);

Footing footing_of(const Scene& scene, const std::vector<Bounds>& mesh_bounds);

}  // namespace tintype
