#pragma once

#include <span>
#include <string_view>

#include "scene/standard_materials.h"

namespace tintype {

/// A ready-made standard material.
struct MaterialPreset {
    std::string_view name, family;
    MetallicRoughness surface;
};

/// Those of a family are together.
std::span<const MaterialPreset> material_presets();

/// In any case. Throws Error.
const MaterialPreset& preset_named(std::string_view name);

}  // namespace tintype
