#pragma once

#include <cstdio>
#include <string>

namespace tintype {

/// To standard error. Unlike fmt::print it does not throw, so a terminal that has closed cannot stop a save.
inline void print_line(const std::string& line) { std::fputs((line + "\n").c_str(), stderr); }

}  // namespace tintype
