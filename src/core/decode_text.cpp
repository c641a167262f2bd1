#include "core/decode_text.h"

#include <iconv.h>

#include <cstdint>
#include <utility>

#include "core/error.h"
#include "core/scope_exit.h"

namespace tintype {
namespace {

/// Leaves out each unit that is not valid in `encoding`.
std::string to_utf8(std::string bytes, const char* encoding, size_t unit_bytes) {
    iconv_t converter = iconv_open("UTF-8", encoding);
    if (reinterpret_cast<intptr_t>(converter) == -1) throw Error({"", std::string("cannot convert ") + encoding, ""});
    const ScopeExit close{[&] { iconv_close(converter); }};

    std::string text(3 * bytes.size() / unit_bytes, '\0');
    char *from = bytes.data(), *to = text.data();
    size_t left = bytes.size(), room = text.size();
    while (iconv(converter, &from, &left, &to, &room) == SIZE_MAX && left >= unit_bytes) {
        from += unit_bytes;
        left -= unit_bytes;
    }
    text.resize(text.size() - room);
    return text;
}

}  // namespace

std::string decode_text(std::string bytes) {
    if (is_utf16(bytes)) return to_utf8(std::move(bytes), "UTF-16", 2);
    if (bytes.starts_with("\xef\xbb\xbf")) bytes.erase(0, 3);
    return bytes;
}

std::string decode_windows_1252(std::string bytes) { return to_utf8(std::move(bytes), "WINDOWS-1252", 1); }

}  // namespace tintype
