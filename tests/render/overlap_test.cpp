// A batch that is begun while another is finishing has the same paths as one that is traced alone.

#include <cstring>

#include "render/camera_setup.h"
#include "render/schedule/schedule.h"
#include "render/wavefront.h"
#include "stage.h"

namespace tintype::test {
namespace {

class HeadStart : public testing::Test {
protected:
    kernel::LaunchParams params_for(uint32_t first_sample) const {
        const glm::ivec2 size(24);
        return {.camera = compile_camera(still_life_view().camera, size, scene.origin()),
                .resolution = size,
                .max_bounces = 8,
                .batch = {0, 24 * 24, first_sample, 4}};
    }

    void expect_as_alone(uint32_t first_sample, const kernel::Tally& tally) {
        const kernel::Tally alone = plain.trace_paths(scene, params_for(first_sample), {}).value();
        EXPECT_EQ(tally.closest_hit_rays, alone.closest_hit_rays);
        EXPECT_EQ(tally.shadow_rays, alone.shadow_rays);
        ASSERT_EQ(overlapping.radiance().size(), plain.radiance().size());
        const size_t bytes = plain.radiance().size() * sizeof(kernel::Aligned4);
        EXPECT_EQ(std::memcmp(overlapping.radiance().data(), plain.radiance().data(), bytes), 0);
    }

    ResidentScene scene{still_life(), *host_device(), make_tracer(*host_device())};
    Wavefront plain{*host_device()};
    Wavefront overlapping{*host_device(), {1, host_queue_capacity, 4096, 4096, 4096, 4096, 0, true}};
};

TEST_F(HeadStart, IsTakenUpAfterOtherUsesOfThePool) {
    for (uint32_t first = 0; first < 16; first += 4) {
        expect_as_alone(first,
                        overlapping.trace_and_begin(scene, params_for(first), params_for(first + 4), {}).value());
        overlapping.trace_paths(scene, params_for(100), {});
    }
}

TEST_F(HeadStart, IsLeftIfAnotherBatchComesOrItsOwnIsCancelled) {
    overlapping.trace_and_begin(scene, params_for(0), params_for(4), {});
    expect_as_alone(40, overlapping.trace_and_begin(scene, params_for(40), params_for(44), {}).value());
    EXPECT_FALSE(overlapping.trace_and_begin(scene, params_for(44), params_for(48), [] { return true; }));
    expect_as_alone(44, overlapping.trace_and_begin(scene, params_for(44), std::nullopt, {}).value());
}

TEST(Schedule, ForetellsEachPassUpToTheLimit) {
    for (const uint32_t paths : {30, 100, 450}) {
        Schedule schedule({.resolution = {10, 10}}, {});
        std::optional<Schedule::Task> task = schedule.next(11, paths, {});
        while (task) {
            EXPECT_EQ(task->batch, schedule.next(11, paths, {}).batch);
            const std::optional<Schedule::Task> next = schedule.pass_after(*task, 11, paths);
            schedule.finish(*task);
            task = next;
        }
        EXPECT_EQ(count_paths(schedule.held(), 100), 1100);
    }
}

TEST(Schedule, ForetellsNothingInARegionOrAfterTheLastSample) {
    Schedule schedule({.resolution = {10, 10}}, {});
    schedule.seek(max_samples_per_pixel - 1);
    EXPECT_FALSE(schedule.pass_after(schedule.next(8, 100, {}), 8, 100));
    schedule.seek(0);
    schedule.set_region(PixelRegion{{0, 0}, {4, 4}});
    EXPECT_FALSE(schedule.pass_after(schedule.next(8, 100, {}), 8, 100));
}

}  // namespace
}  // namespace tintype::test
