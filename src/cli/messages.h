#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

// What the commands say. Messages go to standard error and results to standard output.

namespace tintype::cli {

/// Each prints one line, with control characters escaped. A closed standard error never stops a render.
void print_note(std::string_view text);
void print_warning(std::string_view text);
void print_error(std::string_view text);

/// Writes `text` and a newline to standard output. Throws Error if it cannot.
void print_result(std::string_view text);

/// "a, b, c".
std::string join(const std::vector<std::string>& items);

}  // namespace tintype::cli
