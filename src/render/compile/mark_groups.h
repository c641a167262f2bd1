#pragma once

#include <span>

#include "kernel/lights/lights.h"
#include "scene/light_groups.h"

namespace tintype {

inline void mark_light_groups(std::span<kernel::ObjectRecord> objects, const LightGroups& groups) {
    for (kernel::ObjectRecord& object : objects) object.light_group = groups.of_materials[object.material];
}

/// The lights are as compile_lights lists them: the suns, any environment, the point lights, and those of each object.
inline void mark_light_groups(std::span<kernel::LightRecord> lights, uint32_t distant_count,
                              std::span<const kernel::ObjectRecord> objects, const LightGroups& groups) {
    std::vector<uint8_t> leading = groups.of_suns;
    leading.resize(distant_count, groups.of_environment);
    leading.insert(leading.end(), groups.of_point_lights.begin(), groups.of_point_lights.end());
    for (size_t i = 0; i < leading.size(); ++i) lights[i].group = leading[i];
    size_t end = lights.size();
    for (size_t i = objects.size(); i-- > 0;) {
        while (end > objects[i].first_light) lights[--end].group = groups.of_materials[objects[i].material];
    }
}

}  // namespace tintype
