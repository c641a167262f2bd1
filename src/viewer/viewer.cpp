#include "viewer/viewer.h"

#include <GLFW/glfw3.h>
#include <fmt/core.h>

#include "core/console.h"
#include "core/files.h"
#include "core/platform.h"
#include "core/scope_exit.h"
#include "viewer/display/display.h"
#include "viewer/editing/panels.h"
#include "viewer/events.h"
#include "viewer/panels/interface.h"
#include "viewer/panels/widgets.h"
#include "viewer/state/advice.h"
#include "viewer/state/readouts.h"
#include "viewer/state/recovery.h"
#include "viewer/state/wording.h"

namespace tintype::viewer {
namespace {

/// Signals do not wake GLFW, so it looks up this often even when nothing happens. That draws nothing.
constexpr double heartbeat_seconds = 0.25;
constexpr double flight_step_seconds = 1.0 / 120;

/// A session in a window. Members are destroyed last first: CUDA lets go of OpenGL, then ImGui, then the threads end.
class Viewer {
public:
    Viewer(Window& window, OpenedScene scene, const ViewerOptions& options)
        : window_(window),
          quiet_(options.quiet),
          recovery_(options.preferences),
          session_(std::move(scene), options, window.metrics(), glfwPostEmptyEvent),
          advice_(session_, options.exposure_given) {
        inspector_.state.denoise = session_.state.saving.denoise;
        controls_.add_shortcuts({"INSPECTING", inspector_.shortcuts()});
        controls_.add_shortcuts({"EDITING", editing_shortcuts(session_)});
        controls_.dismiss = [this] {
            inspector_.dismiss();
            if (Editor* editor = session_.editor()) editor->select_object(std::nullopt);
        };
        recovery_.offer_leftovers(session_);
        route_events(window, targets_);
        interface_.emplace(window);
        route_keys(window);
    }

    void run() {
        while (caught_signal() == 0) {
            update();
            if (session_.state.quit) return;
            if (seconds_until_frame() == 0) draw_frame();
            wait_for_events();
        }
        session_.rescue();
    }

    ViewerSummary summary() const {
        const RenderStatus& status = session_.status();
        return {.display_path = std::string(name_of(display_.path())),
                .resolution = session_.state.resolution,
                .samples = status.film.full_samples(),
                .samples_per_second = status.film.samples_per_second(),
                .frames_per_second = pacer_.frames_per_second(),
                .failed = status.activity == Activity::failed};
    }

private:
    void update() {
        if (const WindowMetrics metrics = window_.metrics(); metrics != session_.state.window) {
            resize(session_.state, metrics, session_.status());
            pacer_.invalidate();
        }
        flying_ = controls_.tick(glfwGetTime());
        if (session_.update()) pacer_.invalidate();
        if (inspector_.update() || display_.wants_fetch()) pacer_.invalidate();
        if (advice_.update()) pacer_.invalidate();
        recovery_.update(session_);
        // What is saved is what is shown.
        const bool denoising = inspector_.state.denoise;
        if (std::exchange(was_denoising_, denoising) != denoising) session_.state.saving.denoise = denoising;
    }

    /// An image that is likelier to be a reference than an environment goes to the comparison.
    void drop(const std::filesystem::path& file) {
        const std::string extension = lower_extension(file);
        const bool can_light = extension == ".exr" || extension == ".hdr";
        if (is_image_file(file) && (!can_light || session_.state.tab == Tab::compare)) {
            session_.state.tab = Tab::compare;
            return inspector_.comparison.load(file);
        }
        session_.open(file);
    }

    double seconds_until_frame() const {
        if (session_.state.window.minimised()) return heartbeat_seconds;
        return pacer_.seconds_until_frame(session_.status(), glfwGetTime()).value_or(heartbeat_seconds);
    }

    void wait_for_events() const {
        const double seconds = std::min(seconds_until_frame(), flying_ ? flight_step_seconds : heartbeat_seconds);
        seconds > 0 ? glfwWaitEventsTimeout(seconds) : glfwPollEvents();
    }

    void draw_frame() {
        const double started = glfwGetTime();
        const ViewerState& state = session_.state;
        if (pacer_.wants_picture(session_.status(), started) || display_.wants_fetch()) fetch_picture();
        explain_copying();
        display_.prepare();
        interface_->build({session_, inspector_, display_}, controls_);

        Interface::clear_backdrop();
        display_.draw();
        Interface::draw();
        glfwSwapBuffers(window_.handle());
        window_.set_title(window_title(state, session_.status(), pacer_.shown()));
        pacer_.drew(session_.status(), started, glfwGetTime());
        const std::optional<double> delay = take_frame_request();
        pacer_.ask_for_frame_at(delay ? std::optional(glfwGetTime() + *delay) : std::nullopt);
    }

    void fetch_picture() {
        session_.with_picture([&](const Renderer& renderer, Film film) {
            try {
                film.progress = display_.fetch(renderer, film).value_or(film.progress);
                advice_.look_at(renderer, film);
            } catch (const std::exception& error) {
                session_.report_error(message_of(error));
            }
            pacer_.fetched(film, glfwGetTime());
        });
    }

    void explain_copying() {
        if (display_.path() != DisplayPath::copy || std::exchange(explained_, true) || quiet_) return;
        print_line(fmt::format("Showing the picture by a host copy: {}", describe(display_.why_copying())));
    }

    Window& window_;
    const bool quiet_;
    bool explained_ = false, flying_ = false, was_denoising_ = false;
    Recovery recovery_;  // outlives the session, whose last saves take its place
    Session session_;
    Advice advice_;
    Inspector inspector_{session_};
    Controls controls_{session_, &inspector_};
    FramePacer pacer_;
    EventTargets targets_{session_, controls_, pacer_, [this](const std::filesystem::path& file) { drop(file); }};
    std::optional<Interface> interface_;  // always there, but made between the two routings
    Display display_{inspector_};
};

}  // namespace
}  // namespace tintype::viewer

namespace tintype {

std::filesystem::path default_preferences_file() {
    const auto folder_in = [](const char* variable) {
        const std::string value = environment_variable(variable).value_or("");
        return std::filesystem::path(value.starts_with('/') ? value : "");
    };
    if (const auto state = folder_in("XDG_STATE_HOME"); !state.empty()) return state / "tintype/viewer.txt";
    const std::filesystem::path home = folder_in("HOME");
    return home.empty() ? home : home / ".local/state/tintype/viewer.txt";
}

ViewerSummary run_viewer(OpenedScene scene, const ViewerOptions& options) {
    viewer::Window window;
    if (options.resolution) viewer::check_displayable(*options.resolution);
    window.show(options.resolution.value_or(scene.settings.resolution), options.resolution.has_value());

    viewer::Viewer viewer(window, std::move(scene), options);
    const ScopeExit hide([&] { window.hide(); });  // a save or a load may take a while yet
    viewer.run();
    return viewer.summary();
}

}  // namespace tintype
