#pragma once

#include <functional>
#include <optional>
#include <span>
#include <vector>

#include "render/engine.h"
#include "render/schedule/adaptive.h"

namespace tintype {

/// Decides which samples of which pixels come next, and keeps account of those that the film holds.
class Schedule {
public:
    struct Task {
        enum class Kind : uint8_t { pass, region, adaptive };

        Kind kind;
        uint64_t seed;
        kernel::Batch batch;
        std::span<const kernel::ListedPixel> list;  // for the batch, unless it is a pass
        uint64_t list_number = 0;                   // changes whenever the list does
        std::optional<PixelRegion> region;
    };

    using Survey = std::function<std::vector<BlockSurvey>()>;

    Schedule() = default;

    /// Unless it `shows_early`, a batch takes all the passes that it has room for from the start.
    Schedule(const RenderSettings& settings, SampleSet held, bool shows_early = true);

    // As the Renderer's.
    void seek(uint32_t first_sample) { first_sample_ = first_sample; }
    void set_region(std::optional<PixelRegion> region);

    /// Whether the next task would be adaptive. After `stop_adapting`, it is a pass instead.
    bool adapts() const { return adaptive_ && !region_ && whole_passes(held_) >= passes_before_adapting; }
    void stop_adapting() { adaptive_ = false; }

    /// A batch of at most `paths`, towards a limit that has not been reached. It stays the next until it is finished.
    Task next(uint32_t sample_limit, uint32_t paths, const Survey& survey);

    /// The task that will follow `task`, if both are passes, since no others are known so early.
    std::optional<Task> pass_after(const Task& task, uint32_t sample_limit, uint32_t paths) const;

    /// Records that the task's samples are in the film.
    void finish(const Task& task);

    const SampleSet& held() const { return held_; }

    /// Fills in the figures that count samples.
    void describe(Progress& progress) const;

    /// The samples of one pixel that has `count`. If several earlier runs were adaptive, theirs are left out: only
    /// their total is known.
    std::vector<SampleRange> samples_of(glm::ivec2 pixel, uint32_t count) const;

private:
    /// This run's extra samples of one kind.
    struct Extra {
        PixelList list;
        std::optional<size_t> entry;  // in `held_`, once there are any
        uint64_t seed = 0, list_number = 0;
    };

    uint32_t pixels() const { return size_.x * size_.y; }
    Task next_pass(uint32_t passes, uint32_t paths) const;
    Task next_in_region(uint32_t passes, uint32_t paths);
    Task next_adaptive(uint32_t sample_limit, uint32_t paths, const Survey& survey);
    void finish_pass(const Task& task);
    void finish_extra(Extra& extra, const Task& task, const std::optional<PixelRegion>& region);
    Task task_for(Task::Kind kind, Extra& extra, const kernel::Batch& batch);

    glm::ivec2 size_{0};
    uint64_t seed_ = 0;
    uint32_t first_sample_ = 0;
    bool adaptive_ = false, shows_early_ = true;
    SampleSet held_;

    std::optional<PixelRegion> region_;
    Extra in_region_, adapted_;
    std::vector<uint32_t> dealt_;  // see plan_adaptive_round
    uint64_t lists_ = 0;
};

}  // namespace tintype
