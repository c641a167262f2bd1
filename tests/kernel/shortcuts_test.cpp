// The quick ways of computing things, against the plain ones.

#include <gtest/gtest.h>

#include <cmath>
#include <numbers>

#include "device/host/draws.h"
#include "kernel/elementary.h"
#include "kernel/geometry/vertex.h"
#include "kernel/sampling/warps.h"
#include "render/compile/sobol_table.h"

namespace tintype::test {
namespace {

using namespace kernel;

constexpr int steps = 20'000;

double angle_at(int step) { return std::numbers::pi * (2.0 * step / steps - 1); }

TEST(Elementary, CosineAndSineMatchTheLibrarys) {
    for (int i = 0; i <= steps; ++i) {
        const auto angle = static_cast<float>(angle_at(i));
        ASSERT_NEAR(cosine_and_sine(angle).x, std::cos(double{angle}), 6e-7) << angle;
        ASSERT_NEAR(cosine_and_sine(angle).y, std::sin(double{angle}), 6e-7) << angle;
    }
    EXPECT_FLOAT_EQ(cosine_and_sine(1e-6f).y, 1e-6f);
}

TEST(Elementary, AngleMatchesAtan2AtAnyScale) {
    for (const double radius : {1e-30, 1.0, 1e30}) {
        for (int i = 0; i <= steps; ++i) {
            const auto y = static_cast<float>(radius * std::sin(angle_at(i)));
            const auto x = static_cast<float>(radius * std::cos(angle_at(i)));
            ASSERT_NEAR(angle_of(y, x), std::atan2(double{y}, double{x}), 6e-7) << y << " " << x;
        }
    }
    EXPECT_FLOAT_EQ(angle_of(1e-6f, 1), 1e-6f);
    EXPECT_EQ(angle_of(0, 0), 0);
}

TEST(Elementary, InverseErfUndoesErf) {
    for (int i = 1; i < steps; ++i) {
        const float y = 2 * static_cast<float>(i) / steps - 1;
        ASSERT_NEAR(std::erf(double{inverse_erf(y)}), y, 3e-7) << y;
    }
    EXPECT_NEAR(inverse_erf(below_one), 3.8325, 1e-3);
}

TEST(CoarseDirection, KeepsEachComponentAndZero) {
    EXPECT_EQ(unpack_coarse(pack_coarsely(vec3(0))), vec3(0));
    for (uint32_t i = 0; i <= 4096; ++i) {
        const vec3 direction = sample_cone(2, {static_cast<float>(i) / 4096, unit_float(reverse_bits(i))});
        ASSERT_LE(max_of(magnitudes(unpack_coarse(pack_coarsely(direction)) - direction)), 1.0001f / 30);
    }
}

TEST(Draws, GiveTheSamplersOwnNumbers) {
    for (const SamplerKind kind : {SamplerKind::sobol, SamplerKind::philox}) {
        const auto sampler = [&](uint32_t i) {
            return Sampler{kind, &sobol_table(), 0x123456789abcdef0, hash(i) >> 4, hash(~i) >> (1 + i % 31)};
        };
        Draws draws(sampler(0));
        for (const uint32_t count : {Draws::capacity, 1U, 13U}) {
            for (uint32_t i = 0; i < count; ++i) draws.ask(sampler(i), 7 * i);
            draws.draw();
            for (uint32_t i = 0; i < count; ++i) ASSERT_EQ(draws[i], sampler(i).draw(7 * i)) << i << " of " << count;
        }
    }
}

}  // namespace
}  // namespace tintype::test
