#pragma once

#include "viewer/display/window.h"
#include "viewer/navigation/controls.h"
#include "viewer/render/frame_pacer.h"

namespace tintype::viewer {

/// Where a window's events go.
struct EventTargets {
    Workspace& workspace;
    Controls& controls;
    FramePacer& pacer;
    std::function<void(const fs::path&)> drop;
    std::vector<KeyPress> waiting_keys;  // for the text that was typed before them to reach its box
};

/// Call this before making the Interface, which passes these events on. `targets` must outlive the event loop.
void route_events(const Window& window, EventTargets& targets);

/// Call this after making the Interface, so that the viewer decides which keys it sees.
void route_keys(const Window& window);

/// Call this after a frame that has left the Interface no input to read.
void press_waiting_keys(EventTargets& targets);

}  // namespace tintype::viewer
