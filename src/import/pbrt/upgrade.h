#pragma once

#include <map>
#include <string>

#include "import/pbrt/entity.h"

// A pbrt-v3 scene is read as `pbrt --upgrade` would rewrite it. A parameter that has no counterpart is left in place,
// so that it is named in a warning.

namespace tintype::pbrt {

/// Whether it is a film or a material that pbrt-v3 has and pbrt-v4 lacks.
bool is_from_version_3(const Entity& entity);

class Upgrade {
public:
    /// In pbrt-v3 a name may be defined again, for what follows. `kind` is "Material", "Texture" or "Object".
    void redefine(const std::string& kind, const std::string& name) { ++redefinitions_[{kind, name}]; }

    /// A name that is the latest definition's alone.
    std::string latest(const std::string& kind, const std::string& name) const;

    void rewrite(Entity& entity) const;

private:
    void rewrite_mix(Entity& material) const;

    std::map<std::pair<std::string, std::string>, int> redefinitions_;  // how many, by kind and name
};

}  // namespace tintype::pbrt
