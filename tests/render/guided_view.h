#pragma once

#include "render/camera_setup.h"
#include "render/guiding/guiding.h"

namespace tintype::test {

/// A wavefront and its guiding without a Renderer, and without photons. The test gives `params` a batch.
struct GuidedView {
    GuidedView(Device& device, const ResidentScene& scene, const RenderSettings& settings)
        : wavefront(device),
          params{.camera = compile_camera(settings.camera, settings.resolution, scene.origin()),
                 .resolution = settings.resolution,
                 .max_bounces = 6} {
        caustics.restart(false, false);
        guiding.restart(settings);
    }

    Wavefront wavefront;
    Caustics caustics{wavefront};
    Guiding guiding{wavefront, caustics};
    kernel::LaunchParams params;
};

}  // namespace tintype::test
