#pragma once

#include <functional>
#include <glm/vec2.hpp>
#include <optional>
#include <vector>

// How parts of the viewer ask for input. Keys, buttons and modifiers are GLFW's codes.

namespace tintype::viewer {

struct Shortcut {
    int key;
    int modifiers;      // Control and Shift. One without Shift also answers with it, unless another wants that
    const char* label;  // for the help; null for a second key with the same meaning
    const char* meaning;
    std::function<void()> act;  // empty for a line of the help alone, such as a gesture
    bool repeats = false;
};

/// A section of the help.
struct ShortcutGroup {
    const char* title;
    std::vector<Shortcut> shortcuts;
};

struct Pointer {
    glm::dvec2 cursor;  // in screen coordinates, as `image_position` takes them
    int button = 0;
    int modifiers = 0;
};

/// Is offered what the mouse does over the image area before the camera is.
class PointerTool {
public:
    virtual ~PointerTool() = default;

    /// Unset when the cursor leaves the image area, or moves the camera. Returns whether to draw a frame.
    virtual bool hover(std::optional<glm::dvec2> cursor) = 0;

    /// Returns whether to claim the gesture, which then brings `drag` and `release`.
    virtual bool press(const Pointer& pointer) = 0;
    virtual void drag(const Pointer& pointer) = 0;
    virtual void release(const Pointer& pointer) = 0;

    /// The left button went down and up in one place, claimed or not. Follows `release`.
    virtual void click(const Pointer& pointer) = 0;

    /// Returns whether it used the wheel.
    virtual bool scroll(const Pointer& pointer, double notches) = 0;
};

}  // namespace tintype::viewer
