#include <gmock/gmock.h>

#include <algorithm>
#include <array>
#include <glm/ext/matrix_transform.hpp>
#include <map>
#include <numbers>
#include <numeric>
#include <random>

#include "scene/geometry/creases.h"
#include "scene/geometry/mesh_ops.h"
#include "scene/geometry/shapes.h"
#include "support/files.h"

namespace tintype {
namespace {

using std::numbers::pi;

glm::dvec3 area_vector(const Mesh& mesh, glm::uvec3 t) {
    const glm::dvec3 a = mesh.positions[t.x], b = mesh.positions[t.y], c = mesh.positions[t.z];
    return glm::cross(b - a, c - a) / 2.0;
}

/// Counts overlaps twice.
double area_of(const Mesh& mesh) {
    double area = 0;
    for (const glm::uvec3 t : mesh.triangles) area += glm::length(area_vector(mesh, t));
    return area;
}

/// Negative if the mesh faces inwards.
double volume_of(const Mesh& mesh) {
    double volume = 0;
    for (const glm::uvec3 t : mesh.triangles) volume += glm::dot(glm::dvec3(mesh.positions[t.x]), area_vector(mesh, t));
    return volume / 3;
}

/// Whether every edge has a twin, to the bit, that runs the other way.
bool is_closed(const Mesh& mesh) {
    std::map<std::array<float, 6>, int> balance;
    for (const glm::uvec3 t : mesh.triangles) {
        for (int i = 0; i < 3; ++i) {
            const glm::vec3 a = mesh.positions[t[i]], b = mesh.positions[t[(i + 1) % 3]];
            ++balance[{a.x, a.y, a.z, b.x, b.y, b.z}];
            --balance[{b.x, b.y, b.z, a.x, a.y, a.z}];
        }
    }
    return std::ranges::all_of(balance, [](const auto& edge) { return edge.second == 0; });
}

Mesh fill(const std::vector<glm::vec2>& outline, bool expect_exact = true) {
    Mesh mesh;
    for (const glm::vec2 point : outline) mesh.positions.emplace_back(point, 0);
    std::vector<uint32_t> polygon(outline.size());
    std::iota(polygon.begin(), polygon.end(), 0);
    EXPECT_EQ(triangulate(mesh.positions, polygon, mesh.triangles), expect_exact);
    return mesh;
}

TEST(Shapes, SolidsAreClosedAndFaceOutwards) {
    EXPECT_TRUE(is_closed(make_box()));
    EXPECT_TRUE(is_closed(make_sphere_mesh({16, 8})));
    EXPECT_TRUE(is_closed(make_capped_cylinder()));
    EXPECT_FALSE(is_closed(make_cylinder()));
    EXPECT_DOUBLE_EQ(volume_of(make_box()), 8);
    EXPECT_NEAR(volume_of(make_sphere_mesh({256, 128})), 4 * pi / 3, 2e-3);
    EXPECT_NEAR(volume_of(make_capped_cylinder()), pi, 1e-3);
}

TEST(Shapes, FlatOnesFaceUpZAndHaveTheirArea) {
    EXPECT_DOUBLE_EQ(area_of(make_quad()), 4);
    EXPECT_NEAR(area_of(make_disk()), pi, 4e-4);
    EXPECT_NEAR(area_of(make_disk(0.5f, {.degrees = 90})), 0.75 * pi / 4, 1e-4);
    EXPECT_NEAR(area_of(make_cap()), area_of(make_disk()), 1e-6);
    for (const Mesh& mesh : {make_quad(), make_disk(), make_disk(0.5f), make_cap()}) {
        for (const glm::uvec3 t : mesh.triangles) EXPECT_GT(area_vector(mesh, t).z, 0);
    }
}

TEST(Shapes, SphereHasTheCoordinatesOfTheExactOne) {
    const Mesh sphere = make_sphere_mesh({12, 6});
    for (size_t i = 0; i < sphere.positions.size(); ++i) {
        const double around = 2 * pi * sphere.uvs[0][i].x, down = pi * sphere.uvs[0][i].y;
        const glm::vec3 expected(std::sin(down) * std::cos(around), std::sin(down) * std::sin(around), std::cos(down));
        EXPECT_LT(glm::distance(sphere.positions[i], expected), 1e-6);
    }
}

TEST(Triangulate, CoversAConcaveFaceFromAnyCornerInEitherWinding) {
    std::vector<glm::vec2> outline{{2, 1}, {1, 1}, {1, 2}, {0, 2}, {0, 0}, {2, 0}};
    for (const double side : {1, -1}) {
        for (size_t start = 0; start < outline.size(); ++start) {
            const Mesh mesh = fill(outline);
            EXPECT_DOUBLE_EQ(area_of(mesh), 3);
            for (const glm::uvec3 t : mesh.triangles) EXPECT_GE(side * area_vector(mesh, t).z, 0);
            std::ranges::rotate(outline, outline.begin() + 1);
        }
        std::ranges::reverse(outline);
    }
}

TEST(Triangulate, LeavesAHoleOpenAndForgivesRepeatedAndCollinearCorners) {
    EXPECT_DOUBLE_EQ(area_of(fill({{0, 0}, {4, 0}, {4, 4}, {0, 4}, {0, 0}, {1, 1}, {1, 3}, {3, 3}, {3, 1}, {1, 1}})),
                     12);
    EXPECT_DOUBLE_EQ(area_of(fill({{2, 1}, {1, 1}, {1, 1}, {1, 2}, {0, 2}, {0, 1}, {0, 0}, {1, 0}, {2, 0}, {2, 1}})),
                     3);
}

TEST(Triangulate, CoversRandomOutlinesExactly) {
    std::mt19937 random(7);
    for (int trial = 0; trial < 300; ++trial) {
        // Whole-number skylines are rich in collinear corners.
        const int width = 2 + trial % 30;
        std::vector<glm::vec2> outline{{0, 0}, {width, 0}};
        double area = 0;
        for (int x = width; x > 0; --x) {
            const auto height = 1 + random() % 4;
            outline.insert(outline.end(), {{x, height}, {x - 1, height}});
            area += height;
        }
        std::ranges::rotate(outline, outline.begin() + random() % outline.size());
        EXPECT_DOUBLE_EQ(area_of(fill(outline)), area) << "trial " << trial;
    }
}

TEST(Triangulate, SaysWhenAnOutlineCrossesItself) {
    EXPECT_EQ(fill({{0, 0}, {4, 3}, {4, 0}, {0, 1}}, false).triangles.size(), 2);
}

TEST(SmoothNormals, DoNotDependOnHowFacesAreSplit) {
    // The corner of a cube, with one of its three faces in two pieces.
    const std::vector<glm::vec3> positions{{0, 0, 0}, {1, 0, 0}, {0, 1, 0}, {0, 0, 1}, {5, 5, 0}, {9, 9, 9}};
    const std::vector<glm::uvec3> triangles{{0, 1, 4}, {0, 4, 2}, {0, 2, 3}, {0, 3, 1}, {5, 5, 5}};
    const std::vector<glm::vec3> normals = smooth_normals(positions, triangles);
    EXPECT_LT(glm::distance(normals[0], glm::normalize(glm::vec3(1))), 1e-6);
    EXPECT_EQ(normals[5], glm::vec3(0));
}

TEST(WindToMatchNormals, TurnsOnlyTrianglesThatDisagree) {
    Mesh mesh = make_sphere_mesh({8, 4});
    const std::vector<glm::uvec3> outward = mesh.triangles;
    std::swap(mesh.triangles[5].y, mesh.triangles[5].z);
    wind_to_match_normals(mesh);
    EXPECT_TRUE(mesh.triangles == outward);
}

TEST(NarrowPositions, KeepsMillimetresAtMapCoordinates) {
    const std::vector<glm::dvec3> far{{500000.001, 4100000.002, 10}, {500001.004, 4100001.007, 11}};
    const NarrowedPositions narrowed = narrow_positions(far);
    for (int i = 0; i < 2; ++i)
        EXPECT_LT(glm::distance(glm::dvec3(narrowed.positions[i]) + narrowed.offset, far[i]), 1e-6);
    EXPECT_EQ(narrow_positions(std::vector<glm::dvec3>{{1, 2, 3}, {2, 3, 4}}).offset, glm::dvec3(0));
}

TEST(CheckTransform, AcceptsExtremeScalesAndNamesEachFault) {
    const auto verdict = [](const glm::dmat4& matrix) {
        return test::error_from([&] { check_transform(matrix, "a:1"); });
    };
    const auto changed = [](int column, glm::dvec4 value) {
        glm::dmat4 matrix(1);
        matrix[column] = value;
        return matrix;
    };
    using testing::HasSubstr;
    EXPECT_EQ(verdict(glm::scale(glm::dmat4(1), {1e-9, -1e-9, 1e6})), "no error");
    EXPECT_THAT(verdict(changed(3, {std::nan(""), 0, 0, 1})), HasSubstr("a:1: the transform holds a number"));
    EXPECT_THAT(verdict(changed(2, {0, 0, 1, 0.5})), HasSubstr("perspective"));
    EXPECT_THAT(verdict(changed(1, {0, 0, 0, 0})), HasSubstr("scales an axis to nothing"));
    EXPECT_THAT(verdict(changed(1, {1, 0, 1, 0})), HasSubstr("flattens"));
}

TEST(Creases, ACylinderBecomesRoundAndKeepsItsRims) {
    Mesh mesh = make_capped_cylinder();
    mesh.normals.clear();
    ASSERT_TRUE(is_faceted(mesh));
    smooth_within_creases(mesh, pi / 6);
    EXPECT_FALSE(is_faceted(mesh));
    EXPECT_TRUE(is_closed(mesh));
    for (const glm::uvec3 triangle : mesh.triangles) {
        const glm::vec3 flat = glm::normalize(area_vector(mesh, triangle));
        for (const uint32_t corner : {triangle.x, triangle.y, triangle.z}) {
            const glm::vec3 radial(glm::vec2(mesh.positions[corner]), 0);
            ASSERT_LT(glm::distance(mesh.normals[corner], std::abs(flat.z) > 0.5f ? flat : radial), 5e-3);
        }
    }
}

}  // namespace
}  // namespace tintype
