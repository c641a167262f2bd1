#pragma once

#include <atomic>

#include "core/read_log.h"
#include "viewer/editing/editor.h"
#include "viewer/workspace/background.h"
#include "viewer/workspace/viewer_state.h"
#include "viewer/workspace/work.h"

namespace tintype::viewer {

enum class LoadPurpose { first, open, reload, bring_back };

/// To bring a render back, only the Renderer is made.
struct LoadedScene {
    SceneFacts facts;
    std::unique_ptr<Editor> editor;
    std::unique_ptr<Renderer> renderer;
    std::optional<Accumulation> resumed;
    std::optional<SameScene> same;  // as the one that was reloaded
};

/// Returns nothing if there turns out to be nothing new. The log was started just before. Throws Error.
using SceneReader = std::function<std::optional<OpenedScene>(const ReadLog&)>;

/// Reads the scene that is on show again. With `only_if_changed`, files with the same content are nothing new.
/// `additions` replace those of its source.
SceneReader rereader_of(const SceneFacts& scene, bool only_if_changed,
                        const std::optional<std::string>& additions = {});

/// Reads one scene and builds its Renderer, on a thread that the destructor waits for.
class Loading {
public:
    Loading(LoadPurpose purpose, std::string name, SceneReader read, const DeviceInfo& device,
            const std::function<void()>& wake, Editor::Comparison compare = {});

    /// For a kept render, whose scene is still in memory.
    Loading(const SceneFacts& facts, EditedScene scene, const DeviceInfo& device, const std::function<void()>& wake);

    ~Loading() { cancel(); }

    /// The step that it is in still runs to its end.
    void cancel() { cancelled_ = true; }
    bool cancelled() const { return cancelled_; }

    LoadPurpose purpose() const { return purpose_; }
    Work work() const;

    bool ready() const { return thread_.ready(); }
    void wait() const { thread_.wait(); }

    /// Throws what the reader or the Renderer threw.
    std::optional<LoadedScene> take() { return thread_.take(); }

private:
    std::optional<LoadedScene> run(const SceneReader& read, const Editor::Comparison& compare, const DeviceInfo& device,
                                   const std::function<void()>& wake);
    std::unique_ptr<Renderer> build(const EditedScene& scene, uint64_t triangles, const DeviceInfo& device);

    const LoadPurpose purpose_;
    const std::string name_;
    const Stopwatch clock_;
    const ReadLog log_;
    std::atomic<bool> cancelled_ = false, building_ = false;
    std::atomic<uint64_t> triangles_ = 0;
    Background<std::optional<LoadedScene>> thread_;  // last, so that it starts with the rest in place
};

/// By its extension.
bool is_image_file(const fs::path& file);

/// Whether it is an image, and not a saved render that could be continued.
bool is_plain_image(const fs::path& file);

}  // namespace tintype::viewer
