#include "viewer/events.h"

#include <GLFW/glfw3.h>

#include <utility>

#include "viewer/panels/interface.h"

namespace tintype::viewer {
namespace {

EventTargets& targets_of(GLFWwindow* window) { return *static_cast<EventTargets*>(glfwGetWindowUserPointer(window)); }

/// For an event that may change what the interface shows.
EventTargets& on_event(GLFWwindow* window) {
    EventTargets& targets = targets_of(window);
    targets.pacer.invalidate();
    return targets;
}

/// The code of the key that has the same character on a US keyboard. Other scripts go by position.
int symbol_of(int key, int scancode) {
    const char* name = glfwGetKeyName(key, scancode);
    if (name == nullptr || name[0] == '\0' || name[1] != '\0') return key;
    if (name[0] >= 'a' && name[0] <= 'z') return GLFW_KEY_A + (name[0] - 'a');
    if (name[0] == '+' || name[0] == '=') return GLFW_KEY_EQUAL;
    return name[0] == '-' ? GLFW_KEY_MINUS : key;
}

void on_key(GLFWwindow* window, int key, int scancode, int action, int modifiers) {
    Interface::forward_key(window, key, scancode, action, modifiers);
    EventTargets& targets = on_event(window);
    if (action == GLFW_RELEASE) return targets.controls.release_key(key);
    const KeyPress press{
        .position = key, .symbol = symbol_of(key, scancode), .modifiers = modifiers, .repeated = action == GLFW_REPEAT};
    if (targets.controls.may_use_typed_text(press)) return targets.waiting_keys.push_back(press);
    targets.controls.press_key(press, glfwGetTime());
}

void on_button(GLFWwindow* window, int button, int action, int modifiers) {
    Controls& controls = on_event(window).controls;
    if (action == GLFW_RELEASE) return controls.release_button(button);
    controls.press_button(button, modifiers, glfwGetTime());
}

void on_cursor(GLFWwindow* window, double x, double y) {
    if (targets_of(window).controls.move_cursor({x, y})) on_event(window);
}

void on_crossing(GLFWwindow* window, int entered) {
    Controls& controls = on_event(window).controls;
    if (entered == GLFW_FALSE) controls.leave_window();
}

/// GLFW gives no modifiers with the wheel.
void on_scroll(GLFWwindow* window, double /*sideways*/, double notches) {
    const auto held = [&](int left, int right) {
        return glfwGetKey(window, left) == GLFW_PRESS || glfwGetKey(window, right) == GLFW_PRESS;
    };
    const int control = held(GLFW_KEY_LEFT_CONTROL, GLFW_KEY_RIGHT_CONTROL) ? GLFW_MOD_CONTROL : 0;
    const int shift = held(GLFW_KEY_LEFT_SHIFT, GLFW_KEY_RIGHT_SHIFT) ? GLFW_MOD_SHIFT : 0;
    on_event(window).controls.scroll(notches, control | shift);
}

void on_close(GLFWwindow* window) {
    Workspace& workspace = on_event(window).workspace;
    workspace.quit();
    if (!workspace.state.quit && workspace.state.window.minimised()) glfwRestoreWindow(window);  // to show the question
}

void on_drop(GLFWwindow* window, int count, const char** paths) {
    for (int i = 0; i < count; ++i) on_event(window).drop(paths[i]);
}

}  // namespace

void route_events(const Window& window, EventTargets& targets) {
    GLFWwindow* handle = window.handle();
    glfwSetWindowUserPointer(handle, &targets);
    glfwSetMouseButtonCallback(handle, on_button);
    glfwSetWindowCloseCallback(handle, on_close);
    glfwSetDropCallback(handle, on_drop);
    glfwSetCursorPosCallback(handle, on_cursor);
    glfwSetScrollCallback(handle, on_scroll);
    glfwSetCharCallback(handle, [](GLFWwindow* w, unsigned) { on_event(w); });
    glfwSetCursorEnterCallback(handle, on_crossing);
    glfwSetWindowRefreshCallback(handle, [](GLFWwindow* w) { on_event(w); });

    glm::dvec2 cursor(0);
    glfwGetCursorPos(handle, &cursor.x, &cursor.y);
    targets.controls.move_cursor(cursor);
}

void press_waiting_keys(EventTargets& targets) {
    for (const KeyPress& press : std::exchange(targets.waiting_keys, {})) {
        targets.controls.press_key(press, glfwGetTime());
        targets.pacer.invalidate();
    }
}

void route_keys(const Window& window) { glfwSetKeyCallback(window.handle(), on_key); }

}  // namespace tintype::viewer
