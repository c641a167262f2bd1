#pragma once

#include "viewer/state/camera_rig.h"
#include "viewer/state/file_chooser.h"
#include "viewer/state/layout.h"
#include "viewer/state/render_thread.h"
#include "viewer/viewer.h"

// Everything that the user can change, as plain data, and the edits that are more than an assignment.

namespace tintype::viewer {

/// What the viewer remembers of a scene once the renderer has it.
struct SceneFacts {
    uint64_t serial = 0;  // changes when a scene is opened or reloaded
    std::string name;
    std::filesystem::path folder;
    std::vector<std::string> warnings;
    std::vector<Camera> cameras;  // the scene's own, then the one it was opened with if that is another
    size_t first_camera = 0;
    Bounds bounds;
    Bounds subject;  // what framing shows
    uint64_t triangles = 0;
    RenderSettings settings;
    Look look;
};

SceneFacts facts_of(const OpenedScene& opened);

struct Notice {
    std::string text;
    bool is_error = false;
    double expires = 0;  // on the session's clock
};

enum class Overlay { none, help, open };

enum class Tab { render, view, scene, inspect, compare, save };

struct FileQuestion {
    std::string title;
    std::function<void(const std::filesystem::path&)> then;
};

struct ViewerState {
    SceneFacts scene;
    size_t chosen_camera = 0;
    CameraRig rig;
    bool wants_pivot = false;  // the rig's is a guess, to be settled by what the camera sees
    Look look;
    StopLimits limits;
    bool paused = false;

    WindowMetrics window;
    glm::ivec2 resolution{1};
    bool resolution_fixed = false;
    std::optional<Camera> resolution_held_for;  // the render keeps its size, and so its samples, until the view changes

    Zoom zoom;
    std::optional<Rect> region;  // the only pixels to sample, of the full-size render
    FilmLayers layers;           // what the display needs

    bool panel_visible = true;
    Tab tab = Tab::render;
    Overlay overlay = Overlay::none;
    FileChooser chooser;
    FileQuestion question;
    std::optional<Notice> notice;
    bool quit = false;
};

inline constexpr float max_exposure = 64;  // stops, either way

void show_scene(ViewerState& state, SceneFacts scene);
void choose_camera(ViewerState& state, size_t index);
void frame_scene(ViewerState& state);

void change_exposure(ViewerState& state, float stops);
void next_tone_map(ViewerState& state);

/// A paused render keeps its size.
void resize(ViewerState& state, const WindowMetrics& window);

/// A render that has stopped, or has run for a while, keeps its size.
void toggle_panel(ViewerState& state, const RenderStatus& status);

void toggle_overlay(ViewerState& state, Overlay overlay);

/// Shows the file box. `then` is called with the choice, unless the box is closed first.
void ask_for_file(ViewerState& state, std::string title, std::function<void(const std::filesystem::path&)> then);

/// Gives the render the size of the image area, unless that is fixed, held or nothing.
void follow_image_area(ViewerState& state);

Rect image_area(const ViewerState& state);

/// Where the render lies in the framebuffer. Zoomed in, it overflows the image area.
Rect image_rect(const ViewerState& state);

/// From (0, 0) at the image's top left to (1, 1), for a cursor in screen coordinates. Unset outside the image.
std::optional<glm::vec2> image_position(const ViewerState& state, glm::dvec2 cursor);

RenderRequest request_of(const ViewerState& state);

}  // namespace tintype::viewer
