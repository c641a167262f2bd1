#pragma once

#include "import/mitsuba/media.h"

namespace tintype::mitsuba {

/// Adds a camera for each sensor in `root`. The first one gives the scene its resolution, filter, sample count and
/// camera medium. Call it once the geometry is in the scene.
void add_sensors(const Plugin& root, Scene& scene, MediumReader& media, Warnings& warnings);

}  // namespace tintype::mitsuba
