#pragma once

#include <fmt/core.h>

#include <string>
#include <string_view>

#include "core/warnings.h"

namespace tintype {

/// In bytes. Every instance has a copy of its name, so a huge one would multiply.
inline constexpr size_t longest_name = 1024;

/// As much of `name` as is kept. `where()` is the place for a warning, if that is not all of it.
std::string cut_name(std::string_view name, const auto& where, Warnings& warnings) {
    if (name.size() > longest_name) warnings.add({where(), fmt::format("names are cut to {} bytes", longest_name), ""});
    return std::string(name.substr(0, longest_name));
}

}  // namespace tintype
