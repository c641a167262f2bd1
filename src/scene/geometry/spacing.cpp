#include "scene/geometry/spacing.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <glm/geometric.hpp>
#include <numbers>
#include <tuple>

#include "core/parallel.h"

namespace tintype {
namespace {

constexpr size_t neighbours = 8;

/// The `i`th of a sequence of indices that no order of scanning can match.
size_t scattered(size_t i, size_t count) { return static_cast<size_t>(std::fmod(i * std::numbers::phi, 1) * count); }

/// From the distance to the eighth nearest place that has a point. Infinite if there are not so many.
float radius_around(glm::vec3 probe, std::span<const glm::vec3> points) {
    struct Neighbour {
        float squared = INFINITY;
        glm::vec3 point{NAN};
    };
    std::array<Neighbour, neighbours> nearest;
    for (const glm::vec3 point : points) {
        const float squared = glm::dot(point - probe, point - probe);
        if (squared >= nearest.back().squared || squared == 0 ||
            std::ranges::count(nearest, point, &Neighbour::point) > 0)
            continue;
        nearest.back() = {squared, point};
        std::ranges::sort(nearest, {}, &Neighbour::squared);
    }
    return static_cast<float>(0.85 * std::sqrt(std::numbers::pi * nearest.back().squared / neighbours));
}

struct Numbered {
    glm::vec3 point;
    uint32_t number;
};

/// Halves the points across their longest side until few are left, which then share a radius.
void measure_patches(std::span<Numbered> patch, std::span<float> radii) {
    constexpr size_t largest_patch = 128, worth_a_thread = 1 << 14;
    if (patch.size() <= largest_patch) {
        std::vector<glm::vec3> points(patch.size());
        std::ranges::transform(patch, points.begin(), &Numbered::point);
        std::array<float, 5> found{};
        for (size_t i = 0; i < found.size(); ++i)
            found[i] = radius_around(points[scattered(i + 1, points.size())], points);
        std::ranges::sort(found);
        for (const Numbered& each : patch) radii[each.number] = found[found.size() / 2];
        return;
    }
    Bounds bounds;
    for (const Numbered& each : patch) bounds.include(each.point);
    const glm::dvec3 size = bounds.upper - bounds.lower;
    const int axis = size.x > std::max(size.y, size.z) ? 0 : size.y > size.z ? 1 : 2;
    const std::array halves{patch.first(patch.size() / 2), patch.subspan(patch.size() / 2)};
    std::ranges::nth_element(patch, halves[1].begin(), {}, [&](const Numbered& each) { return each.point[axis]; });
    for_each_index(2, [&](size_t i) { measure_patches(halves[i], radii); }, patch.size() < worth_a_thread ? 2 : 1);
}

}  // namespace

std::vector<float> covering_radii(std::span<const glm::vec3> points) {
    const double extent = bounds_of(points).radius();
    const auto largest = static_cast<float>(0.03 * (extent > 0 ? extent : 1));
    if (points.size() <= neighbours) return {largest};

    std::array<float, 63> found{};
    for_each_index(found.size(),
                   [&](size_t i) { found[i] = radius_around(points[scattered(i, points.size())], points); });
    std::ranges::sort(found);
    const float median = std::min(found[found.size() / 2], largest), sparse = found[found.size() * 15 / 16];
    if (std::min(sparse, largest) <= 2 * median) return {median};

    std::vector<Numbered> numbered(points.size());
    for (uint32_t i = 0; i < points.size(); ++i) numbered[i] = {points[i], i};
    std::vector<float> radii(points.size());
    measure_patches(numbered, radii);
    const float most = std::min(16 * median, largest);  // or noise would swell into clouds
    for (float& radius : radii) radius = std::isfinite(radius) ? std::min(radius, most) : median;
    return radii;
}

Bounds territory_of(std::span<const glm::dvec3> points) {
    constexpr size_t samples = 4096, fewest = 400;
    std::vector<glm::dvec3> places;
    for (size_t i = 0; i < std::min(samples, points.size()); ++i) places.push_back(points[scattered(i, points.size())]);
    std::ranges::sort(places, {}, [](glm::dvec3 p) { return std::tuple(p.x, p.y, p.z); });
    places.erase(std::ranges::unique(places).begin(), places.end());  // a scanner may put all its misses at the origin
    if (places.size() < fewest) return {glm::dvec3(-INFINITY), glm::dvec3(INFINITY)};

    Bounds most;
    const size_t spared = places.size() / 200;
    for (int axis = 0; axis < 3; ++axis) {
        std::ranges::sort(places, {}, [&](glm::dvec3 p) { return p[axis]; });
        most.lower[axis] = places[spared][axis];
        most.upper[axis] = places[places.size() - 1 - spared][axis];
    }
    return {most.lower - 6 * most.radius(), most.upper + 6 * most.radius()};
}

}  // namespace tintype
