#include "cli/messages.h"

#include <fmt/core.h>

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

std::string format_count(uint64_t count) {
    return count < 1000 ? std::to_string(count) : fmt::format("{},{:03}", format_count(count / 1000), count % 1000);
}

std::string format_duration(double seconds) {
    if (seconds < 59.95) return fmt::format("{:.1f} s", seconds);
    const auto whole = static_cast<uint64_t>(seconds + 0.05);
    if (whole < 3600) return fmt::format("{} min {:02} s", whole / 60, whole % 60);
    return fmt::format("{} h {:02} min", whole / 3600, whole / 60 % 60);
}

std::string format_speed(double samples_per_second) {
    if (samples_per_second < 1e6) return fmt::format("{:.0f} k samples/s", samples_per_second / 1e3);
    return fmt::format("{:.1f} M samples/s", samples_per_second / 1e6);
}

}  // namespace tintype::cli
