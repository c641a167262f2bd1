#include "cli/messages.h"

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

std::string join(const std::vector<std::string>& items) {
    std::string text;
    for (const std::string& item : items) text += (text.empty() ? "" : ", ") + item;
    return text;
}

}  // namespace tintype::cli
