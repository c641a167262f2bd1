#pragma once

#include <functional>
#include "scene/scene.h"
#include "scene/studios.h"

// Lighting that needs no file. It is scaled so that a picture taken at exposure 0 looks right.

namespace tintype {

/// An Environment's image, from the radiance in each direction.
FloatImage paint_environment(const std::function<glm::vec3(glm::vec3)>& radiance_towards);

/// Over the sphere.
float mean_luminance(const FloatImage& image);

/// Degrees. Azimuth 0 is +Z and 90 is +X; elevation 90 is +Y.
glm::dvec3 direction_at(double azimuth, double elevation);

/// The inverse.
glm::vec2 angles_of(glm::dvec3 direction);

struct SkySettings {
    double sun_azimuth = -40, sun_elevation = 40;  // degrees; the elevation is from 0 to 90
    double sun_diameter = 0.53;                    // degrees
    double haze = 0.05;                            // the optical depth of dust and droplets, straight up
};

struct Sky {
    Environment environment;  // without the sun's disc
    SunLight sun;
};

/// Daylight over plain ground.
Sky make_sky(const SkySettings& settings = {});

/// Whether make_sky made it.
bool belongs_to_sky(const SunLight& sun);

/// Removes the environment, and with it the sun that make_sky made.
void remove_environment(Scene& scene);

}  // namespace tintype
