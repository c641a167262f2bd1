#pragma once

#include <cmath>
#include <complex>
#include <glm/geometric.hpp>
#include <glm/vec3.hpp>
#include <numbers>
#include <optional>
#include <random>

// The model behind pbrt's coated materials, followed event by event: Guo, Hašan and Zhao, "Position-Free Monte Carlo
// Simulation for Arbitrary Layered BSDFs" (2018). It shares no code with the kernels or the importer.

namespace tintype::test {

struct Layers {
    double ior = 1.5;
    double coat_alpha = 0;
    double thickness = 0.01;
    int max_depth = 10;
    double reflectance = 0.5;
    std::optional<double> metal_alpha;  // unset for a diffuse base
};

class LayeredWalk {
public:
    explicit LayeredWalk(const Layers& layers) : layers_(layers) {}

    /// The share of the light arriving at `cosine` to the normal that comes back out.
    double albedo(double cosine, int walks) {
        double sum = 0;
        for (int i = 0; i < walks; ++i) sum += walk({std::sqrt(1 - cosine * cosine), 0, cosine});
        return sum / walks;
    }

private:
    /// Directions point away from the interface, in a frame whose +z is on the side that the light came from.
    struct Event {
        glm::dvec3 direction;
        double weight;
    };

    double walk(glm::dvec3 from) {
        Event event = cross_coat(from, layers_.ior);
        double weight = event.weight;
        if (event.direction.z > 0) return weight;
        event.direction.z *= -1;
        for (int depth = 0; depth < layers_.max_depth && weight > 0; ++depth) {
            weight *= std::exp(-layers_.thickness / event.direction.z);
            from = event.direction * glm::dvec3(-1, -1, 1);
            event = depth % 2 == 0 ? meet_base(from) : cross_coat(from, 1 / layers_.ior);
            weight *= event.weight;
            if (event.direction.z < 0) return weight;
        }
        return 0;
    }

    Event cross_coat(glm::dvec3 from, double eta) {
        const double alpha = layers_.coat_alpha;
        const glm::dvec3 facet = visible_facet(from, alpha);
        const bool reflects = random() < fresnel(glm::dot(from, facet), eta);
        const glm::dvec3 to = reflects ? glm::reflect(-from, facet) : glm::refract(-from, facet, 1 / eta);
        return {to, (reflects ? to.z > 0 : to.z < 0) ? unshadowed(from, to, alpha) : 0};
    }

    Event meet_base(glm::dvec3 from) {
        const double reflectance = layers_.reflectance;
        if (!layers_.metal_alpha) return {glm::normalize(on_sphere_above(-1) + glm::dvec3(0, 0, 1)), reflectance};
        const glm::dvec3 facet = visible_facet(from, *layers_.metal_alpha), to = glm::reflect(-from, facet);
        const std::complex index(1.0, 2 * std::sqrt(reflectance / (1 - reflectance)));
        if (to.z <= 0) return {to, 0};
        return {to, fresnel(glm::dot(from, facet), index / layers_.ior) * unshadowed(from, to, *layers_.metal_alpha)};
    }

    /// Dupuy and Benyoub, "Sampling Visible GGX Normals with Spherical Caps" (2023).
    glm::dvec3 visible_facet(glm::dvec3 from, double alpha) {
        const glm::dvec3 stretch(alpha, alpha, 1), stretched = glm::normalize(from * stretch);
        return glm::normalize((on_sphere_above(-stretched.z) + stretched) * stretch);
    }

    glm::dvec3 on_sphere_above(double lowest) {
        const double z = std::lerp(1.0, lowest, random()), phi = 2 * std::numbers::pi * random();
        return {std::sqrt(1 - z * z) * std::cos(phi), std::sqrt(1 - z * z) * std::sin(phi), z};
    }

    static double unshadowed(glm::dvec3 from, glm::dvec3 to, double alpha) {
        const auto lambda = [&](double z) { return (std::sqrt(1 + alpha * alpha * (1 / (z * z) - 1)) - 1) / 2; };
        return (1 + lambda(from.z)) / (1 + lambda(from.z) + lambda(to.z));
    }

    static double fresnel(double cosine, std::complex<double> eta) {
        const std::complex<double> inside = std::sqrt(1.0 - (1 - cosine * cosine) / (eta * eta));
        return (std::norm((cosine - eta * inside) / (cosine + eta * inside)) +
                std::norm((eta * cosine - inside) / (eta * cosine + inside))) /
               2;
    }

    double random() { return static_cast<double>(generator_()) * 0x1p-32; }

    Layers layers_;
    std::mt19937 generator_{7};
};

}  // namespace tintype::test
