#pragma once

#include <fmt/core.h>

#include <algorithm>
#include <limits>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <type_traits>

#include "core/error.h"
#include "image/exr_file.h"

// Two classes with the same members, so that one list of a header's fields both writes and reads it. An unset optional
// and an empty text are left out.

namespace tintype {

inline constexpr std::string_view attribute_prefix = "tintype:";

/// The values that a number may have, ends included.
struct Interval {
    double least = std::numeric_limits<double>::lowest(), most = std::numeric_limits<double>::max();
};

/// The Error, with no `where`, for an attribute that a saved render cannot have.
Error bad_attribute(std::string_view name, std::string_view fault);

class AttributeWriter {
public:
    /// Whole numbers and flags are stored as an int, and the rest as a double.
    template <class Number>
    void number(std::string_view name, Number value, Interval /*bounds*/ = {}) {
        put(name, static_cast<std::conditional_t<std::is_integral_v<Number>, int, double>>(value));
    }
    template <class Number>
    void number(std::string_view name, std::optional<Number> value, Interval /*bounds*/ = {}) {
        if (value) number(name, *value);
    }
    template <class Enum>
    void choice(std::string_view name, Enum value, std::span<const std::string_view> words) {
        put(name, std::string(words[static_cast<size_t>(value)]));
    }
    void flag(std::string_view name, bool value) { number(name, value); }
    void vector(std::string_view name, glm::dvec3 value) { put(name, value); }
    void vector(std::string_view name, const std::optional<glm::dvec3>& value) {
        if (value) put(name, *value);
    }
    void text(std::string_view name, const std::string& value) {
        if (!value.empty()) put(name, value);
    }

    const ExrAttributes& attributes() const { return attributes_; }

private:
    void put(std::string_view name, ExrAttribute value);

    ExrAttributes attributes_;
};

/// Throws Error for an attribute that is missing, of the wrong type or out of bounds.
class AttributeReader {
public:
    explicit AttributeReader(ExrAttributes attributes) : attributes_(std::move(attributes)) {}

    template <class Number>
    void number(std::string_view name, Number& value, Interval bounds = {}) const {
        using Stored = std::conditional_t<std::is_integral_v<Number>, int, double>;
        value = static_cast<Number>(bounded(name, get<Stored>(name), bounds));
    }
    template <class Number>
    void number(std::string_view name, std::optional<Number>& value, Interval bounds = {}) const {
        if (has(name)) number(name, value.emplace(), bounds);
    }
    template <class Enum>
    void choice(std::string_view name, Enum& value, std::span<const std::string_view> words) const {
        const auto word = std::ranges::find(words, get<std::string>(name));
        if (word == words.end()) throw bad_attribute(name, fmt::format("is \"{:.40}\"", get<std::string>(name)));
        value = static_cast<Enum>(word - words.begin());
    }
    void flag(std::string_view name, bool& value) const { number(name, value, {0, 1}); }
    void vector(std::string_view name, glm::dvec3& value) const;
    void vector(std::string_view name, std::optional<glm::dvec3>& value) const {
        if (has(name)) vector(name, value.emplace());
    }
    void text(std::string_view name, std::string& value) const { value = text(name); }

    std::string text(std::string_view name) const { return has(name) ? get<std::string>(name) : ""; }
    bool has(std::string_view name) const;

private:
    const ExrAttribute& find(std::string_view name) const;
    static double bounded(std::string_view name, double value, Interval bounds);

    template <class Value>
    const Value& get(std::string_view name) const {
        if (const Value* value = std::get_if<Value>(&find(name))) return *value;
        throw bad_attribute(name, "has the wrong type");
    }

    ExrAttributes attributes_;
};

}  // namespace tintype
