#pragma once

#include "kernel/geometry/ray.h"
#include "kernel/sampling/warps.h"

namespace tintype::kernel {

struct CameraRecord {
    vec3 eye;
    vec3 right, up, forward;
    vec2 half_extent;  // of the image: at distance 1, or in world units if orthographic
    float aperture_radius, focus_distance, near_clip;
    bool orthographic;
};

/// `position` runs from (0, 0) at the image's top left to (1, 1). `lens` is a point of the unit disk.
TT_INLINE Ray camera_ray(const CameraRecord& camera, vec2 position, vec2 lens) {
    const vec2 on_image = (position * vec2(2, -2) + vec2(-1, 1)) * camera.half_extent;
    const vec2 on_lens = lens * camera.aperture_radius;
    const vec2 start = camera.orthographic ? on_image + on_lens : on_lens;
    const vec2 slope = (camera.orthographic ? vec2(0) : on_image) - on_lens / camera.focus_distance;
    const vec3 heading = camera.forward + slope.x * camera.right + slope.y * camera.up;
    return {.origin = camera.eye + start.x * camera.right + start.y * camera.up + camera.near_clip * heading,
            .direction = glm::normalize(heading),
            .from_camera = true};
}

}  // namespace tintype::kernel
