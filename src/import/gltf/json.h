#pragma once

#include <cstdint>
#include <glm/vec2.hpp>
#include <memory>
#include <nlohmann/json_fwd.hpp>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "core/error.h"

namespace tintype::gltf {

/// For an array that is too long, as one with decimal commas is.
inline constexpr const char* decimal_point_fix = "write decimals with a point, not a comma";

/// A place in a JSON file, which may hold nothing. Asking it for the wrong type, or for a missing value without giving
/// a fallback, throws an Error that names the place. Null counts as missing.
class Json {
public:
    explicit operator bool() const { return value_ != nullptr; }

    Json operator[](std::string_view key) const;
    Json extension(std::string_view name) const { return (*this)["extensions"][name]; }
    std::vector<std::string> keys() const;

    /// A missing array is empty.
    size_t size() const;
    Json at(size_t index) const;
    std::vector<Json> items() const;

    /// The value of `reference`, which must be an index into this array, and the item that is there.
    size_t index(const Json& reference) const;
    Json follow(const Json& reference) const { return at(index(reference)); }

    double number() const;
    double number(double fallback) const { return *this ? number() : fallback; }
    uint64_t integer() const;  // from 0 to 2^53, so that sums cannot overflow
    uint64_t integer(uint64_t fallback) const { return *this ? integer() : fallback; }
    bool boolean(bool fallback) const;
    std::string_view text() const;
    std::string_view text(std::string_view fallback) const { return *this ? text() : fallback; }

    std::vector<double> numbers() const;
    std::vector<double> numbers(size_t count) const;

    template <glm::length_t size>
    glm::vec<size, double> vector(glm::vec<size, double> fallback) const {
        if (!*this) return fallback;
        const std::vector<double> values = numbers(size);
        for (glm::length_t i = 0; i < size; ++i) fallback[i] = values[i];
        return fallback;
    }

    /// "model.glb: meshes[2].primitives[0]".
    const std::string& where() const { return where_; }
    Problem problem(std::string cause, std::string fix = "") const;
    [[noreturn]] void fail(std::string cause, std::string fix = "export the file again") const;

private:
    friend class JsonTree;
    Json(const nlohmann::json* value, std::string where, bool is_root = false);
    void expect(bool satisfied, std::string_view wanted) const;

    const nlohmann::json* value_;
    std::string where_;
    bool is_root_;
};

/// Owns the values that a Json refers to.
class JsonTree {
public:
    JsonTree(std::string_view text, std::string file);
    ~JsonTree();

    Json root() const { return {value_.get(), file_, true}; }

    /// The place of the first null that may stand for a number, which is how JavaScript writes NaN and infinity.
    std::optional<std::string> find_null_number() const;

    /// Writes a number, or an array of them, at a JSON Pointer (RFC 6901), adding object members on the way. Returns
    /// false if the pointer leads nowhere. Every Json taken from the tree before then must be discarded.
    bool assign(std::string_view pointer, std::span<const double> values, bool as_array);

private:
    std::unique_ptr<nlohmann::json> value_;
    std::string file_;
};

}  // namespace tintype::gltf
