#pragma once

#include <filesystem>
#include <future>
#include <optional>

#include "core/stopwatch.h"
#include "frames/job.h"

namespace tintype {

/// Saves checkpoints on another thread while the render goes on. One that fails is a warning, and the next is still
/// tried: the disk may have room by then.
class CheckpointTimer {
public:
    CheckpointTimer(std::filesystem::path file, std::optional<double> interval, const JobWatcher& watcher)
        : file_(std::move(file)), interval_(interval), watcher_(watcher) {}

    /// Whether an interval has passed since the last began, and that one has ended.
    bool due();

    void start_saving(Checkpoint checkpoint);

    /// Waits for the one that is being saved.
    void finish();

    const std::filesystem::path& file() const { return file_; }
    bool has_saved() const { return has_saved_; }
    bool has_tried() const { return has_saved_ || failing_; }

private:
    std::filesystem::path file_;
    std::optional<double> interval_;
    const JobWatcher& watcher_;
    Stopwatch since_last_;
    std::future<std::optional<Problem>> saving_;
    bool has_saved_ = false, failing_ = false;
};

}  // namespace tintype
