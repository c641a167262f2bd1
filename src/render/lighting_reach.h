#pragma once

#include "render/view_stack.h"
#include "render/wavefront.h"

namespace tintype {

/// A model that brings no light must not look black because its own walls keep out the sky that it was lent. If most
/// of what the camera of `params` sees gets no light at all, this is the LaunchParams::lighting_reach that lights it.
/// Otherwise it is `far_away`.
float choose_lighting_reach(const ResidentScene& scene, Wavefront& wavefront, kernel::LaunchParams params);

/// How many of the first `cameras`, in place of that of `params`, have a reach of `far_away`. It is far quicker than
/// asking of each, and uses `stack` for itself.
size_t count_lit_views(const ResidentScene& scene, Wavefront& wavefront, kernel::LaunchParams params,
                       std::span<const kernel::CameraRecord> cameras, ViewStack& stack);

}  // namespace tintype
