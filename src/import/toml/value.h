#pragma once

#include <array>
#include <glm/vec2.hpp>
#include <glm/vec3.hpp>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "core/error.h"
#include "image/image.h"
#include "scene/geometry/mesh_ops.h"

namespace tintype::native {

/// The numbers that a key accepts.
struct Range {
    double least = -max_coordinate, most = max_coordinate;
    std::string_view advice = "use a finite number, below 1e18";
};

inline constexpr Range any_number;
inline constexpr Range fraction{0, 1, "use a value from 0 to 1"};
inline constexpr Range not_negative{0, max_coordinate, "use 0 or more, below 1e18"};
inline constexpr Range point_widths{1e-18, 1e9, "use a width above 0, up to 1e9"};
inline constexpr Range positive{1 / max_coordinate, max_coordinate, "use a value above 0, below 1e18"};

/// A TOML value that knows where it was written. Each accessor throws an Error if the value is of another kind or out
/// of range.
struct Value {
    enum class Kind { boolean, number, text, array, table, image };

    Kind kind = Kind::table;
    std::string key;    // an array's items have the array's
    std::string where;  // "scene.toml:41"
    double scalar = 0;
    std::string string;
    std::vector<Value> children;          // in the order written
    std::shared_ptr<const Image> pixels;  // which only a program can give, in place of a file's name

    bool boolean() const;
    double number(const Range& range = any_number) const;
    int64_t integer(const Range& range) const;
    const std::string& text() const;
    glm::dvec3 vector(const Range& range = any_number) const;

    /// These two also take one number for all components.
    glm::dvec2 pair_or_number(const Range& range = any_number) const;
    glm::dvec3 vector_or_number(const Range& range = any_number) const;

    /// Four rows of four numbers.
    glm::dmat4 matrix() const;

    /// A grey level or [r, g, b], both linear, or "#rrggbb" in sRGB.
    glm::vec3 color(const Range& range) const;

    /// The index of the text among `names`, in any case.
    size_t choice(std::span<const std::string_view> names) const;
    template <class Enum, size_t Count>
    Enum as(const std::array<std::string_view, Count>& names) const {
        return static_cast<Enum>(choice(names));
    }

    std::span<const Value> array(size_t count) const;
    std::span<const Value> entries() const;  // of a table

    /// The tables of [[key]], or the single [key].
    std::span<const Value> one_or_more() const;

    Error error(std::string cause, std::string fix) const;
};

/// Hands out a table's values and remembers which keys were asked for, so that `finish` can reject the others.
class Table {
public:
    /// `subject` is for messages: "a sphere".
    Table(const Value& value, std::string subject);

    const Value* find(std::string_view key);
    const Value& require(std::string_view key);

    // Each gives `fallback` if the key is absent.
    bool boolean(std::string_view key, bool fallback);
    double number(std::string_view key, double fallback, const Range& range = any_number);
    std::string text(std::string_view key, std::string fallback);
    glm::dvec3 vector(std::string_view key, glm::dvec3 fallback);
    glm::vec3 color(std::string_view key, glm::vec3 fallback, const Range& range);

    /// Throws if both keys are present.
    void exclude(std::string_view key, std::string_view other);

    /// Throws if a key was never asked for, suggesting the nearest one that was.
    void finish() const;

    const Value& value() const { return value_; }
    void set_subject(std::string subject) { subject_ = std::move(subject); }

private:
    const Value& value_;
    std::string subject_;
    std::vector<std::string_view> known_;
};

/// As `tintype::suggest`, but it also knows what other programs call things.
std::string suggest(std::string_view word, std::span<const std::string_view> candidates);

}  // namespace tintype::native
