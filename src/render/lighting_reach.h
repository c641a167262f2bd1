#pragma once

#include "render/wavefront.h"

namespace tintype {

/// A model that brings no light must not look black because its own walls keep out the sky that it was lent. If most
/// of what the camera of `params` sees gets no light at all, this is the LaunchParams::lighting_reach that lights it.
/// Otherwise it is `far_away`.
float choose_lighting_reach(const ResidentScene& scene, Wavefront& wavefront, kernel::LaunchParams params);

}  // namespace tintype
