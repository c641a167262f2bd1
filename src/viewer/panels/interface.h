#pragma once

#include "viewer/display/window.h"
#include "viewer/navigation/controls.h"
#include "viewer/panels/panels.h"

namespace tintype::viewer {

/// Dear ImGui, and the panels drawn with it. It passes events on to the GLFW callbacks that were set before it.
class Interface {
public:
    explicit Interface(const Window& window);
    Interface(const Interface&) = delete;
    Interface& operator=(const Interface&) = delete;
    ~Interface();

    /// Lays out the panels, which may edit the workspace, and tells `controls` which events they want.
    void build(PanelContext context, Controls& controls);

    static void clear_backdrop();
    static void draw();

    /// ImGui spreads a burst of input over several frames.
    static bool has_unread_input();

    /// For a key callback that has replaced ImGui's own.
    static void forward_key(GLFWwindow* window, int key, int scancode, int action, int modifiers);

private:
    Swatches swatches_;
    glm::dvec2 themed_for_{0};  // content scale, and pixels to a screen coordinate
};

}  // namespace tintype::viewer
