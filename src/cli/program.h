#pragma once

#include <string>
#include <vector>

namespace tintype::cli {

/// The whole of `tintype`, whose own name is the first argument. Returns its exit code.
int run_program(const std::vector<std::string>& arguments);

}  // namespace tintype::cli
