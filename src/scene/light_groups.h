#pragma once

#include "scene/scene.h"

namespace tintype {

/// A scene's light by where it comes from. If the scene names any group, all that it leaves out is in "other".
/// Otherwise the environment, each light and each emissive material has a group of its own name, as far as there are
/// groups.
struct LightGroups {
    std::vector<std::string> names;  // from 1 to max_light_groups
    uint8_t of_environment = 0;
    std::vector<uint8_t> of_suns, of_point_lights, of_materials;

    bool operator==(const LightGroups&) const = default;
};

LightGroups light_groups_of(const Scene& scene);

/// Throws Error, with no `where`, if the scene names too many.
void check_light_groups(const Scene& scene);

}  // namespace tintype
