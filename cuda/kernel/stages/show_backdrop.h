#pragma once

#include "kernel/lights/lights.h"
#include "kernel/stages/state.h"

// What becomes of a path that sees the backdrop, where that is not simply the environment.

namespace tintype::kernel {

/// Whether the path's last vertex was on a floor that caught it.
TT_INLINE bool has_left_catcher(const Path& path) { return path.covered == 0 && path.diffused != 0; }

TT_INLINE bool sees_backdrop(const Backdrop& backdrop, const Path& path) {
    return (path.covered == 0 && path.diffused == 0) ||
           (backdrop.shows_through_glass && path.caustic == CausticStep::clear);
}

/// Unless it is an alpha.
TT_INLINE vec3 backdrop_radiance(const LaunchParams& params, vec3 direction) {
    if (params.backdrop.kind == Backdrop::Kind::blur)
        return eval_environment(params.backdrop.blurred, direction).radiance;
    vec3 sum(0);
    for_each_distant_light(params.scene, direction, 0, {}, [&](uint32_t /*group*/, vec3 own) { sum += own; });
    return sum;
}

TT_INLINE vec3 open_light_at(const LaunchParams& params, vec3 position) {
    return params.backdrop.open_light.at(params.floor.place_of(position));
}

/// Of the sky's light to the alpha of a path that has left the floor, and then the scene.
TT_INLINE vec3 worth_of_sky(const LaunchParams& params, const Path& path, const Ray& ray) {
    const vec3 open_light = open_light_at(params, ray.origin - path.travelled * ray.direction);
    return path.throughput / params.backdrop.floor_albedo / luminance(open_light);
}

/// Whether `show_backdrop` is for this path, once it has left the scene.
TT_INLINE bool ends_at_backdrop(const Backdrop& backdrop, const Path& path) {
    if (backdrop.kind == Backdrop::Kind::environment) return false;
    return sees_backdrop(backdrop, path) || (backdrop.kind == Backdrop::Kind::alpha && has_left_catcher(path));
}

TT_INLINE void show_backdrop(const LaunchParams& params, const Path& path, const Ray& ray) {
    const Backdrop& backdrop = params.backdrop;
    if (backdrop.kind == Backdrop::Kind::blur) {
        params.deposit(path.slot, path.throughput * backdrop_radiance(params, ray.direction));
    } else if (has_left_catcher(path)) {
        vec3 sky(0);
        for_each_distant_light(params.scene, ray.direction, path.scatter_pdf, {},
                               [&](uint32_t /*group*/, vec3 own) { sky += own; });
        params.uncover(path.slot, luminance(worth_of_sky(params, path, ray) * sky));
    } else {
        // An alpha has no colour, so the rest of a tint is shown against a wall that is lit as the floor is.
        const float grey = min_of(path.throughput);
        params.uncover(path.slot, grey);
        params.deposit(path.slot, (path.throughput - grey) * backdrop.color * backdrop.open_light.white);
    }
}

}  // namespace tintype::kernel
