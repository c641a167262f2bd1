#pragma once

#include "viewer/state/session.h"

namespace tintype::viewer {

/// Says why, where the viewer would seem to do nothing.
class Advice {
public:
    Advice(Session& session, bool exposure_given) : session_(session), exposure_given_(exposure_given) {}

    /// Call it after each Session::update. Returns whether it said something.
    bool update();

    /// Looks at the first picture of each scene, for one that the exposure leaves all black or all white. If
    /// nobody chose that exposure, it is changed.
    void look_at(const Renderer& renderer, const Film& film);

private:
    Session& session_;
    bool exposure_given_;
    std::optional<Rect> region_;
    std::optional<std::string> scene_seen_;
};

}  // namespace tintype::viewer
