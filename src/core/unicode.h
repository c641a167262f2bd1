#pragma once

#include <optional>
#include <string>
#include <string_view>

// Names from files, which are usually UTF-8 but may be any bytes.

namespace tintype {

struct Character {
    std::string_view bytes;
    std::optional<char32_t> code;  // unset for a lone byte that is not valid UTF-8
};

/// `text` must not be empty.
Character first_character(std::string_view text);

bool is_utf8(std::string_view text);

/// Whether `code` acts on a display instead of being shown: it can drive a terminal, break a line or reorder the text.
bool is_control(char32_t code);

/// Equal for names that differ only in case or in how their accents are stored, as Windows and macOS take them to be.
/// A name that is not UTF-8 is read as Windows-1252.
std::string fold_name(std::string_view name);

/// `text` with U+FFFD in place of each byte that is not part of valid UTF-8.
std::string valid_utf8(std::string_view text);

}  // namespace tintype
