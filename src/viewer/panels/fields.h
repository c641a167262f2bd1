#pragma once

#include <glm/vec3.hpp>
#include <limits>
#include <span>
#include <string>

#include "viewer/panels/widgets.h"

// Rows of a panel: a label, a control and a tooltip. The label is also the row's ImGui id. Each returns whether the
// user changed the value, which is then finite and in range.

namespace tintype::viewer {

using Names = std::span<const char* const>;

struct NumberRange {
    double low = -std::numeric_limits<double>::max(), high = std::numeric_limits<double>::max();
};

bool checkbox(const char* label, bool& value, const std::string& tip);

/// A drop-down list.
bool choice_field(const char* label, int& index, Names names, const std::string& tip);

/// A few choices side by side. A label that starts with ## is hidden, and they fill the row.
bool segmented_field(const char* label, int& index, Names names, const std::string& tip);

/// For an enumeration whose values count from zero.
template <class Enum>
bool choice_field(const char* label, Enum& value, Names names, const std::string& tip) {
    int index = static_cast<int>(value);
    const bool changed = choice_field(label, index, names, tip);
    value = static_cast<Enum>(index);
    return changed;
}

template <class Enum>
bool segmented_field(const char* label, Enum& value, Names names, const std::string& tip) {
    int index = static_cast<int>(value);
    const bool changed = segmented_field(label, index, names, tip);
    value = static_cast<Enum>(index);
    return changed;
}

bool slider_field(const char* label, double& value, const SliderRange& range, const char* format,
                  const std::string& tip);

/// Dragged, by `step` a pixel, or double-clicked and typed.
bool number_field(const char* label, double& value, double step, const NumberRange& range, const char* format,
                  const std::string& tip);
bool vector_field(const char* label, glm::dvec3& value, double step, const char* format, const std::string& tip);

/// Typed, and taken when the field is left.
bool count_field(const char* label, uint32_t& value, const NumberRange& range, const std::string& tip);

/// A checkbox beside a number, which is `first` when it is switched on.
bool optional_field(const char* label, std::optional<double>& value, double first, const NumberRange& range,
                    const char* format, const std::string& tip, const char* when_off = "No limit");
bool optional_count_field(const char* label, std::optional<uint32_t>& value, double first, const NumberRange& range,
                          const std::string& tip);

/// A list of common sizes over a width and a height. Unset is the window's, which is `current`.
bool resolution_field(const char* label, std::optional<glm::ivec2>& size, glm::ivec2 current, int largest_side,
                      const std::string& tip);

/// A swatch that opens a picker. `linear` runs from 0 to 1, and is shown as sRGB.
bool color_field(const char* label, glm::vec3& linear, const std::string& tip);

bool text_field(const char* label, std::string& value, const char* placeholder, const std::string& tip);

}  // namespace tintype::viewer
