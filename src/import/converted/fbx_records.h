#pragma once

#include <functional>
#include <span>
#include <string>
#include <string_view>

namespace tintype {

/// Numbers are given as text, and arrays are left out.
using FbxVisitor = std::function<void(std::string_view name, std::span<const std::string> values)>;

/// Visits the records of an FBX file, binary or not, each before those inside it. It stops where the file is damaged.
void for_each_fbx_record(std::string_view bytes, const FbxVisitor& visit);

}  // namespace tintype
