#pragma once

#include <list>

#include "render/noise_forecast.h"
#include "viewer/state/background.h"
#include "viewer/state/saving.h"
#include "viewer/state/viewer_state.h"

namespace tintype::viewer {

/// The viewer without its window: the state, and the threads that render, load and save on its behalf. Edit `state`
/// freely; `update` makes the rest follow. For one thread, which no member blocks but the destructor.
class Session {
public:
    /// `wake` is called from other threads when `update` has something to do. Files are saved in `save_folder`.
    Session(OpenedScene scene, ViewerOptions options, const WindowMetrics& window, std::function<void()> wake,
            std::filesystem::path save_folder = {});

    /// Sends edits to the renderer and takes in finished work. Returns whether that changed `state`.
    bool update();

    /// Loads in the background. The scene on show stays until the new one is ready, and if it never is.
    void open(const std::filesystem::path& file);

    /// Saves an EXR and a PNG in the background, once there is a whole pass at full size.
    void save();

    /// Sets the pivot and the focus to the surface under a cursor in screen coordinates.
    void focus_at(glm::dvec2 cursor);

    /// Asks which file to `open`.
    void ask_to_open();

    /// Shows the message for a few seconds.
    void tell(const std::string& message);

    /// Shows the message and prints it.
    void report_error(const std::string& message);

    void with_picture(const std::function<void(const Renderer&, const Film&)>& show) { render_.with_picture(show); }

    /// Has been sent every edit so far.
    RenderThread& render() {
        submit();
        return render_;
    }

    /// Makes `update` run soon. For any thread.
    const std::function<void()>& wake() const { return wake_; }

    const RenderStatus& status() const { return status_; }       // as of the last update
    const NoiseForecast& forecast() const { return forecast_; }  // of the film in `status`
    const Device& device() const { return options_.device; }
    const std::string& loading() const { return loading_name_; }  // empty unless a file is being opened
    bool saving() const { return !saves_.empty(); }

    ViewerState state;

private:
    struct Prepared {
        std::optional<SceneFacts> facts;  // unset for the first scene, which is in the state already
        std::unique_ptr<Renderer> renderer;
    };
    struct PendingPick {
        std::future<PickedPoints> points;
        Camera camera;
        void (*apply)(CameraRig&, const PickedPoints&);
    };

    void submit();
    bool finish_pick();
    void start_loading();
    bool finish_loading();
    bool finish_saves();
    void refresh_status();
    bool expire_notice();

    const ViewerOptions options_;
    const std::function<void()> wake_;
    const std::filesystem::path save_folder_;
    const Stopwatch clock_;

    RenderStatus status_;
    NoiseForecast forecast_;
    bool has_scene_ = false;
    std::string first_scene_failure_, printed_failure_;
    std::optional<PendingPick> pick_;
    std::optional<std::filesystem::path> next_file_;
    std::string loading_name_;
    std::optional<Background<Prepared>> load_;
    std::list<Background<SavedFiles>> saves_;
    RenderThread render_;  // last, so that it has answered or refused every save before they are waited for
};

}  // namespace tintype::viewer
