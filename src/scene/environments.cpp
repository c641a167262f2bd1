#include "scene/environments.h"

#include <algorithm>
#include <cmath>
#include <glm/common.hpp>
#include <glm/exponential.hpp>
#include <glm/geometric.hpp>
#include <glm/trigonometric.hpp>
#include <numbers>

#include "kernel/math.h"

namespace tintype {
namespace {

constexpr float pi = std::numbers::pi_v<float>;
constexpr std::string_view sky_sun_name = "Sun of the sky";

using kernel::luminance;

constexpr glm::ivec2 image_size{512, 256};

float polar_angle_of(int row) { return pi * (row + 0.5f) / image_size.y; }

/// The length of a path through the air, in thicknesses of the atmosphere (Rozenberg 1966).
float air_mass(float sine_of_elevation) { return 1 / (sine_of_elevation + 0.025f * std::exp(-11 * sine_of_elevation)); }

/// A uniform slab of air under a sun of irradiance 1. Light scattered once has a closed form; the rest is taken to be
/// an even glow.
class Atmosphere {
public:
    Atmosphere(glm::vec3 to_sun, float haze)
        : to_sun_(to_sun),
          aerosol_(haze * glm::vec3(0.88f, 1, 1.22f)),
          depth_(rayleigh + aerosol_),
          sun_mass_(air_mass(to_sun.y)) {}

    glm::vec3 sunlight() const { return glm::exp(-(depth_ + ozone) * sun_mass_); }

    /// On level ground. Half of what the air takes from the sun's beam comes down.
    glm::vec3 irradiance() const { return (sunlight() + skylight()) / sun_mass_; }

    glm::vec3 radiance_towards(glm::vec3 direction) const {
        if (direction.y >= 0) return above_horizon(direction);
        const glm::vec3 ground = glm::vec3(0.22f, 0.21f, 0.19f) * irradiance() / pi;
        return glm::mix(ground, above_horizon({direction.x, 0, direction.z}), std::exp(16 * direction.y));
    }

private:
    // Optical depths straight up, near 610, 550 and 465 nm.
    static constexpr glm::vec3 rayleigh{0.058f, 0.105f, 0.23f}, ozone{0.03f, 0.026f, 0.004f};

    glm::vec3 skylight() const { return 0.5f * (1.0f - glm::exp(-depth_ * sun_mass_)) * glm::exp(-ozone * sun_mass_); }

    glm::vec3 above_horizon(glm::vec3 direction) const {
        constexpr float g = 0.72f;  // Henyey-Greenstein, for the aerosol
        const float cosine = glm::dot(direction, to_sun_), spread = 1 + g * g - 2 * g * cosine;
        const glm::vec3 scattered = rayleigh * (3 * (1 + cosine * cosine) / (16 * pi)) +
                                    aerosol_ * ((1 - g * g) / (4 * pi * spread * std::sqrt(spread)));

        // The sun's path and the eye's, multiplied and averaged over the height at which they meet.
        const float view_mass = air_mass(direction.y);
        const glm::vec3 gap = glm::max(depth_ * std::abs(view_mass - sun_mass_), 1e-3f);
        const glm::vec3 surviving =
            glm::exp(-depth_ * std::min(view_mass, sun_mass_) - ozone * sun_mass_) * (1.0f - glm::exp(-gap)) / gap;
        const glm::vec3 glow = skylight() / (pi * sun_mass_) * (1.0f - glm::exp(-depth_ * view_mass));
        return scattered * view_mass * surviving + 2.0f * glow;
    }

    glm::vec3 to_sun_, aerosol_, depth_;
    float sun_mass_;
};

}  // namespace

FloatImage paint_environment(const std::function<glm::vec3(glm::vec3)>& radiance_towards) {
    FloatImage image(image_size);
    for (int y = 0; y < image_size.y; ++y) {
        const float ring = std::sin(polar_angle_of(y)), height = std::cos(polar_angle_of(y));
        for (int x = 0; x < image_size.x; ++x) {
            const float turn = 2 * pi * ((x + 0.5f) / image_size.x - 0.5f);
            image.at(x, y) = {radiance_towards(glm::vec3(ring * std::sin(turn), height, -ring * std::cos(turn))), 1};
        }
    }
    return image;
}

float mean_luminance(const FloatImage& image) {
    double sum = 0, weights = 0;
    for (int y = 0; y < image.size.y; ++y) {
        const double weight = std::sin(polar_angle_of(y));
        for (int x = 0; x < image.size.x; ++x) sum += weight * luminance(image.at(x, y));
        weights += weight * image.size.x;
    }
    return sum / weights;
}

glm::dvec3 direction_at(double azimuth, double elevation) {
    const double around = glm::radians(azimuth), up = glm::radians(elevation);
    return {std::sin(around) * std::cos(up), std::sin(up), std::cos(around) * std::cos(up)};
}

glm::vec2 angles_of(glm::dvec3 direction) {
    return glm::degrees(glm::dvec2(std::atan2(direction.x, direction.z),
                                   std::atan2(direction.y, std::hypot(direction.x, direction.z))));
}

Sky make_sky(const SkySettings& settings) {
    const glm::dvec3 to_sun = direction_at(settings.sun_azimuth, settings.sun_elevation);
    const Atmosphere air(to_sun, settings.haze);
    FloatImage image = paint_environment([&](glm::vec3 direction) { return air.radiance_towards(direction); });

    // Like a light meter: between them, white ground and a white card that faces the sun come out near 1.
    const float metered = 0.5f * luminance(air.irradiance() + air.sunlight()) / pi + 0.5f * mean_luminance(image);
    const float scale = 1.25f / metered;
    return {.environment = {.radiance = glm::vec3(scale), .image = std::move(image)},
            .sun = {.name = std::string(sky_sun_name),
                    .to_sun = to_sun,
                    .irradiance = scale * air.sunlight(),
                    .angular_radius = static_cast<float>(glm::radians(settings.sun_diameter / 2))}};
}

bool belongs_to_sky(const SunLight& sun) { return sun.name == sky_sun_name; }

void remove_environment(Scene& scene) {
    scene.environment.reset();
    std::erase_if(scene.suns, belongs_to_sky);
}

}  // namespace tintype
