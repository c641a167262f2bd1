#pragma once

#include <span>
#include <string_view>

#include "scene/scene.h"

namespace tintype {

/// A set-up of soft boxes in a plain room, arranged for a camera on the +Z side.
struct Studio {
    std::string_view name, description;
    Environment (*make)();
};

std::span<const Studio> studios();

/// Null if there is none of that name, which is in lower case.
const Studio* find_studio(std::string_view name);

/// The first of them, which lights a scene that has no light. Its mean radiance is 1.
Environment make_studio();

}  // namespace tintype
