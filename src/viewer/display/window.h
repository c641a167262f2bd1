#pragma once

#include <memory>
#include <string>

#include "viewer/display/frame_callback.h"
#include "viewer/navigation/layout.h"

struct GLFWwindow;

namespace tintype::viewer {

/// GLFW, one window and its OpenGL 3.3 context, current on the main thread. There can be one at a time.
class Window {
public:
    /// Hidden until `show`. Throws Error.
    Window();

    /// Sizes the window by `first_framebuffer`.
    void show(glm::ivec2 resolution, bool fixed);
    void hide();
    void set_title(const std::string& title);

    /// False while a Wayland compositor has yet to ask for the next frame. An event follows when it does.
    bool wants_frame() const { return !frame_callback_ || !frame_callback_->seconds_waited(); }

    /// Shows what has been drawn.
    void present();

    /// A window that the compositor does not show counts as minimised.
    WindowMetrics metrics() const;
    GLFWwindow* handle() const { return handle_.get(); }

private:
    struct Library {
        Library();
        Library(const Library&) = delete;
        Library& operator=(const Library&) = delete;
        ~Library();
    };

    Library library_;
    std::unique_ptr<GLFWwindow, void (*)(GLFWwindow*)> handle_;
    std::unique_ptr<FrameCallback> frame_callback_;  // null except on Wayland
    std::string title_;
};

}  // namespace tintype::viewer
