#pragma once

#include "scene/edit/material_parameters.h"
#include "session/noise_forecast.h"
#include "viewer/files/loading.h"
#include "viewer/files/remembered_files.h"
#include "viewer/files/saver.h"
#include "viewer/render/picker.h"

namespace tintype::viewer {

/// What leaving the scene now would lose.
struct Unsaved {
    std::optional<double> render_seconds;  // if they are worth saving
    std::vector<uint64_t> kept_renders;    // their ids
    bool edits = false;
    bool sequence = false;  // an export is under way, and the viewer is to close

    bool can_be_saved() const { return render_seconds || !kept_renders.empty() || edits; }
    bool any() const { return can_be_saved() || sequence; }
};

/// The viewer without its window: the state, and the threads that render, load and save on its behalf. Edit `state`
/// freely; `update` makes the rest follow. For one thread, which only the destructor and `wait_for_saves` block.
class Workspace {
public:
    /// `wake` is called from other threads when `update` has something to do.
    Workspace(OpenedScene scene, ViewerOptions options, const WindowMetrics& window, std::function<void()> wake);

    /// Shows an empty scene of that name until it has been read.
    Workspace(FirstScene scene, ViewerOptions options, const WindowMetrics& window, std::function<void()> wake);

    /// Finishes the saves that were asked for, rendering their first pass if need be.
    ~Workspace();

    /// Sends edits to the renderer and takes in finished work. Returns whether that changed `state`.
    bool update();

    // Opening, in opening.cpp. The scene on show stays until the new one is ready, and if it never is.

    /// A scene or a saved render, after asking about what is not saved; any other image becomes the environment.
    void open(const fs::path& file);
    void ask_to_open();
    void reload();

    /// Reads the scene again with another variant, pose or smoothing, and keeps the view and the edits.
    void reimport(ImportOptions options);
    const ImportOptions& import_options() const { return wanted_import_ ? *wanted_import_ : state.scene.import; }

    // Files for the scene on show, in adding.cpp.

    /// It is measured in the background first, so that it can be put beside the subject.
    void add_model(const fs::path& file);

    /// The parameter's value becomes one that leaves the image as it is.
    void set_texture(uint32_t material, const MaterialParameter& parameter, const fs::path& file);

    // Long renders, in keeping.cpp. Whatever restarts one, it is kept first.

    const std::deque<KeptRender>& kept() const { return kept_.all(); }

    /// Goes back to its scene, view, edits and samples. A long render on show is kept in turn, as the last, so that
    /// bringing back the first again and again cycles through them all.
    void bring_back(uint64_t id);
    void bring_back_first();

    /// The film in `status`, unless it is a preview, or has been left or kept.
    const FilmStatus* live_film() const;

    /// Of rendering that no file holds or is being given, if that is worth saving.
    std::optional<double> unsaved_seconds(const FilmStatus& film) const;
    std::optional<double> saved_seconds(uint64_t id) const { return saver_.saved_seconds(id); }

    // Saving and leaving, in saving.cpp.

    /// An EXR and a PNG of the view, in the background, once there is a whole pass at full size.
    void save();
    void save_as_chosen();
    void save_kept(uint64_t id);
    void cancel_export() { saver_.cancel_export(); }

    /// Sets `state.quit`, after asking about what is not saved. Asked again meanwhile, it does so at once.
    void quit();
    Unsaved unsaved() const;
    void save_and_leave();
    void leave_without_saving();

    /// For when there is no time to ask: saves what would be asked about, under new names.
    void rescue();

    /// Waits for the renders that are being saved. Returns false if a save failed.
    bool wait_for_saves();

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
    void with_picture(const std::function<void(const Renderer&, const FilmStatus&)>& show) {
        render_.with_picture(show);
    }

    /// Makes `update` run soon. For any thread.
    const std::function<void()>& wake() const { return wake_; }

    /// Null until the first scene has been built.
    Editor* editor() { return editor_.get(); }
    const Editor* editor() const { return editor_.get(); }

    const RenderStatus& status() const { return status_; }       // as of the last update
    const NoiseForecast& forecast() const { return forecast_; }  // of the film in `status`
    const DeviceInfo& device() const { return device_; }
    const std::vector<fs::path>& recent() const { return remembered_.recent(); }
    bool loading() const {
        return load_ || next_file_ || next_kept_ || reload_asked_for_ || wanted_import_ || measuring_ ||
               (editor_ && editor_->awaits_additions());
    }
    bool saving() const { return saver_.saving(); }

    ViewerState state;

private:
    /// Where the user is going, once what is not saved has been settled.
    struct Departure {
        std::optional<fs::path> to_file;
        std::optional<uint64_t> to_kept;
        bool after_saves = false;

        bool quits() const { return !to_file && !to_kept; }
    };

    /// With no scene yet.
    Workspace(ViewerOptions options, const WindowMetrics& window, std::function<void()> wake);

    void submit();
    void refresh_status();
    void measure_footing();
    bool update_picks();
    bool update_editor();
    bool update_notice();
    void show(const Outcome& outcome);

    void start_next_load();
    bool finish_loading();
    void adopt(LoadedScene loaded, LoadPurpose purpose);
    void adopt_reloaded(LoadedScene loaded);
    void fail_loading(const std::exception& error, LoadPurpose purpose);

    bool finish_measuring();

    bool is_long(const FilmStatus* film) const;
    std::optional<KeptRender> take_long_render(bool for_relighting = false);
    void keep(std::optional<KeptRender> render);
    bool update_kept();
    bool make_room_for_kept();
    void hand_over(std::unique_ptr<Renderer> renderer, std::optional<KeptRender> render);
    void settle_return();
    void start_bringing_back();
    void restore(std::unique_ptr<Renderer> renderer);

    void save(SaveFormat format);
    void save_renders(const Unsaved& at_stake);
    bool finish_saves();
    Unsaved unsaved(const Departure& departure) const;
    void ask_to_leave(Departure departure);

    const ViewerOptions options_;
    DeviceInfo device_ = options_.device;                   // with the tracer of the scene that is open
    std::string device_warning_ = options_.device_warning;  // until it has been shown
    const std::function<void()> wake_;
    const Stopwatch clock_;

    RenderStatus status_;
    NoiseForecast forecast_;
    std::string first_scene_failure_, printed_failure_;
    RememberedFiles remembered_{options_.preferences};
    std::shared_ptr<Editor> editor_;  // shared with the kept renders of its scene
    ViewChoices submitted_;           // to the render thread

    bool relit_ = false;  // the same

    KeptRenders kept_;
    std::optional<uint64_t> next_kept_, wanted_kept_;
    std::optional<uint64_t> returning_;  // has been sent to the render thread, and stays kept until it is there

    std::optional<fs::path> next_file_, opening_, next_environment_;
    bool reload_asked_for_ = false, awaits_first_scene_ = false;
    std::optional<ImportOptions> wanted_import_, importing_;  // until the scene has been read with them
    std::optional<Loading> load_;
    fs::path next_model_;
    std::optional<Background<Bounds>> measuring_;  // that
    std::optional<Departure> departure_;
    Saver saver_{options_.device, wake_};
    RenderThread render_{wake_};  // after the saver, so that it has answered every save before they are waited for
    Picker picker_{state, render_};
};

}  // namespace tintype::viewer
