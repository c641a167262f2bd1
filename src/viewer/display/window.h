#pragma once

#include <memory>
#include <string>

#include "viewer/state/layout.h"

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
    std::string title_;
};

}  // namespace tintype::viewer
