#pragma once

#include <optional>
#include <span>

#include "scene/camera.h"
#include "scene/geometry/measure.h"

namespace tintype::viewer {

/// A camera and what it turns about. The pivot is apart from the camera's target, so setting it restarts nothing.
struct CameraRig {
    Camera camera;
    glm::dvec3 pivot{0};         // in front of the camera, on or off its axis
    glm::dvec3 upward{0, 1, 0};  // the turntable's axis; unit length
    double scene_radius = 1;     // sets how near to the pivot and how far from it a dolly may go
};

/// Leaves `camera` as it is, and guesses the scene's up axis and a pivot.
CameraRig rig_for(const Camera& camera, const Bounds& scene);

/// Along the view direction.
double pivot_depth(const CameraRig& rig);
double focus_depth(const Camera& camera);

/// Whether two cameras take the same picture. A pinhole has no focus, so refocusing one need not cost the samples.
bool same_view(Camera a, const Camera& b);

// Drags are in image heights, x to the right and y down. The scene follows the pointer.

void orbit(CameraRig& rig, glm::dvec2 drag);
void pan(CameraRig& rig, glm::dvec2 drag, double aspect);

/// Multiplies the distance to the pivot, or an orthographic camera's extent, by `factor`. The pivot keeps its place in
/// the image, and what was in focus stays so.
void dolly(CameraRig& rig, double factor);

/// Carries the camera and its pivot. `step` is right, up and forward, in units of the pivot's depth.
void fly(CameraRig& rig, glm::dvec3 step);

/// Turns the camera about its pivot, so that what lies along the unit vector `upward` stands upright in its picture.
void set_upward(CameraRig& rig, glm::dvec3 upward);

/// Puts the pivot on the view axis at `middle`, the surface there, or nearer if much of what is `seen` across the image
/// is close by: turning about the far end of a corridor would swing the camera through its walls.
void settle_pivot(CameraRig& rig, std::optional<glm::dvec3> middle, std::span<const glm::dvec3> seen);

/// Both ignore a point that is not in front of the camera.
void set_pivot(CameraRig& rig, glm::dvec3 point);
void set_pivot_and_focus(CameraRig& rig, glm::dvec3 point);

}  // namespace tintype::viewer
