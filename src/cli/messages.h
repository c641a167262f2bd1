#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "core/files.h"

// What the commands say. Messages go to standard error and results to standard output.

namespace tintype::cli {

/// Each prints one line, with control characters escaped. A closed standard error never stops a render.
void print_note(std::string_view text);
void print_warning(std::string_view text);
void print_error(std::string_view text);

/// Writes `text` and a newline to standard output. Throws Error if it cannot.
void print_result(std::string_view text);

/// Prints a note for each.
void print_notes(const std::vector<std::string>& lines);

/// With `strict`, throws an Error about `subject` if there are any warnings.
void enforce_strict(const std::vector<std::string>& warnings, bool strict, const std::string& subject);

/// Prints them first.
void report_warnings(const std::vector<std::string>& warnings, bool strict, const std::string& subject);

/// "a, b, c", or for many "a to z (26 files)".
std::string list_files(const std::vector<fs::path>& files);

/// One line that a shell splits into exactly these words.
std::string shell_command(const std::vector<std::string>& words);

}  // namespace tintype::cli
