#pragma once

#include "render/noise_forecast.h"
#include "viewer/state/loading.h"
#include "viewer/state/memory.h"
#include "viewer/state/picker.h"
#include "viewer/state/saver.h"

namespace tintype::viewer {

/// What leaving the scene now would lose.
struct Unsaved {
    std::optional<double> render_seconds;  // if they are worth saving
    bool edits = false;
    bool sequence = false;  // an export is under way, and the viewer is to close

    bool any() const { return render_seconds || edits || sequence; }
};

/// The viewer without its window: the state, and the threads that render, load and save on its behalf. Edit `state`
/// freely; `update` makes the rest follow. For one thread, which no member blocks but the destructor.
class Session {
public:
    /// `wake` is called from other threads when `update` has something to do.
    Session(OpenedScene scene, ViewerOptions options, const WindowMetrics& window, std::function<void()> wake);

    /// Finishes the saves that were asked for, rendering their first pass if need be.
    ~Session();

    /// Sends edits to the renderer and takes in finished work. Returns whether that changed `state`.
    bool update();

    // Opening, in session_opening.cpp. The scene on show stays until the new one is ready, and if it never is.

    /// A scene or a saved render, after asking about what is not saved; any other image becomes the environment.
    void open(const std::filesystem::path& file);
    void ask_to_open();
    void reload();

    // Saving and leaving, in session_saving.cpp.

    /// An EXR and a PNG of the view, in the background, once there is a whole pass at full size.
    void save();
    void save_as_chosen();
    void cancel_export() { saver_.cancel_export(); }

    /// Sets `state.quit`, after asking about what is not saved. Asked again meanwhile, it does so at once.
    void quit();
    Unsaved unsaved() const;
    void save_and_leave();
    void leave_without_saving();

    /// For when there is no time to ask: saves what would be asked about, under new names.
    void rescue();

    // Looking. Cursors are in screen coordinates.

    void focus_at(glm::dvec2 cursor);
    void select_at(glm::dvec2 cursor);
    void meter();

    /// Makes axis 0, 1 or 2 the scene's up. The built-in studio turns with it.
    void stand_on(int axis);

    // Telling the user.

    /// Shows the message for a few seconds.
    void tell(const std::string& message);

    /// Shows the message and prints it.
    void report_error(const std::string& message);

    /// The foremost of what is going on besides the render.
    std::optional<Work> work() const;
    void cancel_work();
    std::optional<Work> exporting() const { return saver_.exporting(); }

    /// Has been sent every edit so far.
    RenderThread& render();
    void with_picture(const std::function<void(const Renderer&, const Film&)>& show) { render_.with_picture(show); }

    /// Makes `update` run soon. For any thread.
    const std::function<void()>& wake() const { return wake_; }

    /// Null until the first scene has been built.
    Editor* editor() { return editor_.get(); }
    const Editor* editor() const { return editor_.get(); }

    const RenderStatus& status() const { return status_; }       // as of the last update
    const NoiseForecast& forecast() const { return forecast_; }  // of the film in `status`
    const Device& device() const { return options_.device; }
    const std::vector<std::filesystem::path>& recent() const { return memory_.recent(); }
    bool loading() const { return load_ || next_file_ || reload_asked_for_; }
    bool saving() const { return saver_.saving(); }

    ViewerState state;

private:
    /// Where the user is going, once what is not saved has been settled.
    struct Departure {
        std::optional<std::filesystem::path> to;  // unset to quit
        bool after_saves = false;
    };

    void submit();
    void refresh_status();
    bool update_picks();
    bool update_editor();
    bool update_notice();
    void show(const Outcome& outcome);

    void start_next_load();
    bool finish_loading();
    void adopt(LoadedScene loaded, LoadPurpose purpose);
    void fail_loading(const std::exception& error, LoadPurpose purpose);

    void save(SaveFormat format);
    bool finish_saves();
    void ask_to_leave(std::optional<std::filesystem::path> to);

    const ViewerOptions options_;
    const std::function<void()> wake_;
    const Stopwatch clock_;

    RenderStatus status_;
    NoiseForecast forecast_;
    std::string first_scene_failure_, printed_failure_;
    Memory memory_{options_.preferences};
    std::unique_ptr<Editor> editor_;

    std::optional<std::filesystem::path> next_file_, opening_, next_environment_;
    bool reload_asked_for_ = false;
    std::optional<Loading> load_;
    std::optional<Departure> departure_;
    Saver saver_{options_.device, wake_};
    RenderThread render_{wake_};  // after the saver, so that it has answered every save before they are waited for
    Picker picker_{state, render_};
};

}  // namespace tintype::viewer
