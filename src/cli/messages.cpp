#include "cli/messages.h"

#include <fmt/core.h>

#include <algorithm>
#include <cstdio>

#include "core/console.h"
#include "core/error.h"
#include "core/text.h"

namespace tintype::cli {

void print_note(std::string_view text) { print_line(printable(text)); }
void print_warning(std::string_view text) { print_line("warning: " + printable(text)); }
void print_error(std::string_view text) { print_line("error: " + printable(text)); }

void print_result(std::string_view text) {
    const std::string line = std::string(text) + '\n';
    if (std::fputs(line.c_str(), stdout) < 0 || std::fflush(stdout) != 0) {
        throw Error({"", "cannot write to standard output", ""});
    }
}

void report_warnings(const std::vector<std::string>& warnings, bool strict, const std::string& subject) {
    constexpr size_t most_printed = 100;
    for (size_t i = 0; i < std::min(warnings.size(), most_printed); ++i) print_warning(warnings[i]);
    if (warnings.size() > most_printed) {
        print_warning(
            fmt::format("and {} more; `tintype info` lists them", format_count(warnings.size() - most_printed)));
    }
    enforce_strict(warnings, strict, subject);
}

void print_notes(const std::vector<std::string>& lines) {
    for (const std::string& line : lines) print_note(line);
}

void enforce_strict(const std::vector<std::string>& warnings, bool strict, const std::string& subject) {
    if (!strict || warnings.empty()) return;
    throw Error({subject, "it has " + counted(warnings.size(), "warning"), "correct that or leave out --strict"});
}

std::string list_files(const std::vector<fs::path>& files) {
    constexpr size_t most_listed = 5;
    if (files.size() <= most_listed) return join({files.begin(), files.end()});
    return fmt::format("{} to {} ({})", files.front().string(), files.back().string(), counted(files.size(), "file"));
}

std::string shell_command(const std::vector<std::string>& words) { return join(words, " ", shell_quote); }

}  // namespace tintype::cli
