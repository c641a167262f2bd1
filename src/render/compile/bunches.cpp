#include "render/compile/bunches.h"

#include <tbb/parallel_invoke.h>

#include <algorithm>

#include "trace/box.h"

namespace tintype {
namespace {

struct Point {
    glm::vec3 position;
    uint32_t index;
};

void divide(std::span<Point> points) {
    const size_t bunches = (points.size() + kernel::beads_per_bunch - 1) / kernel::beads_per_bunch;
    if (bunches < 2) return;
    Box box;
    for (const Point& point : points) box = box.merged({point.position, point.position});
    const glm::vec3 size = box.upper - box.lower;
    const int axis = size.x > size.y && size.x > size.z ? 0 : size.y > size.z ? 1 : 2;
    const size_t half = bunches / 2 * kernel::beads_per_bunch;
    std::ranges::nth_element(points, points.begin() + half, {},
                             [&](const Point& point) { return point.position[axis]; });
    const auto first = [&] { divide(points.first(half)); };
    const auto second = [&] { divide(points.subspan(half)); };
    if (points.size() > 4096) return tbb::parallel_invoke(first, second);
    first();
    second();
}

}  // namespace

std::vector<uint32_t> order_in_bunches(std::span<const glm::vec3> points) {
    std::vector<Point> numbered(points.size());
    for (uint32_t i = 0; i < points.size(); ++i) numbered[i] = {points[i], i};
    divide(numbered);
    std::vector<uint32_t> order(points.size());
    std::ranges::transform(numbered, order.begin(), &Point::index);
    return order;
}

}  // namespace tintype
