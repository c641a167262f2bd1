#include "viewer/workspace/wording.h"

#include <new>

#include "core/text.h"

namespace tintype::viewer {

std::string message_of(const std::exception& error) {
    if (dynamic_cast<const std::bad_alloc*>(&error) == nullptr) return error.what();
    return "out of memory; lower the resolution, close other programs or use a smaller scene";
}

std::string shortened(std::string_view words, size_t most) {
    if (words.size() <= most) return std::string(words);
    while (most > 0 && (words[most] & 0xc0) == 0x80) --most;
    return std::string(words.substr(0, most)) + "...";
}

std::string shown_name(std::string_view name) {
    constexpr size_t longest = 256;
    return printable(shortened(name, longest));
}

}  // namespace tintype::viewer
