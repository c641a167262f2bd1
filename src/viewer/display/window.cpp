#include "viewer/display/window.h"

#include <GLFW/glfw3.h>
#include <glad/gl.h>

#include <glm/common.hpp>

#include "core/error.h"
#include "core/platform/process.h"

namespace tintype::viewer {
namespace {

constexpr const char* render_instead = "use `tintype render -o image.png`, which needs no display";

/// Wayland does not say that a window is out of sight, but stops asking for its frames.
constexpr double seconds_until_hidden = 1;

std::string with_glfw_reason(const std::string& cause) {
    const char* reason = nullptr;
    glfwGetError(&reason);
    return reason != nullptr ? cause + " (" + reason + ")" : cause;
}

GLFWwindow* create_hidden_window() {
    glfwWindowHint(GLFW_CONTEXT_VERSION_MAJOR, 3);
    glfwWindowHint(GLFW_CONTEXT_VERSION_MINOR, 3);
    glfwWindowHint(GLFW_OPENGL_PROFILE, GLFW_OPENGL_CORE_PROFILE);
    glfwWindowHint(GLFW_OPENGL_FORWARD_COMPAT, GLFW_TRUE);
    glfwWindowHint(GLFW_DEPTH_BITS, 0);
    glfwWindowHint(GLFW_STENCIL_BITS, 0);
    glfwWindowHint(GLFW_VISIBLE, GLFW_FALSE);
    glfwWindowHintString(GLFW_X11_CLASS_NAME, "Tintype");
    glfwWindowHintString(GLFW_X11_INSTANCE_NAME, "tintype");
#ifdef GLFW_WAYLAND_APP_ID
    glfwWindowHintString(GLFW_WAYLAND_APP_ID, "tintype");  // the name of the .desktop file
#endif
    GLFWwindow* window = glfwCreateWindow(640, 480, "Tintype", nullptr, nullptr);
    if (window != nullptr) return window;
    throw Error({.cause = with_glfw_reason("cannot open an OpenGL 3.3 window"),
                 .fix = std::string("install your GPU's driver or Mesa (libgl1-mesa-dri), or ") + render_instead});
}

/// In screen coordinates, less any task bars.
glm::ivec2 work_area() {
    glm::ivec2 size(0);
    if (GLFWmonitor* monitor = glfwGetPrimaryMonitor()) {
        glfwGetMonitorWorkarea(monitor, nullptr, nullptr, &size.x, &size.y);
    }
    return size.x > 0 && size.y > 0 ? size : glm::ivec2(1920, 1080);
}

}  // namespace

Window::Library::Library() {
    if (!has_display()) throw Error({.cause = "there is no display to open a window on", .fix = render_instead});
#ifdef GLFW_PLATFORM_X11
    // Left to itself, GLFW would try Wayland's default socket before the display that the user named.
    if (!environment_variable("WAYLAND_DISPLAY")) glfwInitHint(GLFW_PLATFORM, GLFW_PLATFORM_X11);
#endif
    if (glfwInit() == GLFW_FALSE) {
        throw Error({.cause = with_glfw_reason("cannot connect to the display"), .fix = render_instead});
    }
}

Window::Library::~Library() { glfwTerminate(); }

Window::Window() : handle_(create_hidden_window(), glfwDestroyWindow), frame_callback_(make_frame_callback(handle())) {
    glfwMakeContextCurrent(handle());
    if (gladLoadGL(glfwGetProcAddress) == 0) throw Error({.cause = "cannot load OpenGL", .fix = render_instead});
    // On Wayland a swap that waits for the display waits for as long as the window is hidden.
    glfwSwapInterval(frame_callback_ ? 0 : 1);
}

void Window::show(glm::ivec2 resolution, bool fixed) {
    const WindowMetrics now = metrics();
    const glm::dvec2 pixels_per_unit = now.to_pixels({1, 1});
    const glm::ivec2 framebuffer = first_framebuffer(resolution, fixed, now.to_pixels(work_area()), now.content_scale);
    const glm::ivec2 size(glm::ceil(glm::dvec2(framebuffer) / pixels_per_unit));
    glfwSetWindowSize(handle(), size.x, size.y);
    glfwShowWindow(handle());
}

void Window::hide() { glfwHideWindow(handle()); }

void Window::present() {
    if (frame_callback_) frame_callback_->request();
    glfwSwapBuffers(handle());
}

void Window::set_title(const std::string& title) {
    if (title == title_) return;
    title_ = title;
    glfwSetWindowTitle(handle(), title.c_str());
}

WindowMetrics Window::metrics() const {
    WindowMetrics metrics;
    glfwGetWindowContentScale(handle(), &metrics.content_scale, nullptr);
    metrics.content_scale = glm::clamp(metrics.content_scale, 0.5f, 8.0f);
    if (glfwGetWindowAttrib(handle(), GLFW_ICONIFIED) == GLFW_TRUE) return metrics;
    if (frame_callback_ && frame_callback_->seconds_waited() > seconds_until_hidden) return metrics;
    // A resize between the two questions would look like a change of density.
    for (glm::ivec2 size_before(-1); size_before != metrics.size;) {
        glfwGetWindowSize(handle(), &size_before.x, &size_before.y);
        glfwGetFramebufferSize(handle(), &metrics.framebuffer.x, &metrics.framebuffer.y);
        glfwGetWindowSize(handle(), &metrics.size.x, &metrics.size.y);
    }
    return metrics;
}

}  // namespace tintype::viewer
