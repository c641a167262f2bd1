#pragma once

#include <string>
#include <vector>

namespace tintype::test {

/// The bytes of an archive, from the name and the bytes of each file.
std::string zip_of(const std::vector<std::pair<std::string, std::string>>& files);

}  // namespace tintype::test
