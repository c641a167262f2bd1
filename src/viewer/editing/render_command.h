#pragma once

#include <string>
#include <vector>

#include "scene/scene.h"

namespace tintype::viewer {

/// How a scene is looked at.
struct SavedView {
    Settings settings;
    std::vector<Camera> bookmarks;
};

/// A scene as the command line can name it.
struct NamedScene {
    SceneOrigin origin;
    std::vector<Camera> cameras;  // as `--camera` counts them; the later ones may be left out
    bool transparent = false;     // which no option turns off
    double environment_rotation = 0;
    float environment_strength = 1;
};

struct RenderCommand {
    std::string text;    // one line for a POSIX shell; it ends with the caveat as a comment
    std::string caveat;  // why it would not give the picture on show; empty if it would
};

/// It writes a PNG to the working folder, under a name that is not taken there.
RenderCommand render_command(const NamedScene& scene, const SavedView& view, bool has_unsaved_edits);

}  // namespace tintype::viewer
