#pragma once

#include <fmt/core.h>

#include <glm/vec2.hpp>
#include <glm/vec3.hpp>
#include <nlohmann/json.hpp>
#include <optional>

#include "cli/messages.h"
#include "core/text.h"

namespace tintype::cli {

using Json = nlohmann::ordered_json;

inline Json json_of(glm::ivec2 size) { return {size.x, size.y}; }
inline Json json_of(glm::dvec3 point) { return {point.x, point.y, point.z}; }

template <class Value>
Json or_null(const std::optional<Value>& value) {
    return value ? Json(*value) : Json();
}

/// For the table that is printed without --json: a function of a label and a value.
inline auto row_printer(int label_width) {
    return [=](std::string_view label, std::string_view value) {
        print_result(fmt::format("{:<{}}{}", label, label_width, printable(value)));
    };
}

/// On one line. Bytes that are not UTF-8, as a file's name may hold, become U+FFFD.
inline void print_json(const Json& json) { print_result(json.dump(-1, ' ', true, Json::error_handler_t::replace)); }

}  // namespace tintype::cli
