#pragma once

#include <span>
#include <string_view>

#include "scene/edit/edits.h"
#include "scene/standard_materials.h"

// The table of what can be edited in a material. TOML, Python and the viewer's rows all follow from it.

namespace tintype {

struct MaterialParameter {
    /// How its image is read.
    enum class Map : uint8_t { absent, color, scalar, vectors };

    std::string_view key, section, label, help;

    // One of these is set.
    std::optional<float> MaterialEdit::* number = nullptr;
    std::optional<glm::vec3> MaterialEdit::* color = nullptr;
    float least = 0, most = 1;

    Map map = Map::absent;
    std::string_view map_key = key;

    // Where it lies in a standard surface. Neither is set for one that needs more than an assignment.
    Input MetallicRoughness::* input = nullptr;
    float MetallicRoughness::* constant = nullptr;

    bool keeps_model = false;  // it can be changed without making the material a standard one

    bool is_set(const MaterialEdit& edit) const {
        return number != nullptr ? (edit.*number).has_value() : (edit.*color).has_value();
    }
    glm::vec3 value_in(const MaterialEdit& edit) const {
        return number != nullptr ? glm::vec3(*(edit.*number)) : *(edit.*color);
    }
};

/// Those of a section are together.
std::span<const MaterialParameter> material_parameters();

}  // namespace tintype
