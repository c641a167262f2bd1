#include "scene/geometry/spacing.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <glm/geometric.hpp>
#include <glm/matrix.hpp>
#include <numbers>
#include <tuple>

#include "core/parallel.h"

namespace tintype {
namespace {

constexpr size_t neighbours = 8;

/// The `i`th of a sequence of indices that no order of scanning can match.
size_t scattered(size_t i, size_t count) { return static_cast<size_t>(std::fmod(i * std::numbers::phi, 1) * count); }

struct Neighbourhood {
    float radius;  // of beads that cover it. Infinite if there are too few points
    bool is_flat;  // as a surface is, and noise is not
};

/// The eight nearest places that have a point.
Neighbourhood neighbourhood_of(glm::vec3 probe, std::span<const glm::vec3> points) {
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
    glm::dmat3 spread(0);
    for (const Neighbour& each : nearest)
        spread += glm::outerProduct(glm::dvec3(each.point - probe), glm::dvec3(each.point - probe));
    const double ball =
        std::pow((spread[0][0] + spread[1][1] + spread[2][2]) / 3, 3);  // the determinant if it were round
    return {static_cast<float>(0.85 * std::sqrt(std::numbers::pi * nearest.back().squared / neighbours)),
            glm::determinant(spread) < 0.1 * ball};
}

/// Those of some points all over the cloud, from the smallest radius up.
std::array<Neighbourhood, 63> sample_neighbourhoods(std::span<const glm::vec3> points) {
    std::array<Neighbourhood, 63> found{};
    for_each_index(found.size(),
                   [&](size_t i) { found[i] = neighbourhood_of(points[scattered(i, points.size())], points); });
    std::ranges::sort(found, {}, &Neighbourhood::radius);
    return found;
}

struct Numbered {
    glm::vec3 point;
    uint32_t number;
};

/// Halves the points across their longest side until few are left, which then share a radius. Only on a surface
/// is it above the `usual` one.
void measure_patches(std::span<Numbered> patch, float usual, std::span<float> radii) {
    constexpr size_t largest_patch = 128, worth_a_thread = 1 << 14;
    if (patch.size() <= largest_patch) {
        std::vector<glm::vec3> points(patch.size());
        std::ranges::transform(patch, points.begin(), &Numbered::point);
        std::array<float, 9> found{};
        for (size_t i = 0; i < found.size(); ++i) {
            const auto [radius, is_flat] = neighbourhood_of(points[scattered(i + 1, points.size())], points);
            found[i] = is_flat ? radius : std::min(radius, usual);
        }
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
    for_each_index(
        2, [&](size_t i) { measure_patches(halves[i], usual, radii); }, patch.size() < worth_a_thread ? 2 : 1);
}

constexpr auto is_before = [](const auto& a, const auto& b) {
    return std::tie(a.x, a.y, a.z) < std::tie(b.x, b.y, b.z);
};

template <class Point>
void keep_distinct(std::vector<Point>& points) {
    std::ranges::sort(points, is_before);
    points.erase(std::ranges::unique(points).begin(), points.end());
}

/// The box of nearly all the points, with three times its diagonal to spare on every side. A small cloud's is endless.
Bounds territory_of(std::span<const glm::dvec3> points) {
    constexpr size_t samples = 4096, fewest = 400;
    std::vector<glm::dvec3> places;
    for (size_t i = 0; i < std::min(samples, points.size()); ++i) places.push_back(points[scattered(i, points.size())]);
    keep_distinct(places);  // a scanner may put all its misses at the origin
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

}  // namespace

std::vector<float> covering_radii(std::span<const glm::vec3> points) {
    const double extent = bounds_of(points).radius();
    const auto largest = static_cast<float>(0.03 * (extent > 0 ? extent : 1));
    if (points.size() <= neighbours) return {largest};

    const std::array found = sample_neighbourhoods(points);
    const float usual = std::min(found[found.size() / 2].radius, largest);
    const auto is_sparse = [&](Neighbourhood each) {
        return each.is_flat && std::min(each.radius, largest) > 2 * usual;
    };
    if (std::ranges::count_if(found, is_sparse) < 3) return {usual};

    std::vector<Numbered> numbered(points.size());
    for (uint32_t i = 0; i < points.size(); ++i) numbered[i] = {points[i], i};
    std::vector<float> radii(points.size());
    measure_patches(numbered, usual, radii);
    for (float& radius : radii) radius = std::min({radius, 16 * usual, largest});
    return radii;
}

std::vector<uint32_t> find_strays(std::span<const glm::dvec3> points) {
    constexpr size_t most_places = 1 << 13;  // more than that are a scene of their own
    const Bounds territory = territory_of(points);
    std::vector<uint32_t> strays;
    for (uint32_t i = 0; i < points.size(); ++i) {
        if (!territory.holds(points[i])) strays.push_back(i);
    }
    if (strays.empty()) return {};

    const auto offset_of = [&](uint32_t i) { return glm::vec3(points[i] - territory.center()); };
    std::vector<glm::vec3> outside(strays.size());
    std::ranges::transform(strays, outside.begin(), offset_of);
    keep_distinct(outside);
    if (outside.size() > most_places) return {};
    std::vector<glm::vec3> on_surfaces;
    std::ranges::copy_if(outside, std::back_inserter(on_surfaces), [&](glm::vec3 place) {
        return neighbourhood_of(place, outside).radius <= 0.03f * glm::length(place);
    });
    std::erase_if(strays, [&](uint32_t i) { return std::ranges::binary_search(on_surfaces, offset_of(i), is_before); });
    return strays;
}

}  // namespace tintype
