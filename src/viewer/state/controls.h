#pragma once

#include <set>
#include <span>

#include "viewer/state/session.h"

// The mouse and the keyboard. Keys, buttons and modifiers are GLFW's codes, but nothing here needs a window.

namespace tintype::viewer {

struct Shortcut {
    int key;
    bool control;
    const char* label;  // for the help; null for a second key with the same meaning
    const char* meaning;
    void (*act)(Session&);
    bool repeats = false;
};

std::span<const Shortcut> shortcuts();

struct KeyPress {
    int position;  // the key that a US keyboard has there: flying keeps its shape in every layout
    int symbol;    // the key that the user's layout has there: shortcuts keep their letter
    int modifiers = 0;
    bool repeated = false;
};

/// Turns events into edits, in the order that they happened, so that nothing is lost in a slow frame.
class Controls {
public:
    explicit Controls(Session& session) : session_(session) {}

    /// Cursor positions are in screen coordinates; times are in seconds.
    void move_cursor(glm::dvec2 cursor);
    void press_button(int button, int modifiers, double now);
    void release_button(int button);
    void scroll(double notches);
    void press_key(const KeyPress& key, double now);
    void release_key(int position);

    /// Flies for the time since the last call. Returns whether a key is held.
    bool tick(double now);

    /// Whether the cursor is dragging or merely over the picture, so that no panel has anything to show for it.
    bool owns_cursor() const { return drag_ || cursor_is_on_image(); }

    /// Set while a menu is open or text is being typed, which then get the events instead.
    bool interface_has_pointer = false, interface_has_keys = false;

private:
    enum class Gesture { orbit, pan, dolly };
    struct Drag {
        int button;
        Gesture gesture;
        bool moving = false;  // has left the slack that a click is allowed
    };
    struct Click {
        glm::dvec2 cursor;
        double time;
    };

    bool cursor_is_on_image() const;
    bool handle_overlay_key(const KeyPress& key);
    void fly_for(double seconds);

    Session& session_;
    glm::dvec2 cursor_{0}, anchor_{0};
    std::optional<Drag> drag_;
    std::optional<Click> last_click_;
    std::set<int> held_keys_;
    double last_tick_ = 0;
};

}  // namespace tintype::viewer
