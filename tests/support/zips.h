#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace tintype::test {

enum class Packing : uint8_t { deflated, stored };

/// The bytes of an archive, from the name and the bytes of each file.
std::string zip_of(const std::vector<std::pair<std::string, std::string>>& files, Packing packing = Packing::deflated);

}  // namespace tintype::test
