#include "viewer/display/frame_callback.h"

#include <GLFW/glfw3.h>

#ifdef GLFW_PLATFORM_WAYLAND
#define GLFW_EXPOSE_NATIVE_WAYLAND
#include <GLFW/glfw3native.h>

#include "core/stopwatch.h"

namespace tintype::viewer {
namespace {

class WaylandFrameCallback final : public FrameCallback {
public:
    explicit WaylandFrameCallback(wl_surface* surface) : surface_(surface) {}

    void request() override {
        static constexpr wl_callback_listener listener{
            [](void* self, wl_callback*, uint32_t) { static_cast<WaylandFrameCallback*>(self)->awaited_.reset(); }};
        awaited_.reset(wl_surface_frame(surface_));
        wl_callback_add_listener(awaited_.get(), &listener, this);
        waiting_ = {};
    }

    std::optional<double> seconds_waited() const override {
        return awaited_ ? std::optional(waiting_.seconds()) : std::nullopt;
    }

private:
    wl_surface* surface_;
    std::unique_ptr<wl_callback, void (*)(wl_callback*)> awaited_{nullptr, wl_callback_destroy};
    Stopwatch waiting_;
};

}  // namespace

std::unique_ptr<FrameCallback> make_frame_callback(GLFWwindow* window) {
    if (glfwGetPlatform() != GLFW_PLATFORM_WAYLAND) return nullptr;
    return std::make_unique<WaylandFrameCallback>(glfwGetWaylandWindow(window));
}

}  // namespace tintype::viewer
#else
std::unique_ptr<tintype::viewer::FrameCallback> tintype::viewer::make_frame_callback(GLFWwindow* /*window*/) {
    return nullptr;
}
#endif
