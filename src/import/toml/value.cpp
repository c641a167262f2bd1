#include "import/toml/value.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <utility>

#include "core/text.h"
#include "image/color_text.h"
#include "image/image.h"

namespace tintype::native {
namespace {

/// What other programs call things, which no spelling distance would find.
constexpr auto synonyms = std::to_array<std::pair<std::string_view, std::string_view>>({
    {"albedo", "color"},
    {"base_color", "color"},
    {"center", "position"},
    {"centre", "position"},
    {"cube", "box"},
    {"intensity", "strength"},
    {"look_at", "target"},
    {"media", "medium"},
    {"mesh", "model"},
    {"path", "file"},
    {"plane", "quad"},
    {"position", "eye"},
    {"rotate", "rotation"},
    {"spp", "samples"},
    {"translate", "position"},
    {"translation", "position"},
});

Error mismatch(const Value& value, std::string_view expected) {
    constexpr std::array found{"true or false", "a number", "text", "an array", "a table", "an image"};
    std::string digits = value.string;
    std::ranges::replace(digits, ',', '.');
    return value.error(fmt::format("{} must be {}, not {}", value.key, expected, found[static_cast<int>(value.kind)]),
                       parse_double(digits) ? "write numbers without quotes, and with a decimal point" : "");
}

glm::vec3 read_hex_color(const Value& value) {
    if (const std::optional<glm::vec3> color = parse_hex_color(value.string)) return *color;
    throw value.error(fmt::format("{} \"{}\" is not a colour", value.key, value.string),
                      "use a number, [red, green, blue] or \"#rrggbb\"");
}

}  // namespace

std::string suggest(std::string_view word, std::span<const std::string_view> candidates) {
    for (const auto& [theirs, ours] : synonyms) {
        if (theirs == word && std::ranges::count(candidates, ours) > 0) return tintype::suggest(ours, candidates);
    }
    return tintype::suggest(word, candidates);
}

bool Value::boolean() const {
    if (kind != Kind::boolean) throw mismatch(*this, "true or false");
    return scalar != 0;
}

double Value::number(const Range& range) const {
    if (kind != Kind::number) throw mismatch(*this, "a number");
    if (scalar >= range.least && scalar <= range.most) return scalar;  // phrased so that NaN is rejected too
    throw error(fmt::format("{} {} is out of range", key, scalar), std::string(range.advice));
}

int64_t Value::integer(const Range& range) const {
    if (number(range) == std::floor(scalar)) return static_cast<int64_t>(scalar);
    throw error(fmt::format("{} {} is not a whole number", key, scalar), std::string(range.advice));
}

const std::string& Value::text() const {
    if (kind != Kind::text) throw mismatch(*this, "text in quotes");
    return string;
}

glm::dvec3 Value::vector(const Range& range) const {
    const std::span<const Value> items = array(3);
    return {items[0].number(range), items[1].number(range), items[2].number(range)};
}

glm::dvec2 Value::pair_or_number(const Range& range) const {
    if (kind != Kind::array) return glm::dvec2(number(range));
    const std::span<const Value> items = array(2);
    return {items[0].number(range), items[1].number(range)};
}

glm::dvec3 Value::vector_or_number(const Range& range) const {
    return kind == Kind::array ? vector(range) : glm::dvec3(number(range));
}

glm::dmat4 Value::matrix() const {
    glm::dmat4 matrix;
    const std::span<const Value> rows = array(4);
    for (int row = 0; row < 4; ++row) {
        for (int column = 0; column < 4; ++column) matrix[column][row] = rows[row].array(4)[column].number();
    }
    return matrix;
}

glm::vec3 Value::color(const Range& range) const {
    return kind == Kind::text ? read_hex_color(*this) : glm::vec3(vector_or_number(range));
}

size_t Value::choice(std::span<const std::string_view> names) const {
    const auto found = std::ranges::find(names, lower_case(text()));
    if (found == names.end()) throw error(fmt::format("unknown {} \"{}\"", key, string), suggest(string, names));
    return found - names.begin();
}

std::span<const Value> Value::array(size_t count) const {
    if (kind != Kind::array) throw mismatch(*this, fmt::format("an array of {} values", count));
    if (children.size() == count) return children;
    throw error(
        fmt::format("{} has {} values instead of {}", key, children.size(), count),
        children.size() > count ? "remove the extra ones, or check for decimal commas" : "add the missing ones");
}

std::span<const Value> Value::entries() const {
    if (kind != Kind::table) throw mismatch(*this, "a table");
    return children;
}

std::span<const Value> Value::one_or_more() const {
    return kind == Kind::array ? std::span(children) : std::span(this, 1);
}

Error Value::error(std::string cause, std::string fix) const {
    return Error({where, std::move(cause), std::move(fix)});
}

Table::Table(const Value& value, std::string subject) : value_(value), subject_(std::move(subject)) { value.entries(); }

const Value* Table::find(std::string_view key) {
    if (std::ranges::count(known_, key) == 0) known_.push_back(key);
    const auto found = std::ranges::find(value_.children, key, &Value::key);
    return found == value_.children.end() ? nullptr : &*found;
}

const Value& Table::require(std::string_view key) {
    if (const Value* found = find(key)) return *found;
    std::vector<std::string_view> absent = known_;  // `key`, and any that was tried in its place
    std::erase_if(absent, [&](std::string_view name) { return find(name) != nullptr; });
    for (const Value& entry : value_.children) {
        const std::string fix = suggest(entry.key, absent);
        if (fix.ends_with('?') && std::ranges::count(known_, entry.key) == 0) {
            throw entry.error(fmt::format("unknown key \"{}\" in {}", entry.key, subject_), fix);
        }
    }
    throw value_.error(fmt::format("{} needs the key \"{}\"", subject_, key), "add it");
}

bool Table::boolean(std::string_view key, bool fallback) {
    const Value* found = find(key);
    return found != nullptr ? found->boolean() : fallback;
}

double Table::number(std::string_view key, double fallback, const Range& range) {
    const Value* found = find(key);
    return found != nullptr ? found->number(range) : fallback;
}

std::string Table::text(std::string_view key, std::string fallback) {
    if (const Value* found = find(key)) return found->text();
    return fallback;
}

glm::dvec3 Table::vector(std::string_view key, glm::dvec3 fallback) {
    const Value* found = find(key);
    return found != nullptr ? found->vector() : fallback;
}

glm::vec3 Table::color(std::string_view key, glm::vec3 fallback, const Range& range) {
    const Value* found = find(key);
    return found != nullptr ? found->color(range) : fallback;
}

void Table::exclude(std::string_view key, std::string_view other) {
    const Value *first = find(key), *second = find(other);
    if (first != nullptr && second != nullptr) {
        throw second->error(fmt::format("{} has both \"{}\" and \"{}\"", subject_, key, other), "keep one of them");
    }
}

void Table::finish() const {
    for (const Value& entry : value_.children) {
        if (std::ranges::count(known_, entry.key) > 0) continue;
        throw entry.error(fmt::format("unknown key \"{}\" in {}", entry.key, subject_), suggest(entry.key, known_));
    }
}

}  // namespace tintype::native
