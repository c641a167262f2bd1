#pragma once

#include <cfloat>
#include <glm/mat4x4.hpp>
#include <initializer_list>
#include <span>
#include <string>
#include <vector>

#include "core/warnings.h"
#include "import/pbrt/color_space.h"
#include "import/pbrt/lexer.h"

namespace tintype::pbrt {

/// Points, vectors and normals are all `number`s: whoever reads them knows how many to expect.
enum class ValueType : uint8_t { number, rgb, blackbody, spectrum, boolean, string, texture };

/// "float radius" [2]. It has numbers or strings, never both.
struct Parameter {
    std::string name;
    ValueType type = ValueType::number;
    ColorSpace color_space = ColorSpace::srgb;
    std::vector<double> numbers;  // within float's range; 0 or 1 for a boolean
    std::vector<std::string> strings;
    Location where;
    mutable bool used = false;

    /// An Error that begins with the parameter's name.
    Error error(std::string_view complaint, std::string fix) const;
};

/// Reads parameters until something else follows. Throws Error.
std::vector<Parameter> read_parameters(Lexer& lexer, ColorSpace color_space);

/// Throws Error unless `token` is a number within float's range.
double to_number(const Token& token, const Lexer& lexer);

struct Range {
    double least = -FLT_MAX, most = FLT_MAX;
};

inline constexpr Range not_negative{.least = 0};

/// What a directive such as `Shape "sphere" "float radius" 2` describes. Getters throw Error for a value of the wrong
/// kind, and remember what was asked for so that the rest can be reported.
struct Entity {
    std::string keyword;  // "Shape"
    std::string type;     // "sphere"
    Location where;
    glm::dmat4 transform{1};  // the current one at the directive
    std::vector<Parameter> parameters;
    std::shared_ptr<const std::vector<Parameter>> defaults;  // from Attribute; may be null

    const Parameter* find(std::string_view name) const;
    bool has(std::string_view name) const { return find(name) != nullptr; }

    double number(std::string_view name, double fallback, Range range = {}) const;
    int integer(std::string_view name, int fallback, Range range = not_negative) const;
    bool flag(std::string_view name, bool fallback) const;
    std::string text(std::string_view name, std::string_view fallback = "") const;
    glm::dvec3 point(std::string_view name, glm::dvec3 fallback) const;

    /// A whole number of groups; empty if absent.
    std::span<const double> numbers(std::string_view name, size_t group_size) const;

    /// For parameters that have no bearing on the converged picture.
    void ignore(std::initializer_list<std::string_view> names) const;
    void ignore_rest() const;
    void warn_of_unused(Warnings& warnings) const;

    /// Begins with the directive: `Shape "sphere" has ...`.
    Problem problem(std::string_view complaint, std::string fix = "") const;
    Error unknown_type(std::initializer_list<std::string_view> known) const;
};

}  // namespace tintype::pbrt
