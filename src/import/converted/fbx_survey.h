#pragma once

#include <set>
#include <string>
#include <string_view>

namespace tintype {

/// A sentence for each feature of an FBX file that assimp passes over without a word.
std::set<std::string> find_what_assimp_drops(std::string_view fbx);

}  // namespace tintype
