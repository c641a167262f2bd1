#include "viewer/editing/scene_watch.h"

#include <utility>

#include "import/import.h"

namespace tintype::viewer {
namespace {

FileWatcher::Time now() { return std::chrono::system_clock::now(); }

}  // namespace

SceneWatch::SceneWatch(const Scene& scene, std::function<void()> wake)
    : wake_(std::move(wake)), notes_(scene.loading), files_(scene.sources.begin(), scene.sources.end()) {
    for (const auto& entry : notes_.files) files_.insert(entry.first);
    start(notes_.files.empty() ? now() : notes_.started);
}

void SceneWatch::start(FileWatcher::Time since) {
    if (watcher_ && watcher_->take_change()) changed_ = true;
    watcher_.reset();
    if (!files_.empty()) watcher_.emplace(std::vector(files_.begin(), files_.end()), since, wake_);
}

bool SceneWatch::take_change() { return std::exchange(changed_, false) || (watcher_ && watcher_->take_change()); }

void SceneWatch::overlook_writing() { start(now()); }

void SceneWatch::check_against(const SceneWatch& earlier) const {
    for (const auto& [file, fault] : notes_.files) {
        const auto before = earlier.notes_.files.find(file);
        if (fault.empty() || before == earlier.notes_.files.end() || !before->second.empty()) continue;
        throw LoadError({file.string(), fault, "repair it, or open the scene again to do without"}, notes_);
    }
}

void SceneWatch::reload_failed(const std::exception& error) {
    const auto* failed_load = dynamic_cast<const LoadError*>(&error);
    if (failed_load == nullptr) return;
    const size_t before = files_.size();
    for (const auto& entry : failed_load->notes().files) files_.insert(entry.first);
    if (files_.size() > before) start(failed_load->notes().started);
}

}  // namespace tintype::viewer
