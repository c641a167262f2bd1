// What the builder puts in the wide BVH. tracers_test.cpp has what rays find there.

#include <gtest/gtest.h>
#include <tbb/task_arena.h>

#include <algorithm>
#include <cmath>
#include <cstring>
#include <random>

#include "trace/wide/wide_bvh.h"

namespace tintype::test {
namespace {

using kernel::Primitive;

/// Long and thin, at all angles, and so the better for being cut. Each has its own `index`.
std::vector<Primitive> splinters(uint32_t count) {
    std::mt19937 generator(5);
    const auto point = [&] {
        return glm::vec3{kernel::unit_float(generator()), kernel::unit_float(generator()),
                         kernel::unit_float(generator())};
    };
    std::vector<Primitive> all(count);
    for (uint32_t i = 0; i < count; ++i) {
        const glm::vec3 start = point();
        all[i] = {start, 0, start + 0.3f * point(), i, start + 1e-3f * point(), 0};
    }
    return all;
}

TEST(WideTree, ListsEveryPrimitiveAndCutsNoMoreThanItsBudget) {
    const std::vector<Primitive> all = splinters(2000);
    for (const double budget : {0.0, 0.25, 2.0}) {
        const WideTree tree = build_tree(all, budget);
        std::vector<bool> is_listed(all.size());
        for (const Primitive& primitive : tree.primitives) is_listed.at(primitive.index) = true;
        EXPECT_EQ(std::ranges::count(is_listed, false), 0);
        EXPECT_LE(tree.primitives.size(), 2000 * (1 + budget));
        EXPECT_GE(tree.primitives.size(), 2000 * (1 + budget / 2));
    }
}

TEST(WideTree, CutsTrianglesBesideAnInstanceButNotThat) {
    std::vector<Primitive> all = splinters(500);
    all.push_back({glm::vec3(0), 1, glm::vec3(1), 0, glm::vec3(0), kernel::ObjectFlags::instance});
    const WideTree tree = build_tree(all, 4);
    EXPECT_EQ(std::ranges::count(tree.primitives, 1, &Primitive::object), 1);
    EXPECT_GT(tree.primitives.size(), all.size());
}

TEST(WideTree, DoesNotDependOnTheThreads) {
    const std::vector<Primitive> all = splinters(10'000);
    const WideTree shared = build_tree(all, 0.25);
    const WideTree alone = tbb::task_arena(1).execute([&] { return build_tree(all, 0.25); });
    ASSERT_EQ(shared.nodes.size(), alone.nodes.size());
    EXPECT_EQ(std::memcmp(shared.nodes.data(), alone.nodes.data(), std::span(alone.nodes).size_bytes()), 0);
}

TEST(WideTree, StaysShallowOverCopiesOfOneTriangle) {
    const std::vector all(4000, splinters(1).front());
    for (const double budget : {0, 4}) EXPECT_LT(build_tree(all, budget).depth, std::log2(all.size()));
}

}  // namespace
}  // namespace tintype::test
