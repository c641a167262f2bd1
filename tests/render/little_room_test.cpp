// A device that is nearly full gives the same picture as one that has room to spare.

#include <gmock/gmock.h>

#include "guided_view.h"
#include "host_variant.h"
#include "stage.h"
#include "support/files.h"
#include "support/optix.h"

namespace tintype::test {
namespace {

using namespace kernel;

/// The host, with so much free whatever it has given out.
class HostWithRoom final : public HostVariant {
public:
    explicit HostWithRoom(uint64_t bytes) : room_(bytes) {}

    uint64_t free_bytes() const override { return room_; }

    Memory allocate(size_t bytes) override {
        if (bytes > room_) throw OutOfGpuMemory({"", "the device is full", ""});
        return HostVariant::allocate(bytes);
    }

private:
    uint64_t room_;
};

std::vector<Aligned4> trace_still_life(uint64_t room, GuidingMode mode) {
    RenderSettings settings = still_life_view();
    settings.resolution = {160, 120};  // whose rounds are no whole number of parts
    settings.guiding = mode;
    const ResidentScene scene(still_life(), *host_device(), make_tracer(*host_device()));
    HostWithRoom device(room);
    GuidedView view(device, scene, settings);
    view.params.batch = {0, 160 * 120, GuidingEpochs::first_sample_of(2), 1};
    EXPECT_TRUE(view.guiding.prepare(scene, view.params, view.params.batch.first_sample, {}));
    view.wavefront.trace_paths(scene, view.params, {});
    return view.wavefront.radiance().download();
}

bool have_same_bits(const std::vector<Aligned4>& a, const std::vector<Aligned4>& b) {
    return std::ranges::equal(std::as_bytes(std::span(a)), std::as_bytes(std::span(b)));
}

TEST(LittleRoom, GuidingLearnsTheSameAPartAtATime) {
    constexpr uint64_t little = 3 << 20, plenty = 1 << 30;
    static_assert(little < sizeof(TrainingVertex) * TrainingVertex::per_path * 160 * 120);

    const std::vector<Aligned4> at_once = trace_still_life(plenty, GuidingMode::on);

    EXPECT_TRUE(have_same_bits(at_once, trace_still_life(little, GuidingMode::on)));
    EXPECT_FALSE(have_same_bits(at_once, trace_still_life(plenty, GuidingMode::off)));
}

TEST(WholeGpu, AutoTracesInSoftwareIfOptixHasNoRoom) {
    TT_SKIP_WITHOUT_OPTIX();
    const Scene scene = still_life();
    const DeviceInfo insistent = gpu_with_optix();
    DeviceInfo automatic = insistent;
    automatic.insists_on_tracer = false;
    EXPECT_EQ(Renderer(scene, automatic).device().tracer(), "optix");
    const DeviceInfo software = choose_tracer("software", insistent);
    const Accumulation with_room = render(scene, still_life_view(), 4, software);

    const std::shared_ptr<Device> gpu = open_device(insistent);
    const Device::Memory taken = gpu->allocate(gpu->free_bytes() - uint64_t{1500} * gpu->threads());
    EXPECT_THAT(error_from([&] { Renderer(scene, insistent); }), testing::HasSubstr("OptiX's stacks"));
    EXPECT_EQ(Renderer(scene, automatic).device().tracer(), "software");
    EXPECT_TRUE(same_bits(render(scene, still_life_view(), 4, automatic), with_room));
}

}  // namespace
}  // namespace tintype::test
