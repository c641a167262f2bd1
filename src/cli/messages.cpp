#include "cli/messages.h"

#include <fmt/core.h>

#include <algorithm>
#include <cstdio>

#include "core/error.h"
#include "core/text.h"

namespace tintype::cli {
namespace {

void print_message(const char* prefix, std::string_view text) {
    std::fprintf(stderr, "%s%s\n", prefix, printable(text).c_str());
}

}  // namespace

void print_note(std::string_view text) { print_message("", text); }
void print_warning(std::string_view text) { print_message("warning: ", text); }
void print_error(std::string_view text) { print_message("error: ", text); }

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

void enforce_strict(const std::vector<std::string>& warnings, bool strict, const std::string& subject) {
    if (!strict || warnings.empty()) return;
    throw Error({subject, "it has " + counted(warnings.size(), "warning"), "mend that or leave out --strict"});
}

std::string join(const std::vector<std::string>& items) {
    std::string text;
    for (const std::string& item : items) text += (text.empty() ? "" : ", ") + item;
    return text;
}

std::string list_files(const std::vector<std::filesystem::path>& files) {
    constexpr size_t most_listed = 5;
    if (files.size() <= most_listed) return join({files.begin(), files.end()});
    return fmt::format("{} to {} ({})", files.front().string(), files.back().string(), counted(files.size(), "file"));
}

std::string counted(uint64_t count, std::string_view noun) {
    return fmt::format("{} {}{}", format_count(count), noun, count == 1 ? "" : "s");
}

std::string shell_command(const std::vector<std::string>& words) {
    std::string line;
    for (const std::string& word : words) line += (line.empty() ? "" : " ") + shell_quote(word);
    return line;
}

}  // namespace tintype::cli
