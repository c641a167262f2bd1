#pragma once

#include <gtest/gtest.h>

#include <functional>
#include <glm/gtc/matrix_transform.hpp>
#include <string>

#include "scene/geometry/shapes.h"
#include "scene/standard_materials.h"
#include "session/session.h"
#include "support/tracers.h"

// Small scenes for tests, and the devices to render them on.

namespace tintype::test {

glm::dmat4 placed(glm::dvec3 position, glm::dvec3 scale = glm::dvec3(1));

Object& add_mesh(Scene& scene, Mesh mesh, Material material, const glm::dmat4& to_world = glm::dmat4(1));
Object& add_sphere(Scene& scene, Material material, glm::dvec3 center = glm::dvec3(0), double radius = 1);

inline Material matte(const Input& albedo) { return {.lobes = matte_lobes(albedo)}; }

/// Down -z from `height` at a patch `width` across, with parallel rays and a box filter.
RenderSettings from_above(double width, int pixels, double height = 5);

RenderSettings looking(glm::dvec3 eye, glm::dvec3 target, double fov_degrees, int pixels);

/// A little of everything: textures, relief, cut-outs, glass, metal, a medium and each kind of light.
Scene still_life();
RenderSettings still_life_view();

glm::dvec3 mean_color(const FloatImage& image);

/// Of the green channel.
struct Extremes {
    float least, most;
};
Extremes extremes(const FloatImage& image);

/// The mean squared difference of two independent renders over what their own halves predict: about 1 if they differ
/// by noise alone.
double difference_over_noise(const Accumulation& a, const Accumulation& b);

/// The difference in the whole image's light, in standard errors.
double brightness_z_score(const Accumulation& a, const Accumulation& b);

bool same_bits(const Accumulation& a, const Accumulation& b);

/// The largest of any channel's difference over its size in `b`, or over `floor` where that is more.
double relative_difference(const FloatImage& a, const FloatImage& b, double floor = 1e-12);

/// Advances until the limit is reached, and returns the film.
Accumulation advance_to(Renderer& renderer, uint32_t sample_limit);

/// Runs a test with the CPU's own tracer, with Embree, with the GPU's traversal on the CPU, and with each tracer of a
/// GPU if there is one.
class OnEveryDevice : public testing::TestWithParam<std::string> {
protected:
    void SetUp() override;

    DeviceInfo device() const;
    TracerKind tracer() const { return tracer_named(GetParam()); }

    Accumulation accumulate(const Scene& scene, const RenderSettings& settings, uint32_t samples) const {
        return render(scene, settings, samples, device(), tracer());
    }

    /// Also checks that no sample was rejected.
    FloatImage picture(const Scene& scene, const RenderSettings& settings, uint32_t samples) const;
};

#define TT_ON_EVERY_DEVICE(suite)                                                               \
    class suite : public OnEveryDevice {}; /* NOLINT(bugprone-macro-parentheses) */             \
    INSTANTIATE_TEST_SUITE_P(, suite, testing::Values("cpu", "embree", "wide", "gpu", "optix"), \
                             [](const auto& test) { return test.param; })

/// For what does not depend on the tracer.
#define TT_ON_CPU_AND_GPU(suite)                                                    \
    class suite : public OnEveryDevice {}; /* NOLINT(bugprone-macro-parentheses) */ \
    INSTANTIATE_TEST_SUITE_P(, suite, testing::Values("cpu", "gpu"), [](const auto& test) { return test.param; })

}  // namespace tintype::test
