#pragma once

#include "scene/geometry/footing.h"
#include "viewer/files/file_chooser.h"
#include "viewer/files/save_choices.h"
#include "viewer/navigation/camera_rig.h"
#include "viewer/navigation/layout.h"
#include "viewer/render/render_thread.h"
#include "viewer/viewer.h"

// Everything that the user can change, as plain data, and the edits that are more than an assignment.

namespace tintype::viewer {

/// What the viewer knows of a scene besides its parts, which the Editor has.
struct SceneFacts {
    uint64_t serial = 0;  // changes when a scene is opened or reloaded
    std::string name;
    fs::path folder;
    std::vector<std::string> warnings;
    std::vector<Camera> cameras;  // the scene's own, then the one it was opened with if that is another
    size_t own_cameras = 0, first_camera = 0;
    bool framed = false;  // it brought no camera and was given none, so that one only frames it
    Bounds bounds;
    Bounds subject;  // what framing shows
    Footing footing;
    ImportOptions import;  // these four are as in the Scene
    std::vector<std::string> variants;
    std::vector<AnimationClip> clips;
    std::optional<double> animation_seconds;
    uint64_t triangles = 0, points = 0;
    uint64_t bytes = 0;  // roughly what it takes in memory
    SettingChoices hints;
    RenderSettings settings;  // as the user has changed them, but for the camera and the resolution
    Recipe recipe;            // as it was opened
    bool resumed = false;     // from a saved render
    std::optional<ClosedRender> closed;
};

SceneFacts facts_of(const OpenedScene& opened);

struct Notice {
    std::string text;
    bool is_error = false;
    double expires = 0;  // on the workspace's clock
};

enum class Overlay { none, help, open, warnings, unsaved };

enum class Tab { stage, render, view, scene, inspect, compare, save };

enum class GizmoMode { move, turn, scale };

struct FileQuestion {
    std::string title;
    std::function<void(const fs::path&)> then;
    bool offers_recent = false;
};

struct ViewerState {
    SceneFacts scene;
    std::vector<Camera> bookmarks;
    size_t chosen_camera = 0;  // counts the scene's cameras, then the bookmarks
    CameraRig rig;
    bool wants_pivot = false;        // the rig's is a guess, to be settled by what the camera sees
    bool picking_focus = false;      // the next click sets it
    bool placing_highlight = false;  // the next click puts one there
    GizmoMode gizmo = GizmoMode::move;
    Look look;
    glm::vec3 backdrop_color{1};  // to go back to, from another kind of backdrop
    StopLimits limits;
    bool paused = false;

    WindowMetrics window;
    glm::ivec2 resolution{1};
    bool resolution_fixed = false;
    std::optional<Camera> resolution_held_for;  // the render keeps its size, and so its samples, until the view changes

    Zoom zoom;
    std::optional<Rect> region;  // the only pixels to sample, of the full-size render
    FilmLayers layers;           // what the display needs

    SaveChoices saving;
    bool relights = false;  // the film gathers light groups, so that it can follow their brightness
    bool live_reload = true;

    bool panel_visible = true;
    Tab tab = Tab::render;
    Overlay overlay = Overlay::none;
    FileChooser chooser;
    FileQuestion question;
    std::string bookmark_name;  // being typed
    std::optional<Notice> notice;
    std::string reload_failure;  // stands until the scene's files load again
    bool quit = false;
};

// The scene.

/// Starts looking at another scene. A saved render keeps its size.
void show_scene(ViewerState& state, SceneFacts scene);

/// Takes in the same scene, read again. The camera stays, and so does every setting that the file has not changed.
void show_reloaded(ViewerState& state, SceneFacts scene);

// The camera.

size_t camera_count(const ViewerState& state);
const Camera& camera_at(const ViewerState& state, size_t index);
void choose_camera(ViewerState& state, size_t index);

/// Cycles through the cameras and the bookmarks; `step` is 1 or -1.
void step_camera(ViewerState& state, int step);

void frame_scene(ViewerState& state);

/// Stands the scene on the unit vector `upward`.
void choose_upward(ViewerState& state, glm::dvec3 upward);

/// Keeps the present view. An empty name is given a number.
void add_bookmark(ViewerState& state, std::string name);
void remove_bookmark(ViewerState& state, size_t bookmark);

// The look.

void change_exposure(ViewerState& state, float stops);
void next_tone_map(ViewerState& state);

// The window.

/// A render that is paused, was resumed or has run for a while keeps its size.
void resize(ViewerState& state, const WindowMetrics& window, const RenderStatus& status = {});

/// As for `resize`, and a finished render keeps its size too.
void toggle_panel(ViewerState& state, const RenderStatus& status);

void toggle_overlay(ViewerState& state, Overlay overlay);

/// Shows the file box. `then` is called with the choice, unless the box is closed first.
void ask_for_file(ViewerState& state, std::string title, FileKinds kinds, std::function<void(const fs::path&)> then);

/// Unset, the render follows the image area.
void fix_resolution(ViewerState& state, std::optional<glm::ivec2> resolution);

/// Gives the render the size of the image area, unless that is fixed, held or nothing.
void follow_image_area(ViewerState& state);

Rect image_area(const ViewerState& state);

/// Where the render lies in the framebuffer. Zoomed in, it overflows the image area.
Rect image_rect(const ViewerState& state);

/// From (0, 0) at the image's top left to (1, 1), for a cursor in screen coordinates. Unset outside the image.
std::optional<glm::vec2> image_position(const ViewerState& state, glm::dvec2 cursor);

// What the renderer is asked for.

RenderRequest request_of(const ViewerState& state);

/// The same view with the resolution and the background that the Save tab asks for.
RenderSettings settings_to_save(const ViewerState& state);

/// Those, with the look, the limits and the denoising.
Settings all_settings_to_save(const ViewerState& state);

/// Whether what the Save tab asks for is the film in the window, rather than something to render.
bool saves_the_window(const ViewerState& state);

}  // namespace tintype::viewer
