#pragma once

#include "viewer/workspace/workspace.h"

namespace tintype::viewer {

/// Says why, where the viewer would seem to do nothing.
class Advice {
public:
    Advice(Workspace& workspace, bool exposure_given) : workspace_(workspace), exposure_given_(exposure_given) {}

    /// Call it after each Workspace::update. Returns whether it said something.
    bool update();

    /// Looks at the first picture of each scene, for one that the exposure leaves all black or all white. If
    /// nobody chose that exposure, it is changed.
    void look_at(const Renderer& renderer, const FilmStatus& film);

private:
    Workspace& workspace_;
    bool exposure_given_;
    std::optional<Rect> region_;
    std::optional<std::string> scene_seen_;
};

}  // namespace tintype::viewer
