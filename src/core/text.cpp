#include "core/text.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>
#include <numeric>
#include <vector>

#include "core/unicode.h"

namespace tintype {
namespace {

template <class Number>
std::optional<Number> parse_whole(std::string_view text) {
    if (text.starts_with('+') && !text.starts_with("+-")) text.remove_prefix(1);
    Number value{};
    const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value);
    if (error != std::errc{} || end != text.data() + text.size()) return std::nullopt;
    return value;
}

/// Levenshtein's distance, a row at a time.
size_t edit_distance(std::string_view a, std::string_view b) {
    std::vector<size_t> row(b.size() + 1);
    std::iota(row.begin(), row.end(), 0);
    for (const char letter : a) {
        size_t diagonal = row[0]++;
        for (size_t j = 1; j <= b.size(); ++j) {
            const size_t substituted = diagonal + (letter == b[j - 1] ? 0 : 1);
            diagonal = row[j];
            row[j] = std::min({substituted, row[j] + 1, row[j - 1] + 1});
        }
    }
    return row.back();
}

}  // namespace

std::string lower_case(std::string_view text) {
    std::string lowered(text);
    for (char& letter : lowered) {
        if (letter >= 'A' && letter <= 'Z') letter += 'a' - 'A';
    }
    return lowered;
}

std::string_view trim(std::string_view text) {
    constexpr std::string_view blanks = " \t\r\n\f\v";
    const size_t first = text.find_first_not_of(blanks);
    if (first == std::string_view::npos) return {};
    return text.substr(first, text.find_last_not_of(blanks) - first + 1);
}

std::string printable(std::string_view text) {
    std::string safe;
    while (!text.empty()) {
        const Character next = first_character(text);
        text.remove_prefix(next.bytes.size());
        if (next.code && !is_control(*next.code)) {
            safe += next.bytes;
            continue;
        }
        for (const char byte : next.bytes) safe += fmt::format("\\x{:02x}", static_cast<uint8_t>(byte));
    }
    return safe;
}

std::string shell_quote(std::string_view word) {
    const auto is_plain = [](char c) {
        return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || (c >= '0' && c <= '9') ||
               std::string_view("_-+.,/:@%").find(c) != std::string_view::npos;
    };
    if (!word.empty() && std::ranges::all_of(word, is_plain)) return std::string(word);

    const bool escapes = printable(word) != word;
    std::string quoted = escapes ? "$'" : "'";
    for (const char c : word) {
        const auto byte = static_cast<uint8_t>(c);
        if (escapes && (byte < 0x20 || byte >= 0x7f || c == '\\' || c == '\'')) {
            quoted += fmt::format("\\{:03o}", byte);
        } else if (c == '\'') {
            quoted += "'\\''";
        } else {
            quoted += c;
        }
    }
    return quoted + "'";
}

std::optional<double> parse_double(std::string_view text) {
    const std::optional<double> value = parse_whole<double>(text);
    return value && std::isfinite(*value) ? value : std::nullopt;
}

std::optional<int64_t> parse_integer(std::string_view text) { return parse_whole<int64_t>(text); }

std::optional<uint64_t> parse_whole(std::string_view text) {
    uint64_t value = 0;
    const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value);
    return error == std::errc() && end == text.data() + text.size() ? std::optional(value) : std::nullopt;
}

std::optional<std::string_view> nearest_word(std::string_view word, std::span<const std::string_view> candidates) {
    constexpr size_t longest = 100;  // the time grows with the square
    if (word.size() > longest) return std::nullopt;
    const std::string lowered = lower_case(word);
    std::optional<std::string_view> nearest;
    size_t least = std::max<size_t>(2, word.size() / 3) + 1;
    for (const std::string_view candidate : candidates) {
        if (candidate.size() >= word.size() + least) continue;
        const size_t distance = edit_distance(lowered, lower_case(candidate));
        if (distance < least) {
            least = distance;
            nearest = candidate;
        }
    }
    return nearest;
}

std::string suggest(std::string_view word, std::span<const std::string_view> candidates) {
    if (const auto nearest = nearest_word(word, candidates)) return fmt::format("did you mean \"{}\"?", *nearest);
    constexpr size_t most_listed = 60;
    std::string fix;
    for (const std::string_view name : candidates.first(std::min(candidates.size(), most_listed))) {
        fix += fmt::format("{} {}", fix.empty() ? "use one of" : ",", name);
    }
    if (candidates.size() > most_listed) fix += fmt::format(" or {} others", candidates.size() - most_listed);
    return fix;
}

std::string format_bytes(uint64_t bytes) {
    if (bytes < 1024) return fmt::format("{} B", bytes);
    constexpr std::array units{"KiB", "MiB", "GiB", "TiB"};
    double amount = static_cast<double>(bytes) / 1024;
    size_t unit = 0;
    for (; amount >= 1024 && unit + 1 < units.size(); ++unit) amount /= 1024;
    return fmt::format("{:.1f} {}", amount, units[unit]);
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
    constexpr std::array prefixes{"", " k", " M", " G", " T"};
    double amount = samples_per_second;
    size_t power = 0;
    for (; amount >= 999.5 && power + 1 < prefixes.size(); ++power) amount /= 1000;
    const int decimals = power == 0 || amount >= 99.95 ? 0 : amount >= 9.995 ? 1 : 2;
    return fmt::format("{:.{}f}{} samples/s", amount, decimals, prefixes[power]);
}

std::vector<std::string_view> split(std::string_view text, char separator) {
    std::vector<std::string_view> items;
    while (!text.empty()) {
        items.push_back(text.substr(0, text.find(separator)));
        text.remove_prefix(std::min(items.back().size() + 1, text.size()));
    }
    return items;
}

std::string counted(uint64_t count, std::string_view noun) {
    return fmt::format("{} {}{}", format_count(count), noun, count == 1 ? "" : "s");
}

}  // namespace tintype
