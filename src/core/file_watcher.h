#pragma once

#include <chrono>
#include <filesystem>
#include <functional>
#include <memory>
#include <vector>

namespace tintype {

/// Notices when files are written, replaced, removed or created, and waits until they have settled before it says so.
/// It sleeps on the system's notifications, and looks for itself now and then, since network drives give none.
class FileWatcher {
public:
    using Time = std::chrono::system_clock::time_point;

    /// The files need not exist, nor their folders. One that has changed after `since` counts at once. `on_change` is
    /// called on the watcher's own thread.
    FileWatcher(const std::vector<std::filesystem::path>& files, Time since, std::function<void()> on_change);
    ~FileWatcher();

    /// True once for each change.
    bool take_change();

private:
    class Watch;
    std::unique_ptr<Watch> watch_;
};

}  // namespace tintype
