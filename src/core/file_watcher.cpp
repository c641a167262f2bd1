#include "core/file_watcher.h"

#include <poll.h>
#include <sys/eventfd.h>
#include <sys/inotify.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <atomic>
#include <cstring>
#include <map>
#include <set>
#include <string>
#include <thread>
#include <utility>

#include "core/error.h"
#include "core/stopwatch.h"

namespace tintype {
namespace {

namespace fs = std::filesystem;

constexpr double quiet_seconds = 0.15;     // outlasts the gap in a save by rename, or between a model and its textures
constexpr double writer_seconds = 3;       // how long a file that is still open for writing may stay silent
constexpr double least_look_seconds = 2;   // between looks that nothing prompted
constexpr double look_share = 1.0 / 2000;  // of one core's time, that those may take

class Descriptor {
public:
    explicit Descriptor(int number) : number_(number) {}
    Descriptor(const Descriptor&) = delete;
    Descriptor& operator=(const Descriptor&) = delete;
    ~Descriptor() {
        if (number_ >= 0) close(number_);
    }

    int operator*() const { return number_; }

private:
    int number_;
};

/// All zero for a file that is not there.
struct Stamp {
    uint64_t inode = 0, size = 0;
    FileWatcher::Time changed;  // unlike the time of modification, no program can set this back

    bool operator==(const Stamp&) const = default;
};

Stamp stamp_of(const fs::path& file) {
    struct stat status{};
    if (stat(file.c_str(), &status) != 0 || !S_ISREG(status.st_mode)) return {};
    const auto changed = std::chrono::seconds(status.st_ctim.tv_sec) + std::chrono::nanoseconds(status.st_ctim.tv_nsec);
    return {status.st_ino, static_cast<uint64_t>(status.st_size), FileWatcher::Time(changed)};
}

}  // namespace

class FileWatcher::Watch {
public:
    Watch(const std::vector<fs::path>& files, Time since, std::function<void()> on_change)
        : on_change_(std::move(on_change)) {
        if (*stop_ < 0) throw Error({"", "cannot watch the scene's files: too many files are open", ""});
        std::error_code ignored;
        for (const fs::path& file : files) files_.push_back(fs::absolute(file, ignored));
        subscribe();
        known_ = look();
        const Time now = std::chrono::system_clock::now();
        for (Stamp& stamp : known_) {
            if (stamp.changed > since && stamp.changed <= now) stamp = {};  // a server's clock may be ahead
        }
        thread_ = std::thread([this] { run(); });
    }

    ~Watch() {
        eventfd_write(*stop_, 1);
        thread_.join();
    }

    std::atomic<bool> changed = false;

private:
    enum class Wake { timeout, event, stop };

    std::vector<Stamp> look() const {
        std::vector<Stamp> stamps(files_.size());
        std::ranges::transform(files_, stamps.begin(), stamp_of);
        return stamps;
    }

    /// Folders are watched rather than files, which a rename would take away. All on the way to a file are, so that it
    /// is seen when one of them is replaced or first appears.
    void subscribe() {
        std::map<fs::path, std::set<std::string>> wanted;
        const auto want = [&](fs::path path) {
            while (path.has_relative_path() && wanted[path.parent_path()].insert(path.filename().string()).second) {
                path = path.parent_path();
            }
        };
        for (const fs::path& file : files_) {
            std::error_code ignored;
            want(file);
            if (fs::is_symlink(file, ignored)) want(fs::weakly_canonical(file, ignored));
        }
        std::set<fs::path> holders;
        for (const fs::path& file : files_) holders.insert(file.parent_path());
        names_.clear();
        for (const auto& [folder, names] : wanted) {
            constexpr uint32_t entries = IN_CREATE | IN_DELETE | IN_MOVE | IN_CLOSE_WRITE | IN_MASK_ADD;
            const uint32_t writes = holders.contains(folder) ? IN_MODIFY | IN_ATTRIB : 0;
            const int id = inotify_add_watch(*events_, folder.c_str(), entries | writes);
            if (id >= 0) names_[id].insert(names.begin(), names.end());
        }
    }

    /// Returns whether any of the events concerns the files.
    bool read_events() {
        std::array<char, 16384> buffer{};
        const ssize_t size = read(*events_, buffer.data(), buffer.size());
        bool concerned = false;
        for (ssize_t at = 0; at < size;) {
            inotify_event event{};
            std::memcpy(&event, &buffer[at], sizeof event);
            const std::string name = event.len > 0 ? &buffer[at + sizeof event] : "";
            at += static_cast<ssize_t>(sizeof event + event.len);
            const auto folder = names_.find(event.wd);
            if (event.wd >= 0 && (folder == names_.end() || !folder->second.contains(name))) continue;  // -1: overflow
            concerned = true;
            if ((event.mask & IN_MODIFY) != 0) {
                being_written_.emplace(event.wd, name);
            } else if ((event.mask & IN_ATTRIB) == 0) {
                being_written_.erase({event.wd, name});
            }
        }
        return concerned;
    }

    Wake wait(double seconds) {
        for (const Stopwatch waited; waited.seconds() < seconds;) {
            std::array<pollfd, 2> sources{{{*stop_, POLLIN, 0}, {*events_, POLLIN, 0}}};
            const int milliseconds = 1 + static_cast<int>(1000 * std::max(seconds - waited.seconds(), 0.0));
            poll(sources.data(), sources.size(), milliseconds);
            if (sources[0].revents != 0) return Wake::stop;
            if (sources[1].revents != 0 && read_events()) return Wake::event;
        }
        return Wake::timeout;
    }

    /// Returns when the files have stayed as `stamps` for a while, or false if it is time to stop.
    bool settle(std::vector<Stamp>& stamps) {
        while (true) {
            const Wake wake = wait(being_written_.empty() ? quiet_seconds : writer_seconds);
            if (wake == Wake::stop) return false;
            if (wake == Wake::event) continue;
            being_written_.clear();
            subscribe();
            if (const std::vector<Stamp> before = std::exchange(stamps, look()); before == stamps) return true;
        }
    }

    void run() {
        for (Wake wake = Wake::timeout; wake != Wake::stop;) {
            const Stopwatch looking;
            std::vector<Stamp> stamps = look();
            const double interval = std::clamp(looking.seconds() / look_share, least_look_seconds, 60.0);
            if ((wake == Wake::event || stamps != known_) && !settle(stamps)) return;
            if (stamps != known_) {
                known_ = std::move(stamps);
                changed = true;
                on_change_();
            }
            wake = wait(interval);
        }
    }

    const std::function<void()> on_change_;
    const Descriptor stop_{eventfd(0, EFD_CLOEXEC)};
    const Descriptor events_{inotify_init1(IN_NONBLOCK | IN_CLOEXEC)};  // if it fails, looking is all there is
    std::vector<fs::path> files_;
    std::vector<Stamp> known_;
    std::map<int, std::set<std::string>> names_;  // that matter, in each watched folder
    std::set<std::pair<int, std::string>> being_written_;
    std::thread thread_;
};

FileWatcher::FileWatcher(const std::vector<fs::path>& files, Time since, std::function<void()> on_change)
    : watch_(std::make_unique<Watch>(files, since, std::move(on_change))) {}

FileWatcher::~FileWatcher() = default;

bool FileWatcher::take_change() { return watch_->changed.exchange(false); }

}  // namespace tintype
