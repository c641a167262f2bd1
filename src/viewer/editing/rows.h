#pragma once

#include <optional>

#include "viewer/panels/fields.h"

// What the editors of objects, materials and lights are made of.

namespace tintype::viewer {

inline constexpr double most_strength = 1e12;

/// A section's heading and the part's name. Returns whether the user asked to take its edit back.
bool title(const char* kind, const std::string& name, bool is_edited);

// Each of these shows `edited` if it is set, else `own`, and sets `edited` when the user changes it. With no `own` the
// part has no such value, and there is no row.

void slider_row(const char* label, std::optional<float>& edited, std::optional<float> own, const SliderRange& range,
                const char* format, const std::string& tip);
void fraction_row(const char* label, std::optional<float>& edited, std::optional<float> own, const std::string& tip);
void color_row(const char* label, std::optional<glm::vec3>& edited, std::optional<glm::vec3> own,
               const std::string& tip);

/// Light has no natural range, so a drag changes it in proportion.
void strength_row(const char* label, std::optional<float>& edited, std::optional<float> own, const std::string& tip);

}  // namespace tintype::viewer
