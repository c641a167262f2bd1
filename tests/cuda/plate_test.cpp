// Which triangles the OptiX tracer looks for ties on.

#include "backend/optix/plate.h"

#include <gtest/gtest.h>

#include <bit>
#include <glm/gtc/matrix_transform.hpp>

#include "scene/geometry/shapes.h"

namespace tintype::test {
namespace {

using kernel::Triangle;
using optix::Plate;

/// Turned and moved, so that its corners are rounded.
Plate askew(const Triangle& triangle) {
    const glm::dmat4 place = glm::rotate(glm::translate(glm::dmat4(1), {3, -2, 5}), 0.7, glm::dvec3(1, 2, 3));
    const auto placed = [&](glm::vec3 corner) { return glm::vec3(place * glm::dvec4(corner, 1)); };
    return optix::plate_of({placed(triangle.a), placed(triangle.b), placed(triangle.c)}, 1);
}

bool may_lie_on_a_wedge(const Triangle& triangle) {
    const Plate wedge = askew({{0, 0, 0}, {4, 0, 0}, {0, 4, 0}}), other = askew(triangle);
    EXPECT_EQ(may_coincide(wedge, other), may_coincide(other, wedge));
    return may_coincide(wedge, other);
}

TEST(Plates, CoincideIfTheyShareSomeArea) {
    EXPECT_TRUE(may_lie_on_a_wedge({{0, 0, 0}, {4, 0, 0}, {0, 4, 0}})) << "a copy";
    EXPECT_TRUE(may_lie_on_a_wedge({{0, 0, 0}, {0, 4, 0}, {4, 0, 0}})) << "its back";
    EXPECT_TRUE(may_lie_on_a_wedge({{1, 1, 1e-5}, {1.1, 1, 1e-5}, {1, 1.1, 1e-5}})) << "a decal";
    EXPECT_TRUE(may_lie_on_a_wedge({{-9, 1, 0}, {50, 1, 0}, {50, 1.1, 0}})) << "a sliver across it";
}

TEST(Plates, DoNotIfTheyAreApartOrAtAnAngleOrHaveNoArea) {
    EXPECT_FALSE(may_lie_on_a_wedge({{0, 0, 0.01}, {4, 0, 0.01}, {0, 4, 0.01}})) << "above it";
    EXPECT_FALSE(may_lie_on_a_wedge({{3, 3, 0}, {4, 3, 0}, {3, 4, 0}})) << "beside it";
    EXPECT_FALSE(may_lie_on_a_wedge({{0, 0, 0}, {4, 0, 0}, {0, 4, 0.1}})) << "hinged to it";
    EXPECT_FALSE(may_lie_on_a_wedge({{1, 1, 0}, {1, 1, 0}, {2, 1, 0}})) << "a line on it";
}

TEST(Plates, AMarkCoversTheOtherAndLittleElse) {
    const Plate wedge = askew({{0, 0, 0}, {4, 0, 0}, {0, 4, 0}});
    const Triangle decal{{1, 1, 0}, {1.2, 1, 0}, {1, 1.2, 0}}, skirting{{4, 0, 0}, {0, 4, 0}, {0, 3.9, 0}};
    for (const auto& [other, most_cells] :
         {std::pair(decal, 4), {skirting, 24}, {{{0, 0, 0}, {0, 4, 0}, {4, 0, 0}}, 64}}) {
        const optix::Mark mark = mark_of(wedge, askew(other));
        EXPECT_LE(std::popcount(mark), most_cells);
        for (int i = 0; i <= 32; ++i) {
            for (int j = 0; i + j <= 32; ++j) {
                const glm::vec3 point = glm::mat3(other.a, other.b, other.c) * glm::vec3(32 - i - j, i, j) / 32.0f;
                EXPECT_TRUE(optix::is_marked(mark, glm::vec2(point) / 4.0f)) << i << " " << j;
            }
        }
    }
}

TEST(Plates, NeighboursInAFlatMeshDoNot) {
    for (const Mesh& mesh : {make_disk(), make_disk(0.5f), make_box()}) {
        std::vector<Plate> plates;
        plates.reserve(mesh.triangles.size());
        for (const glm::uvec3 corners : mesh.triangles)
            plates.push_back(askew({mesh.positions[corners.x], mesh.positions[corners.y], mesh.positions[corners.z]}));
        size_t pairs = 0;
        for (const Plate& a : plates) {
            for (const Plate& b : plates) pairs += may_coincide(a, b) ? 1 : 0;
        }
        EXPECT_EQ(pairs, plates.size()) << "each with itself";
    }
}

}  // namespace
}  // namespace tintype::test
