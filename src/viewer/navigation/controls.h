#pragma once

#include <set>
#include <vector>

#include "viewer/editing/gizmo.h"
#include "viewer/navigation/input.h"
#include "viewer/workspace/workspace.h"

// The mouse and the keyboard. Keys, buttons and modifiers are GLFW's codes, but nothing here needs a window.

namespace tintype::viewer {

struct KeyPress {
    int position;  // the key that a US keyboard has there: flying keeps its shape in every layout
    int symbol;    // the key that the user's layout has there: shortcuts keep their letter
    int modifiers = 0;
    bool repeated = false;
};

/// Turns events into edits, in the order that they happened, so that nothing is lost in a slow frame.
class Controls {
public:
    /// `tool` must outlive this.
    explicit Controls(Workspace& workspace, PointerTool* tool = nullptr);

    void add_shortcuts(ShortcutGroup group) { groups_.push_back(std::move(group)); }
    const std::vector<ShortcutGroup>& shortcuts() const { return groups_; }

    // Cursor positions are in screen coordinates; times are in seconds.

    /// Returns whether that needs a frame. Moving the camera does not: one follows when the new view has a picture.
    bool move_cursor(glm::dvec2 cursor);
    void leave_window();
    void press_button(int button, int modifiers, double now);
    void release_button(int button);
    void scroll(double notches, int modifiers = 0);
    void press_key(const KeyPress& key, double now);
    void release_key(int position);

    /// Whether the key acts on what is being typed, as Enter and Ctrl+S do. Text reaches its box only with a frame,
    /// so such a key must wait for that.
    bool may_use_typed_text(const KeyPress& key) const;

    /// Flies for the time since the last call. Returns whether a key is held.
    bool tick(double now);

    const Gizmo& gizmo() const { return gizmo_; }

    /// For an Esc that nothing else wants.
    std::function<void()> dismiss;

    /// Set while a menu is open or text is being typed, which then get the events instead.
    bool interface_has_pointer = false, interface_has_keys = false;

private:
    enum class Gesture { orbit, pan, dolly, turn_light, gizmo, tool };
    struct Drag {
        int button, modifiers;
        Gesture gesture;
        bool second_click = false;
        bool moving = false;  // has left the slack that a click is allowed
    };
    struct Click {
        glm::dvec2 cursor;
        double time;
    };

    bool cursor_is_on_image() const;
    void drag_camera();
    const Shortcut* find_shortcut(int key, int modifiers) const;
    bool handle_overlay_key(const KeyPress& key);
    void fly_for(double seconds);

    Workspace& workspace_;
    PointerTool* tool_;
    Gizmo gizmo_{workspace_};
    std::vector<ShortcutGroup> groups_;
    glm::dvec2 cursor_{0}, anchor_{0};
    std::optional<Drag> drag_;
    std::optional<Click> last_click_;
    std::set<int> held_keys_;
    double last_tick_ = 0;
};

}  // namespace tintype::viewer
