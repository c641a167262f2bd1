#include "core/file_watcher.h"

#include <algorithm>
#include <condition_variable>
#include <utility>

#include "core/files.h"
#include "core/stopwatch.h"

namespace tintype {

FilePoller::FilePoller(const std::vector<fs::path>& files, Time since) {
    for (const fs::path& file : files) {
        files_.push_back(absolute(file));
        const FileStamp stamp = last_seen_.emplace_back(stamp_of(file));
        // A file server's clock may be ahead of ours.
        const bool is_new = stamp.changed > since && stamp.changed <= Time::clock::now();
        reported_.push_back(is_new ? FileStamp{} : stamp);
    }
}

bool FilePoller::poll() {
    std::vector<FileStamp> stamps(files_.size());
    std::ranges::transform(files_, stamps.begin(), stamp_of);
    const bool has_settled = std::exchange(last_seen_, stamps) == stamps;
    return has_settled && std::exchange(reported_, stamps) != stamps;
}

FileWatcher::FileWatcher(const std::vector<fs::path>& files, Time since, std::function<void()> on_change)
    : thread_([this, poller = FilePoller(files, since),
               on_change = std::move(on_change)](const std::stop_token& stop) mutable {
          constexpr double least_pause = 0.25, share_of_a_core = 0.01;
          std::mutex mutex;
          std::unique_lock lock(mutex);
          std::condition_variable_any alarm;
          std::chrono::duration<double> pause(least_pause);
          while (!alarm.wait_for(lock, stop, pause, [&] { return stop.stop_requested(); })) {
              const Stopwatch polling;
              const bool has_changed = poller.poll();
              pause = decltype(pause)(std::clamp(polling.seconds() / share_of_a_core, least_pause, 10.0));
              if (!has_changed) continue;
              changed_ = true;
              on_change();
          }
      }) {}

}  // namespace tintype
