#include <gmock/gmock.h>

#include <thread>

#include "checkpoint/file.h"
#include "session/job.h"
#include "session/names.h"
#include "session/sequence.h"
#include "session/stopping.h"
#include "support/files.h"

namespace tintype::test {
namespace {

namespace fs = std::filesystem;
using testing::DoubleNear;
using testing::HasSubstr;
using testing::Optional;

TEST(FrameNames, NumbersGoAtTheEndOrWhereTheNameSays) {
    EXPECT_EQ(frame_name("out/spin.png", 7), "out/spin-0007.png");
    EXPECT_EQ(frame_name("spin.v2.png", 12345), "spin.v2-12345.png");
    EXPECT_EQ(frame_name("take#1/#2_###_left.exr", 7), "take#1/#2_007_left.exr");
    EXPECT_EQ(frame_name("##.png", 123), "123.png");
    EXPECT_EQ(frame_name("f%03d.png", 7), "f007.png");
    EXPECT_EQ(frame_name("100%.png", 7), "100%-0007.png");
    EXPECT_EQ(snapshot_name("a.png", 16), "a-00016spp.png");
    EXPECT_EQ(checkpoint_name(std::vector<fs::path>{"a.png", "b.EXR", "c.exr"}), "b.EXR");
    EXPECT_EQ(checkpoint_name(std::vector<fs::path>{"out/a.png", "b.jpg"}), "out/a.checkpoint.exr");
}

TEST(FrameCount, LeavesOutThePoseAtTheEnd) {
    EXPECT_EQ(count_frames(2, 24), 48);
    EXPECT_EQ(count_frames(50.0f / 24, 24), 50);
    EXPECT_EQ(count_frames(1.01, 24), 25);
    EXPECT_EQ(count_frames(0, 24), 1);
}

/// Of a 10x10 image, in a run that began with `resumed` samples.
Progress after(double samples, double seconds, double resumed = 0) {
    const auto whole = static_cast<uint32_t>(samples);
    return {.samples = whole,
            .paths = static_cast<uint64_t>(100 * (samples - resumed)),
            .seconds = seconds,
            .mean_samples = samples,
            .mid_pass = samples > whole};
}

TEST(Stopping, TimeLeftCountsOnlyThisRunsPace) {
    EXPECT_THAT(seconds_left({.samples = 100}, after(60, 10, 40), {}, {10, 10}), Optional(DoubleNear(20, 1e-9)));
    EXPECT_THAT(seconds_left({.seconds = 1}, after(0.25, 2), {}, {10, 10}), Optional(DoubleNear(6, 1e-9)));
}

TEST(Stopping, TimeEndsOnAWholePass) {
    EXPECT_EQ(sample_limit({.seconds = 3}, after(6.5, 2.9), {}), max_samples_per_pixel);
    EXPECT_EQ(sample_limit({.seconds = 3}, after(7.5, 3.1), {}), 8);
}

TEST(Stopping, NoiseIsForecastAndNotTrustedAtFirst) {
    NoiseForecast forecast;
    for (const double samples : {16, 32, 64}) forecast.add({samples, samples, 16 / std::sqrt(samples)});
    EXPECT_THAT(seconds_left({.noise_percent = 1}, after(64, 64), forecast, {10, 10}), Optional(DoubleNear(192, 30)));
    EXPECT_FALSE(is_finished({.noise_percent = 1}, after(250, 250), Noise{1.01}));
    EXPECT_TRUE(is_finished({.noise_percent = 1}, after(260, 260), Noise{0.99}));
    EXPECT_FALSE(is_finished({.noise_percent = 1}, after(260, 260), Noise{.percent = 0.5, .blur_percent = 1.01}));
    EXPECT_FALSE(is_finished({.noise_percent = 1}, after(2, 1), Noise{}));
}

/// Takes one sample at a time, and is lost for good once `lost` is set, as a GPU is after a fault.
class FailingEngine final : public Engine {
public:
    explicit FailingEngine(const bool& lost) : lost_(lost) {}

    void restart(const RenderSettings& settings, const FilmLayers& layers) override {
        device().restart(settings, layers);
    }
    void resume(const Accumulation& from, const FilmLayers& layers) override { device().resume(from, layers); }
    void seek(uint32_t first_sample) override { device().seek(first_sample); }
    void advance(uint32_t /*sample_limit*/, const Cancelled& /*cancelled*/) override {
        device().advance(progress().samples + 1);
        std::this_thread::yield();
    }
    Progress progress() const override { return renderer_.progress(); }
    Accumulation accumulation() const override { return device().accumulation(); }
    std::optional<Noise> noise() const override { return device().noise(); }

private:
    Renderer& device() const {
        if (lost_) throw Error({"cuda:0", "an illegal memory access was encountered", ""});
        return renderer_;
    }

    mutable Renderer renderer_{Scene{.environment = Environment{}}, cpu_device()};
    const bool& lost_;
};

TEST(Job, AFaultOfTheDeviceCostsOnlyWhatFollowedTheLastCheckpoint) {
    const Scratch folder;
    const SceneSource source;
    const Job job{.recipe = {.fingerprint = fingerprint_of_files(source, {}, ReadLog())},
                  .settings = {.resolution = {4, 4}},
                  .outputs = {folder / "a.png"},
                  .checkpoint_seconds = 0.01};
    bool lost = false;
    uint32_t checkpointed = 0;
    const JobWatcher watcher{.checkpointed = [&](const fs::path& file) {
        checkpointed = read_checkpoint(file).accumulation.samples;
        lost = true;
    }};
    FailingEngine engine(lost);
    const JobResult result = run_job(engine, job, watcher);

    ASSERT_EQ(result.failures.size(), 1);
    EXPECT_THAT(result.failures[0].cause, HasSubstr("illegal"));
    EXPECT_EQ(result.checkpoint, folder / "a.checkpoint.exr");
    EXPECT_GT(checkpointed, 0);
    EXPECT_EQ(read_checkpoint(*result.checkpoint).accumulation.samples, checkpointed);
    EXPECT_FALSE(fs::exists(folder / "a.png"));
}

TEST(Sequence, ReportsProgressAndStopsWhenCancelled) {
    const Scratch folder;
    Renderer renderer(Scene{.environment = Environment{}}, cpu_device());
    const Job job{.recipe = {.fingerprint = fingerprint_of_files({}, {}, ReadLog()), .target = {.samples = 4}},
                  .settings = {.resolution = {4, 4}},
                  .outputs = {folder / "t.png"}};
    std::vector<double> fractions;
    const JobWatcher watcher{.cancelled = [&] { return fs::exists(folder / "t-0001.png"); },
                             .progress = [&](const JobProgress& status) { fractions.push_back(status.fraction); }};
    const SequenceResult first = render_turntable(renderer, job, {.frames = 5}, watcher);
    EXPECT_TRUE(first.total.interrupted);
    EXPECT_EQ(first.rendered, 2);
    EXPECT_TRUE(std::ranges::is_sorted(fractions));
    EXPECT_NEAR(fractions.back(), 0.4, 1e-9);

    const SequenceResult second = render_turntable(renderer, job, {.frames = 5}, {});
    EXPECT_TRUE(second.total.finished());
    EXPECT_EQ(second.skipped, 2);
    EXPECT_EQ(second.rendered, 3);
}

}  // namespace
}  // namespace tintype::test
