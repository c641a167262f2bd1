#pragma once

#include "film/film.h"
#include "render/view_stack.h"
#include "render/wavefront.h"

namespace tintype {

/// The views of a film, for tracing its layers of the pixels' centres.
struct CenterViews {
    kernel::LaunchParams params;  // without a batch
    const ViewStack& stack;
    std::span<const Camera> cameras;
};

/// Fills those that the film has. Motion is left as it is unless the film's layers say which views it leads to.
void trace_center_layers(const ResidentScene& scene, Wavefront& wavefront, const CenterViews& views, Film& film);

}  // namespace tintype
