#pragma once

#include "import/pbrt/textures.h"

// `gain` is the film's, which every light takes on. Both functions throw Error.

namespace tintype::pbrt {

/// Adds the point lights, the suns and the environment.
void add_lights(std::span<const Entity> lights, glm::dvec3 gain, const Context& context);

struct AreaLight {
    Input radiance;
    bool both_sides = false;
    bool by_power = false;  // `radiance` is still to be divided by the area of a primitive
};

AreaLight read_area_light(const Entity& light, glm::dvec3 gain, Textures& textures, const Context& context);

}  // namespace tintype::pbrt
