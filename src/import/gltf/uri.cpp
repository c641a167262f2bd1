#include "import/gltf/uri.h"

#include <array>
#include <charconv>

#include "core/files.h"
#include "core/text.h"

namespace tintype::gltf {
namespace {

std::string decode_percent(std::string_view text) {
    std::string decoded;
    for (size_t i = 0; i < text.size(); ++i) {
        const char* digits = text.data() + i + 1;
        uint8_t code = 0;
        if (text[i] == '%' && i + 2 < text.size() && std::from_chars(digits, digits + 2, code, 16).ptr == digits + 2) {
            decoded += static_cast<char>(code);
            i += 2;
        } else {
            decoded += text[i];
        }
    }
    return decoded;
}

/// Both alphabets of RFC 4648; -1 for any other character.
constexpr std::array<int, 256> base64_digits = [] {
    constexpr std::string_view alphabet = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
    std::array<int, 256> digits{};
    digits.fill(-1);
    for (int i = 0; i < 64; ++i) digits[static_cast<uint8_t>(alphabet[i])] = i;
    digits['-'] = 62;
    digits['_'] = 63;
    return digits;
}();

std::string decode_base64(std::string_view text, const Json& uri) {
    std::string bytes;
    bytes.reserve(text.size() / 4 * 3 + 2);
    uint32_t bits = 0;
    int held = 0;
    for (const char letter : text) {
        const int digit = base64_digits[static_cast<uint8_t>(letter)];
        if (digit < 0) {
            if (std::string_view("= \t\r\n").find(letter) != std::string_view::npos) continue;
            uri.fail("the embedded data is not valid base64");
        }
        bits = bits << 6 | digit;
        held += 6;
        if (held < 8) continue;
        held -= 8;
        bytes += static_cast<char>(bits >> held);
    }
    return bytes;
}

}  // namespace

std::optional<std::string> embedded_bytes(const Json& uri) {
    const std::string_view text = uri.text();
    if (lower_case(text.substr(0, 5)) != "data:") return std::nullopt;
    const size_t comma = text.find(',');
    if (comma == std::string_view::npos) uri.fail("the data URI has no comma before its data");
    std::string data = decode_percent(text.substr(comma + 1));
    if (lower_case(text.substr(0, comma)).ends_with(";base64")) return decode_base64(data, uri);
    return data;
}

std::string file_name(const Json& uri, const fs::path& folder) {
    const std::string written(uri.text()), decoded = decode_percent(written);
    return decoded != written && !find_file(folder, decoded) && find_file(folder, written) ? written : decoded;
}

}  // namespace tintype::gltf
