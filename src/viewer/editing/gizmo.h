#pragma once

#include "viewer/editing/transforms.h"
#include "viewer/workspace/workspace.h"

namespace tintype::viewer {

/// The handles that move, turn and scale the selection while the Scene tab is open. It does not draw them. Points are
/// in the framebuffer's pixels.
class Gizmo {
public:
    struct Handle {
        int axis;  // of the world
        std::vector<glm::dvec2> line;
    };

    explicit Gizmo(Workspace& workspace) : workspace_(workspace) {}

    /// A light can only be moved, whatever the mode.
    GizmoMode mode() const;
    std::vector<Handle> handles() const;

    /// That is being dragged, or is under the cursor.
    std::optional<int> active_axis() const { return drag_ ? std::optional(drag_->axis) : hovered_; }

    /// Returns whether that has changed.
    bool hover(glm::dvec2 point);

    /// Returns whether it has taken hold of a handle.
    bool press(glm::dvec2 point);

    /// With `snaps`, a turn is a multiple of 15 degrees.
    void drag(glm::dvec2 point, bool snaps);
    void release();

private:
    struct Drag {
        int axis;
        glm::dvec2 start;
        glm::dvec3 pivot;
        Part part;
        SceneEdits edits;  // before it
        uint64_t scene;
    };

    std::optional<glm::dvec3> pivot() const;
    std::optional<glm::dvec2> on_screen(glm::dvec3 point) const;
    std::optional<int> axis_at(glm::dvec2 point) const;
    double distance_along_axis(glm::dvec2 point) const;
    Transform transform_for(glm::dvec2 point, bool snaps) const;

    Workspace& workspace_;
    std::optional<int> hovered_;
    std::optional<Drag> drag_;
};

}  // namespace tintype::viewer
