#pragma once

#include <glm/vec3.hpp>
#include <optional>

#include "core/unicode.h"
#include "import/toml/library.h"
#include "scene/camera.h"
#include "scene/settings.h"

// Our values in toml++'s tables.

namespace tintype::native {

// Each adds a number with the fewest digits that read back as the same bits.
void push_number(toml::array& items, double number);
void push_number(toml::array& items, float number);

template <class Value>
void put(toml::table& table, std::string_view key, const Value& value) {
    toml::array items;
    if constexpr (std::is_convertible_v<Value, std::string_view>) {
        table.insert(key, valid_utf8(value));
    } else if constexpr (std::is_integral_v<Value>) {
        table.insert(key, value);
    } else if constexpr (std::is_floating_point_v<Value>) {
        push_number(items, value);
        table.insert(key, items.front());
    } else {
        for (int i = 0; i < value.length(); ++i) push_number(items, value[i]);
        table.insert(key, std::move(items));
    }
}

template <class Value>
void put(toml::table& table, std::string_view key, const std::optional<Value>& value) {
    if (value) put(table, key, *value);
}

template <class Value>
void put(toml::table& table, std::string_view key, const Value& value, const std::type_identity_t<Value>& unless) {
    if (value != unless) put(table, key, value);
}

/// [key], which is made if it is not there yet.
toml::table& add_table(toml::table& parent, std::string_view key);

/// One more [[key]].
toml::table& append_table(toml::table& parent, std::string_view key);

// As view.h reads them.
void write_camera(toml::table& out, const Camera& camera);
void write_settings(toml::table& out, const Settings& settings);

std::string text_of(const toml::table& root);

}  // namespace tintype::native
