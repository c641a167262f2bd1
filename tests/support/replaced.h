#pragma once

#include <string>
#include <string_view>

namespace tintype::test {

/// With the first `from` changed. Throws if there is none.
inline std::string replaced(std::string_view text, std::string_view from, std::string_view to) {
    return std::string(text).replace(text.find(from), from.size(), to);
}

}  // namespace tintype::test
