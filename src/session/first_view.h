#pragma once

#include "session/open_scene.h"

// A model that brings no camera has had no photographer, so the viewer opens it on a stage. All that this does can be
// said in options, so `render` can give the same picture.

namespace tintype {

bool wants_stage(const Scene& scene, const OpenRequest& request);

/// `request`, with the stage's choice wherever it has made none.
OpenRequest on_stage(OpenRequest request, const Scene& scene);

}  // namespace tintype
