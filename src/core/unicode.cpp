#include "core/unicode.h"

#include <utf8proc.h>

#include <algorithm>
#include <cstdlib>
#include <iterator>
#include <utility>

#include "core/decode_text.h"
#include "core/scope_exit.h"
#include "core/text.h"

namespace tintype {
namespace {

const utf8proc_uint8_t* bytes_of(std::string_view text) {
    return reinterpret_cast<const utf8proc_uint8_t*>(text.data());
}

std::optional<std::string> fold_utf8(std::string_view name) {
    utf8proc_uint8_t* folded = nullptr;
    const ScopeExit release{[&] { std::free(folded); }};
    const auto options = static_cast<utf8proc_option_t>(UTF8PROC_CASEFOLD | UTF8PROC_COMPOSE);
    const utf8proc_ssize_t length = utf8proc_map(bytes_of(name), std::ssize(name), &folded, options);
    if (length < 0) return std::nullopt;
    return std::string(reinterpret_cast<const char*>(folded), length);
}

}  // namespace

Character first_character(std::string_view text) {
    utf8proc_int32_t code = 0;
    const utf8proc_ssize_t length = utf8proc_iterate(bytes_of(text), std::ssize(text), &code);
    if (length < 1) return {.bytes = text.substr(0, 1)};
    return {.bytes = text.substr(0, length), .code = code};
}

bool is_utf8(std::string_view text) {
    while (!text.empty()) {
        const Character next = first_character(text);
        if (!next.code) return false;
        text.remove_prefix(next.bytes.size());
    }
    return true;
}

bool is_control(char32_t code) {
    const auto within = [&](char32_t first, char32_t last) { return code >= first && code <= last; };
    const bool breaks_line = within(0x2028, 0x2029);
    const bool bidirectional =
        code == 0x61c || within(0x200e, 0x200f) || within(0x202a, 0x202e) || within(0x2066, 0x2069);
    return code < 0x20 || within(0x7f, 0x9f) || breaks_line || bidirectional;
}

std::string fold_name(std::string_view name) {
    constexpr size_t longest = 1024;  // putting a run of accents in order takes quadratic time
    const bool ascii = std::ranges::all_of(name, [](unsigned char byte) { return byte < 0x80; });
    if (ascii || name.size() > longest) return lower_case(name);
    if (std::optional<std::string> folded = fold_utf8(name)) return std::move(*folded);
    return fold_utf8(decode_windows_1252(std::string(name))).value_or("");
}

std::string valid_utf8(std::string_view text) {
    std::string valid;
    while (!text.empty()) {
        const Character character = first_character(text);
        valid += character.code ? character.bytes : "\xef\xbf\xbd";
        text.remove_prefix(character.bytes.size());
    }
    return valid;
}

}  // namespace tintype
