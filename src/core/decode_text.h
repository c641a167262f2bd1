#pragma once

#include <string>
#include <string_view>

namespace tintype {

/// Whether `bytes` start with UTF-16's byte-order mark, in either order.
inline bool is_utf16(std::string_view bytes) { return bytes.starts_with("\xff\xfe") || bytes.starts_with("\xfe\xff"); }

/// A text file's bytes without their byte-order mark. UTF-16 that has one becomes UTF-8.
std::string decode_text(std::string bytes);

/// Text in the encoding that older Windows programs write in western Europe and the Americas, as UTF-8.
std::string decode_windows_1252(std::string bytes);

}  // namespace tintype
