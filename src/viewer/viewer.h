#pragma once

#include <functional>
#include <optional>
#include <string>

#include "session/open_scene.h"

namespace tintype {

/// Called on a background thread when the user opens or drops a scene or a saved render. Throws Error.
using SceneLoader = std::function<OpenedScene(const fs::path&)>;

/// The scene that the viewer opens on, before it has been read.
struct FirstScene {
    std::string name;
    std::function<OpenedScene()> read;  // on a background thread. Throws Error
};

struct ViewerOptions {
    DeviceInfo device;
    std::string device_warning;  // shown once in the window, which may have no terminal; the caller prints it
    /// Unset, the render follows the size of the image area. Set, it sizes the window as far as the screen allows,
    /// and the image is letterboxed.
    std::optional<glm::ivec2> resolution;
    StopLimits limits;            // the window stays when one is reached
    bool exposure_given = false;  // by the user, so it is kept however dark or bright the scene
    bool quiet = false;           // print only errors and the names of saved files
    SceneLoader load;
    std::function<bool()> interrupted;  // polled on the main thread, for a program that handles signals itself
    fs::path preferences;               // the file of recent scenes and bookmarks; empty keeps none
    double seconds_worth_saving = 60;   // a longer render is kept at a restart, and closing on it asks first
};

/// The state of things when the window closed.
struct ViewerSummary {
    std::string display_path;  // "interop", "copy" or "cpu"
    std::string tracer;
    glm::ivec2 resolution{0};
    uint32_t samples = 0;           // a pixel, since the last restart
    double samples_per_second = 0;  // over all pixels, since the last restart, by the clock on the wall
    double frames_per_second = 0;   // drawn while the camera moved or, if it never did, while rendering
    bool failed = false;            // rendering had stopped on an error, which has been printed
};

/// $XDG_STATE_HOME/tintype/viewer.toml, or its like under $HOME. Empty if neither is set.
fs::path default_preferences_file();

/// Shows the scene until the user quits, `caught_signal` is set or it is `interrupted`. Call it on the main thread.
/// Throws Error, naming `tintype render`, if no window can be opened.
ViewerSummary run_viewer(OpenedScene scene, const ViewerOptions& options);

/// The same, but the window does not wait for a slow scene, and shows the error of one that cannot be read.
ViewerSummary run_viewer(const FirstScene& first, const ViewerOptions& options);

struct DisplaySupport {
    std::string gl_version, gl_renderer;  // empty if no window could be opened
    bool interop = false;                 // the device can write straight into OpenGL's buffers
    std::string obstacle, remedy;         // why there is no window or, for a GPU, no interop; else empty
};

/// Tries a hidden window, and interop with `device` if it is a GPU. Never throws, and leaves no CUDA error pending.
DisplaySupport probe_display(const DeviceInfo& device);

}  // namespace tintype
