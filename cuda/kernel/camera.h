#pragma once

#include "kernel/geometry/ray.h"
#include "kernel/sampling/warps.h"

namespace tintype::kernel {

struct CameraRecord {
    vec3 eye;
    vec3 right, up, forward;
    vec2 half_extent;  // of the image: at distance 1, in world units if orthographic, or as angles
    vec2 shift;        // of the axis from the middle of the image, as shares of its width and height
    float aperture_radius, focus_distance, near_clip;
    Projection projection;

    TT_INLINE bool is_orthographic() const { return projection == Projection::orthographic; }

    /// +x is to the image's right, +y up and +z forward.
    TT_INLINE vec3 to_camera_space(vec3 v) const { return {glm::dot(v, right), glm::dot(v, up), glm::dot(v, forward)}; }

    /// Along the view or, in a panorama, from the eye.
    TT_INLINE float depth_of(vec3 point) const {
        return projection == Projection::panorama ? glm::distance(point, eye) : glm::dot(point - eye, forward);
    }
};

/// `position` runs from (0, 0) at the image's top left to (1, 1). `lens` is a point of the unit disk.
TT_INLINE Ray camera_ray(const CameraRecord& camera, vec2 position, vec2 lens) {
    const vec2 on_image = ((position - camera.shift) * vec2(2, -2) + vec2(-1, 1)) * camera.half_extent;
    if (camera.projection == Projection::panorama) {
        const vec2 around = cosine_and_sine(on_image.x), above = cosine_and_sine(on_image.y);
        const vec3 direction =
            glm::normalize(above.x * (around.x * camera.forward + around.y * camera.right) + above.y * camera.up);
        return {.origin = camera.eye + camera.near_clip * direction, .direction = direction, .from_camera = true};
    }
    const vec2 on_lens = lens * camera.aperture_radius;
    const vec2 start = camera.is_orthographic() ? on_image + on_lens : on_lens;
    const vec2 slope = (camera.is_orthographic() ? vec2(0) : on_image) - on_lens / camera.focus_distance;
    const vec3 heading = camera.forward + slope.x * camera.right + slope.y * camera.up;
    return {.origin = camera.eye + start.x * camera.right + start.y * camera.up + camera.near_clip * heading,
            .direction = glm::normalize(heading),
            .from_camera = true};
}

}  // namespace tintype::kernel
