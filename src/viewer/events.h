#pragma once

#include "viewer/display/window.h"
#include "viewer/state/controls.h"
#include "viewer/state/frame_pacer.h"

namespace tintype::viewer {

/// Where a window's events go.
struct EventTargets {
    Session& session;
    Controls& controls;
    FramePacer& pacer;
    std::function<void(const std::filesystem::path&)> drop;
};

/// Call this before making the Interface, which passes these events on. `targets` must outlive the event loop.
void route_events(const Window& window, EventTargets& targets);

/// Call this after making the Interface, so that the viewer decides which keys it sees.
void route_keys(const Window& window);

}  // namespace tintype::viewer
