#pragma once

#include <optional>
#include <string>
#include <vector>

#include "core/warnings.h"
#include "scene/scene.h"

namespace tintype::mitsuba {

struct SearchFolder {
    fs::path base;      // an XML file's folder
    std::string below;  // as a <path> in that file has it, which may need the repairs that any name gets

    bool operator==(const SearchFolder&) const = default;
};

/// Where the files that an XML file names may be, likeliest first.
using SearchPath = std::vector<SearchFolder>;

/// What to look for, and from where.
struct Lookup {
    fs::path folder;
    std::string name;
};

/// In the first folder that has the file as it is named, else the first that has it at all, else the first of all.
Lookup look_along(const SearchPath& folders, const std::string& name);

/// As locate_source.
std::optional<fs::path> locate_along(const SearchPath& folders, const std::string& name, const std::string& where,
                                     Scene& scene, Warnings& warnings);

}  // namespace tintype::mitsuba
