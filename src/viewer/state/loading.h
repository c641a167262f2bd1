#pragma once

#include <atomic>

#include "core/read_log.h"
#include "viewer/editing/editor.h"
#include "viewer/state/background.h"
#include "viewer/state/viewer_state.h"
#include "viewer/state/work.h"

namespace tintype::viewer {

enum class LoadPurpose { first, open, reload };

struct LoadedScene {
    SceneFacts facts;
    std::unique_ptr<Editor> editor;
    std::unique_ptr<Renderer> renderer;
    std::optional<Accumulation> resumed;
};

/// Returns nothing if there turns out to be nothing new. The log was started just before. Throws Error.
using SceneReader = std::function<std::optional<OpenedScene>(const ReadLog&)>;

/// Reads the scene that is on show again. With `only_if_changed`, files with the same content are nothing new.
SceneReader rereader_of(const SceneFacts& scene, bool only_if_changed);

/// Reads one scene and builds its Renderer, on a thread that the destructor waits for.
class Loading {
public:
    Loading(LoadPurpose purpose, std::string name, SceneReader read, const Device& device,
            const std::function<void()>& wake);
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
    std::optional<LoadedScene> run(const SceneReader& read, const Device& device, const std::function<void()>& wake);

    const LoadPurpose purpose_;
    const std::string name_;
    const Stopwatch clock_;
    const ReadLog log_;
    std::atomic<bool> cancelled_ = false, building_ = false;
    std::atomic<uint64_t> triangles_ = 0;
    Background<std::optional<LoadedScene>> thread_;  // last, so that it starts with the rest in place
};

/// By its extension.
bool is_image_file(const std::filesystem::path& file);

/// Whether it is an image, and not a saved render that could be continued.
bool is_plain_image(const std::filesystem::path& file);

}  // namespace tintype::viewer
