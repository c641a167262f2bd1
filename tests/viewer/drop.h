#pragma once

#include <filesystem>

namespace tintype::test {

/// Drops `file` on a window of $DISPLAY, as a file manager does. Returns whether the window took it.
bool drop_file(unsigned long window, const std::filesystem::path& file);

}  // namespace tintype::test
