#pragma once

#include <string_view>

#include "image/formats/formats.h"

namespace tintype {

/// The bytes of a little-endian file, by their offsets. Asking for any beyond the end throws Error.
struct Fields {
    std::string_view bytes;
    std::string_view format;

    std::string_view part(uint64_t offset, uint64_t length) const {
        if (offset > bytes.size() || length > bytes.size() - offset) throw damaged_image(format, "it ends early");
        return bytes.substr(offset, length);
    }

    template <class Number = uint32_t>
    Number at(uint64_t offset) const {
        Number number{};
        part(offset, sizeof number).copy(reinterpret_cast<char*>(&number), sizeof number);
        return number;
    }
};

}  // namespace tintype
