#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace tintype {

/// Lowers ASCII letters only, whatever the locale.
std::string lower_case(std::string_view text);

std::string_view trim(std::string_view text);

/// `text` with its control characters written as \xNN.
std::string printable(std::string_view text);

/// `word` as a POSIX shell must be given it to pass it on unchanged; bare if that is safe. Control characters are
/// written in the form $'\012', so the result is one printable line.
std::string shell_quote(std::string_view word);

/// The finite number that is the whole of `text`, whatever the locale. A leading + is allowed.
std::optional<double> parse_double(std::string_view text);
std::optional<int64_t> parse_integer(std::string_view text);

/// The same for digits alone.
std::optional<uint64_t> parse_whole(std::string_view text);

/// The candidate that `word` is most likely a misspelling of, if any is close.
std::optional<std::string_view> nearest_word(std::string_view word, std::span<const std::string_view> candidates);

/// The fix for a `word` that is none of the candidates: the nearest of them, or else the whole list.
std::string suggest(std::string_view word, std::span<const std::string_view> candidates);

/// "512 B", "1.5 GiB".
std::string format_bytes(uint64_t bytes);

/// "1,234,567".
std::string format_count(uint64_t count);

/// "4.2 s", "3 min 07 s", "1 h 05 min".
std::string format_duration(double seconds);

/// "840 samples/s", "12.5 k samples/s", "182 M samples/s".
std::string format_speed(double samples_per_second);

/// "a, b, c".
template <class Items = std::vector<std::string>, class Text = std::identity>
std::string join(const Items& items, std::string_view separator = ", ", Text text_of = {}) {
    std::string list;
    for (const auto& item : items) list.append(separator).append(std::invoke(text_of, item));
    return list.erase(0, separator.size());
}

/// A separator at the very end starts no item.
std::vector<std::string_view> split(std::string_view text, char separator);

/// "1 frame", "1,200 frames".
std::string counted(uint64_t count, std::string_view noun);

}  // namespace tintype
