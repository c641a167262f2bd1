#pragma once

#include <memory>
#include <optional>

struct GLFWwindow;

namespace tintype::viewer {

/// A Wayland compositor's word that it is ready for a window's next frame. It gives none to a window out of sight.
class FrameCallback {
public:
    virtual ~FrameCallback() = default;

    /// Call it just before the buffers are swapped. The answer comes in with GLFW's events.
    virtual void request() = 0;

    /// Since the request; unset once it has been answered.
    virtual std::optional<double> seconds_waited() const = 0;
};

/// Null unless the window is on Wayland. It must not outlive the window.
std::unique_ptr<FrameCallback> make_frame_callback(GLFWwindow* window);

}  // namespace tintype::viewer
