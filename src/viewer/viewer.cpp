#include "viewer/viewer.h"

#include <GLFW/glfw3.h>
#include <fmt/core.h>

#include "core/console.h"
#include "core/files.h"
#include "core/platform/process.h"
#include "core/platform/signals.h"
#include "core/scope_exit.h"
#include "viewer/display/display.h"
#include "viewer/editing/panels.h"
#include "viewer/events.h"
#include "viewer/files/recovery.h"
#include "viewer/panels/interface.h"
#include "viewer/panels/widgets.h"
#include "viewer/workspace/advice.h"
#include "viewer/workspace/readouts.h"
#include "viewer/workspace/wording.h"

namespace tintype::viewer {
namespace {

/// Signals do not wake GLFW, so it looks up this often even when nothing happens. That draws nothing.
constexpr double heartbeat_seconds = 0.25;
constexpr double flight_step_seconds = 1.0 / 120;

/// A workspace in a window. Members are destroyed last first: CUDA lets go of OpenGL, then ImGui, then the threads end.
class Viewer {
public:
    /// `scene` is as for a Workspace.
    template <class Scene>
    Viewer(Window& window, Scene scene, const ViewerOptions& options)
        : window_(window),
          quiet_(options.quiet),
          awaits_shape_(std::is_same_v<Scene, FirstScene> && !options.resolution),
          recovery_(options.preferences),
          workspace_(std::move(scene), options, window.metrics(), glfwPostEmptyEvent),
          advice_(workspace_, options.exposure_given) {
        controls_.add_shortcuts({"INSPECTING", inspector_.shortcuts()});
        controls_.add_shortcuts({"EDITING", editing_shortcuts(workspace_)});
        controls_.dismiss = [this] {
            inspector_.dismiss();
            if (Editor* editor = workspace_.editor()) editor->select_object(std::nullopt);
        };
        recovery_.offer_leftovers(workspace_);
        route_events(window, targets_);
        interface_.emplace(window);
        route_keys(window);
    }

    void run(const std::function<bool()>& interrupted) {
        while (caught_signal() == 0 && !(interrupted && interrupted())) {
            update();
            if (workspace_.state.quit) return;
            if (seconds_until_frame() == 0) draw_frame();
            wait_for_events();
        }
        workspace_.rescue();
    }

    /// A render that could not be saved is left for the next viewer to offer.
    void finish_saving() {
        if (!workspace_.wait_for_saves()) recovery_.preserve(workspace_);
    }

    ViewerSummary summary() const {
        const RenderStatus& status = workspace_.status();
        return {.display_path = std::string(name_of(display_.path())),
                .tracer = workspace_.device().tracer(),
                .resolution = workspace_.state.resolution,
                .samples = status.film.full_samples(),
                .samples_per_second = status.film.samples_per_second(),
                .frames_per_second = pacer_.frames_per_second(),
                .failed = status.activity == Activity::failed};
    }

private:
    void update() {
        if (const WindowMetrics metrics = window_.metrics(); metrics != workspace_.state.window) {
            resize(workspace_.state, metrics, workspace_.status());
            pacer_.invalidate();
        }
        flying_ = controls_.tick(glfwGetTime());
        if (workspace_.update()) pacer_.invalidate();
        if (workspace_.editor() != nullptr && !std::exchange(has_scene_, true)) greet_first_scene();
        if (inspector_.update() || display_.wants_fetch()) pacer_.invalidate();
        if (advice_.update()) pacer_.invalidate();
        recovery_.update(workspace_);
        // What is saved is what is shown.
        const bool denoising = inspector_.state.denoise;
        if (std::exchange(was_denoising_, denoising) != denoising) workspace_.state.saving.denoise = denoising;
    }

    void greet_first_scene() {
        inspector_.state.denoise |= workspace_.state.saving.denoise;
        if (awaits_shape_ && window_.metrics() == first_metrics_)
            window_.show(workspace_.state.scene.settings.resolution, false);
    }

    /// An image that is likelier to be a reference than an environment goes to the comparison.
    void drop(const fs::path& file) {
        const std::string extension = lower_extension(file);
        const bool can_light = extension == ".exr" || extension == ".hdr";
        if (is_image_file(file) && (!can_light || workspace_.state.tab == Tab::compare)) {
            workspace_.state.tab = Tab::compare;
            return inspector_.comparison.load(file);
        }
        workspace_.open(file);
    }

    double seconds_until_frame() const {
        if (workspace_.state.window.minimised() || !window_.wants_frame()) return heartbeat_seconds;
        return pacer_.seconds_until_frame(workspace_.status(), glfwGetTime()).value_or(heartbeat_seconds);
    }

    void wait_for_events() const {
        const double seconds = std::min(seconds_until_frame(), flying_ ? flight_step_seconds : heartbeat_seconds);
        seconds > 0 ? glfwWaitEventsTimeout(seconds) : glfwPollEvents();
    }

    void draw_frame() {
        const double started = glfwGetTime();
        const ViewerState& state = workspace_.state;
        if (pacer_.wants_picture(workspace_.status(), started) || display_.wants_fetch()) fetch_picture();
        explain_copying();
        display_.prepare();
        interface_->build({workspace_, inspector_, display_}, controls_);

        Interface::clear_backdrop();
        display_.draw();
        Interface::draw();
        window_.present();
        window_.set_title(window_title(state, workspace_.status(), pacer_.shown()));
        pacer_.drew(workspace_.status(), started, glfwGetTime());
        if (!Interface::has_unread_input()) press_waiting_keys(targets_);
        const std::optional<double> delay = take_frame_request();
        pacer_.ask_for_frame_at(delay ? std::optional(glfwGetTime() + *delay) : std::nullopt);
    }

    void fetch_picture() {
        workspace_.with_picture([&](const Renderer& renderer, FilmStatus film) {
            try {
                film.progress = display_.fetch(renderer, film).value_or(film.progress);
                advice_.look_at(renderer, film);
            } catch (const std::exception& error) {
                workspace_.report_error(message_of(error));
            }
            pacer_.fetched(film, glfwGetTime());
        });
    }

    void explain_copying() {
        if (display_.path() != DisplayPath::copy || std::exchange(explained_, true) || quiet_) return;
        print_line(fmt::format("Showing the picture by a host copy: {}", describe(display_.why_copying())));
    }

    Window& window_;
    const bool quiet_, awaits_shape_;
    const WindowMetrics first_metrics_ = window_.metrics();
    bool has_scene_ = false, explained_ = false, flying_ = false, was_denoising_ = false;
    Recovery recovery_;  // outlives the workspace, whose last saves take its place
    Workspace workspace_;
    Advice advice_;
    Inspector inspector_{workspace_};
    Controls controls_{workspace_, &inspector_};
    FramePacer pacer_;
    EventTargets targets_{workspace_, controls_, pacer_, [this](const fs::path& file) { drop(file); }};
    std::optional<Interface> interface_;  // always there, but made between the two routings
    Display display_{inspector_};
};

template <class Scene>
ViewerSummary show_in_window(Window& window, Scene scene, glm::ivec2 shape, const ViewerOptions& options) {
    if (options.resolution) check_displayable(*options.resolution);
    window.show(options.resolution.value_or(shape), options.resolution.has_value());

    Viewer viewer(window, std::move(scene), options);
    {
        const ScopeExit hide([&] { window.hide(); });  // a save or a load may take a while yet
        viewer.run(options.interrupted);
    }
    viewer.finish_saving();
    return viewer.summary();
}

}  // namespace
}  // namespace tintype::viewer

namespace tintype {

fs::path default_preferences_file() {
    const auto folder_in = [](const char* variable) {
        const std::string value = environment_variable(variable).value_or("");
        return fs::path(value.starts_with('/') ? value : "");
    };
    if (const auto state = folder_in("XDG_STATE_HOME"); !state.empty()) return state / "tintype/viewer.toml";
    const fs::path home = folder_in("HOME");
    return home.empty() ? home : home / ".local/state/tintype/viewer.toml";
}

ViewerSummary run_viewer(OpenedScene scene, const ViewerOptions& options) {
    viewer::Window window;
    const glm::ivec2 shape = scene.settings.resolution;
    return viewer::show_in_window(window, std::move(scene), shape, options);
}

ViewerSummary run_viewer(const FirstScene& first, const ViewerOptions& options) {
    viewer::Window window;
    return viewer::show_in_window(window, first, Settings{}.resolution, options);
}

}  // namespace tintype
