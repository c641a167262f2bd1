#include "render/caustics/point_density.h"

#include <algorithm>
#include <bit>
#include <cmath>

namespace tintype {
namespace {

constexpr int levels = 21;  // of the octree, whose cells' numbers fill 63 bits

/// Puts two zeros after each bit.
uint64_t spread_bits(uint64_t bits) {
    bits = (bits | bits << 32) & 0x001f00000000ffff;
    bits = (bits | bits << 16) & 0x001f0000ff0000ff;
    bits = (bits | bits << 8) & 0x100f00f00f00f00f;
    bits = (bits | bits << 4) & 0x10c30c30c30c30c3;
    return (bits | bits << 2) & 0x1249249249249249;
}

}  // namespace

PointDensity::PointDensity(std::span<const kernel::GatherPoint> points, double trials, kernel::Sphere bounds,
                           double view_size)
    : bounds_(bounds), view_size_(view_size), trials_(trials) {
    std::vector<std::pair<uint64_t, double>> sorted;
    for (const kernel::GatherPoint& point : points) {
        if (point.weight > 0 && std::isfinite(point.weight)) sorted.emplace_back(code_of(point.position), point.weight);
    }
    std::ranges::sort(sorted);
    sums_.emplace_back();
    for (const auto& [code, weight] : sorted) {
        codes_.push_back(code);
        sums_.push_back({sums_.back().weights + weight, sums_.back().squares + weight * weight});
    }
}

uint64_t PointDensity::code_of(glm::vec3 position) const {
    // The cube is off centre, or a subject in the middle of the scene would lie across the borders of every level.
    const glm::dvec3 share =
        glm::dvec3(position - bounds_.center) / (3.0 * bounds_.radius) + glm::dvec3(0.371, 0.397, 0.419);
    const glm::u64vec3 cell(glm::clamp(share, 0.0, 0.999) * std::ldexp(1, levels));
    return spread_bits(cell.x) << 2 | spread_bits(cell.y) << 1 | spread_bits(cell.z);
}

// The density is that of the smallest cell that holds the position and a few points.
PointDensity::Sums PointDensity::at(glm::vec3 position) const {
    const ptrdiff_t count = std::ssize(codes_), few = std::min<ptrdiff_t>(6, count);
    if (count == 0) return {};
    const uint64_t code = code_of(position);
    const ptrdiff_t next = std::ranges::lower_bound(codes_, code) - codes_.begin();
    uint64_t differences = ~uint64_t{0};
    for (ptrdiff_t first = std::max<ptrdiff_t>(next - few, 0); first <= std::min(next, count - few); ++first)
        differences = std::min(differences, (codes_[first] ^ code) | (codes_[first + few - 1] ^ code));

    const int height = (static_cast<int>(std::bit_width(differences)) + 2) / 3;
    const uint64_t within = (uint64_t{1} << 3 * height) - 1;
    const Sums &before = sums_[std::ranges::lower_bound(codes_, code & ~within) - codes_.begin()],
               &after = sums_[std::ranges::upper_bound(codes_, code | within) - codes_.begin()];
    const double side = std::ldexp(3.0 * bounds_.radius, height - levels);
    const double scale = std::pow(std::min(1.0, view_size_ / side), 3) / (side * side * trials_);
    return {(after.weights - before.weights) * scale, (after.squares - before.squares) * scale};
}

}  // namespace tintype
