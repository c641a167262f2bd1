#pragma once

#include <cstdint>
#include <glm/vec2.hpp>
#include <glm/vec3.hpp>
#include <optional>
#include <set>
#include <string>

#include "cli/options.h"

namespace tintype::cli {

/// The text given to one option. Each reader throws a UsageError that names the option and what it takes.
class OptionValue {
public:
    OptionValue(std::string option, std::string text) : option_(std::move(option)), text_(std::move(text)) {}

    /// Anything but nothing.
    std::string text() const;

    uint64_t whole_number(uint64_t least, uint64_t most) const;
    double number(double least, double most) const;
    double positive_number(double most) const;

    glm::dvec3 vector() const;
    Intrinsics intrinsics() const;                           // "fx,fy,cx,cy"
    glm::dmat4 matrix() const;                               // by rows; a last one of 0,0,0,1 may be left out
    glm::dvec3 axis() const;                                 // "z", or any direction as a vector
    std::pair<std::string, std::string> definition() const;  // "name=value"
    SettingValue setting(const Setting& setting) const;
    std::string device() const;
    std::string tracer() const;
    std::string environment() const;
    std::string preset() const;
    std::set<FilmLayer> layers() const;
    Shard shard() const;
    Threshold threshold(Fails fails) const;  // "metric=limit"; in thresholds.cpp

    /// Seconds, or "off".
    std::optional<double> interval() const;

private:
    std::vector<double> numbers() const;
    UsageError refusal(std::string fix) const;
    UsageError refusal_of_numbers(size_t count, const std::string& fix) const;

    std::string option_, text_;
};

/// Farther than this, a double cannot place a point to within a unit.
inline constexpr double max_distance = 1e15;

}  // namespace tintype::cli
