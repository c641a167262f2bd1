#pragma once

#include <functional>
#include <vector>

#include "render/resident_scene.h"

namespace tintype {

struct Beams {
    std::vector<kernel::Beam> beams;
    std::vector<float> chances;  // cumulative
};

/// What the camera looks at, roughly.
struct ViewExtent {
    glm::vec3 eye;
    float size;  // the distance of a typical surface, or the width of an orthographic view if that is more
};

/// The media that a source's photons start in, or nothing if its light never reaches the scene.
using MediaOfSource = std::function<std::optional<kernel::MediumStack>(const CausticLight&)>;

/// Pairs each source that is brighter than its ceiling with each of the scene's casters. The chances are a first guess,
/// which a guide corrects.
Beams pair_beams(const ResidentScene& scene, kernel::Ceilings ceilings, ViewExtent view, const MediaOfSource& media_of);

}  // namespace tintype
