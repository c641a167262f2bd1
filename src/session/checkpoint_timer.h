#pragma once

#include <future>
#include <optional>

#include "checkpoint/keeper.h"
#include "core/stopwatch.h"
#include "session/job.h"

namespace tintype {

/// Saves checkpoints on another thread while the render goes on. One that fails is a warning, and the next is still
/// tried: the disk may have room by then.
class CheckpointTimer {
public:
    CheckpointTimer(fs::path file, std::optional<double> interval, const JobWatcher& watcher, RenderKeeper* keeper)
        : file_(std::move(file)), interval_(interval), watcher_(watcher), keeper_(keeper) {}

    /// Whether an interval has passed since the last began, and that one has ended.
    bool due();

    void start_saving(Checkpoint checkpoint);

    /// Waits for the one that is being saved.
    void finish();

    const fs::path& file() const { return file_; }
    bool has_saved() const { return has_saved_; }
    bool has_tried() const { return has_saved_ || failing_; }

private:
    fs::path file_;
    std::optional<double> interval_;
    const JobWatcher& watcher_;
    RenderKeeper* keeper_;  // may be null
    Stopwatch since_last_;
    std::future<std::optional<Problem>> saving_;
    bool has_saved_ = false, failing_ = false;
};

}  // namespace tintype
