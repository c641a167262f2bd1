#pragma once

#include "scene/scene.h"

namespace tintype::mitsuba {

/// Whether a mesh with a two-sided mask has faces so close together that Mitsuba's rays step over the second. Ours
/// meet both, so the picture differs from Mitsuba's and from that of Correction::mitsuba_close_faces.
bool has_close_masked_faces(const Scene& scene);

}  // namespace tintype::mitsuba
