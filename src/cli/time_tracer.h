#pragma once

#include "device/device_info.h"

namespace tintype::cli {

struct TracerSpeed {
    double samples_per_second;
    double rays_per_second;  // closest-hit and shadow rays, over the whole time of rendering
};

/// Renders a generated room of a quarter of a million triangles for about a second. Throws Error.
TracerSpeed time_tracer(const DeviceInfo& device);

}  // namespace tintype::cli
