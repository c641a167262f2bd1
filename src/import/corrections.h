#pragma once

#include <set>
#include <string>
#include <vector>

#include "scene/scene.h"
#include "scene/settings.h"

// Whether two releases draw a scene alike. A release that corrects a picture raises the revision and adds a row to the
// table in corrections.cpp.

namespace tintype {

/// Tintype 0.1 is revision 0, and 0.2 is revision 1.
inline constexpr int current_revision = 2;

/// How the release that took some samples drew their scene.
struct Drawing {
    int revision = current_revision;
    std::set<std::string> corrections;  // the names of those that the scene meets

    bool operator==(const Drawing&) const = default;
};

/// How this release draws it.
Drawing drawing_of(const Scene& scene);

/// The names of the corrections that change the picture of these settings from what `revision` drew.
std::vector<std::string> corrections_since(int revision, const Drawing& drawing, const RenderSettings& settings);

/// Why the two are not the same picture, a phrase each. Empty if they are.
std::vector<std::string> drawing_differences(const Drawing& a, const Drawing& b, const RenderSettings& settings);

}  // namespace tintype
