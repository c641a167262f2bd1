// The CPU shades many paths a step at a time. They are the paths that a GPU's thread would shade from start to end.

#include "guided_view.h"
#include "host_variant.h"
#include "kernel/stages/queue_stages.h"
#include "stage.h"

namespace tintype::test {
namespace {

using namespace kernel;

/// The host, but for calling the surface stages once for each path.
class PathByPath final : public HostVariant {
public:
    void enqueue(const QueueStage& stage, const Work& work) override {
        const auto run = [&](const auto& chosen) {
            if constexpr (requires { chosen.key(0); }) {
                for (uint32_t i = 0; i < work.count(); ++i) {
                    if (chosen.key(i) != none) chosen(i);
                }
            } else {
                HostVariant::enqueue(stage, work);
            }
        };
        std::visit(run, stage);
    }
};

/// Rounding sends a few paths another way.
double share_that_differs(const std::vector<Aligned4>& a, const std::vector<Aligned4>& b) {
    double count = 0;
    for (size_t i = 0; i < a.size(); ++i)
        count += glm::distance(a[i].value, b[i].value) < 0.01f * glm::length(a[i].value) ? 0 : 1;
    return count / static_cast<double>(a.size());
}

TEST(ShadingInLanes, GivesThePathsOfTheStageItselfGuidedOrNot) {
    Scene source = still_life();
    for (Material& material : source.materials) material.opacity = 1;  // whose chances depend on every bit of a ray
    for (int i = 0; i < 5; ++i) {
        add_sphere(source, {.emission = 5.0f + static_cast<float>(i)}, {i - 2, 2, 1}, 0.1);
        add_mesh(source, make_quad(), {.emission = 2, .emits_both_sides = i % 2 == 0},
                 placed({i - 2, 2.5, -1}, glm::dvec3(0.3)));
    }
    RenderSettings settings = still_life_view();
    settings.resolution = {32, 32};
    settings.guiding = GuidingMode::on;
    const ResidentScene scene(source, *host_device(), make_tracer(*host_device()));
    PathByPath device;
    Wavefront alone(device);
    GuidedView together(*host_device(), scene, settings);
    LaunchParams& params = together.params;
    params.repair_normals = true;
    params.batch = {0, 32 * 32, 0, 8};
    const auto trace = [&](Wavefront& wavefront) {
        wavefront.trace_paths(scene, params, {});
        return wavefront.radiance().download();
    };
    const std::vector<Aligned4> unguided = trace(together.wavefront);
    EXPECT_LT(share_that_differs(unguided, trace(alone)), 0.01);

    ASSERT_TRUE(together.guiding.prepare(scene, params, 7, {}));
    const std::vector<Aligned4> guided = trace(together.wavefront);
    EXPECT_LT(share_that_differs(guided, trace(alone)), 0.01);
    EXPECT_GT(share_that_differs(guided, unguided), 0.05);
}

}  // namespace
}  // namespace tintype::test
