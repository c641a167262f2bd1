#pragma once

#include <atomic>
#include <functional>
#include <thread>
#include <vector>

#include "core/platform/file_system.h"

namespace tintype {

/// Finds out by polling when files are written, replaced, removed or created. That works on network drives too.
class FilePoller {
public:
    using Time = std::chrono::system_clock::time_point;

    /// The files need not exist, nor their folders. One that has changed after `since` counts as a change.
    FilePoller(const std::vector<fs::path>& files, Time since);

    /// True once for each change, at the first poll that finds the files as the one before it did.
    bool poll();

private:
    std::vector<fs::path> files_;
    std::vector<FileStamp> reported_, last_seen_;
};

/// Runs a FilePoller on a thread of its own, four times a second.
class FileWatcher {
public:
    using Time = FilePoller::Time;

    /// `on_change` is called on that thread.
    FileWatcher(const std::vector<fs::path>& files, Time since, std::function<void()> on_change);

    /// True once for each change.
    bool take_change() { return changed_.exchange(false); }

private:
    std::atomic<bool> changed_ = false;
    std::jthread thread_;
};

}  // namespace tintype
