#pragma once

#include <optional>
#include <string>

#include "core/warnings.h"
#include "scene/edit/edits.h"

// The additions of a SceneEdits. The functions that return some leave their arguments as they are.

namespace tintype {

/// Puts these in the place of any that the scene has, and makes its other edits again. Throws Error.
void set_additions(Scene& scene, const std::string& additions, Warnings& warnings);

/// The tables of both. Throws Error if two different materials or media have one name.
std::string join_additions(const std::string& first, const std::string& second);

/// The name of the addition that a part of this name belongs to: itself, or its model. Unset for a part of the base.
std::optional<std::string> addition_of(const std::string& additions, const std::string& part);

/// Without the addition of that name, or any copies of its parts.
std::string without_addition(const std::string& additions, const std::string& name);

/// With a second of that addition, under a new name.
std::string with_duplicate(const std::string& additions, const std::string& name, const std::string& new_name);

/// Whether a part of that name belongs to the addition.
bool belongs_to(std::string_view part, std::string_view addition);

}  // namespace tintype
