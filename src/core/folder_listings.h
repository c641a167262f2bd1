#pragma once

#include <map>
#include <optional>
#include <string>

#include "core/files.h"

namespace tintype {

/// While one lives, find_file on its thread lists each folder only once, however many names it has to repair.
class FolderListings {
public:
    FolderListings();
    FolderListings(const FolderListings&) = delete;
    FolderListings& operator=(const FolderListings&) = delete;
    ~FolderListings();

    /// The entry of `folder` whose name folds as `name` does; of several, the first in byte order.
    std::optional<std::string> match(const fs::path& folder, const std::string& name);

private:
    std::map<std::string, std::map<std::string, std::string>> folders_;  // by path, then by folded name
};

}  // namespace tintype
