#include "import/converted/fbx_records.h"

#include <fmt/core.h>

#include <algorithm>
#include <cstring>
#include <vector>

#include "core/text.h"

namespace tintype {
namespace {

/// Past its end, it gives zeros.
struct Cursor {
    std::string_view rest;

    std::string_view take(uint64_t size) {
        const std::string_view taken = rest.substr(0, size);
        rest.remove_prefix(taken.size());
        return taken;
    }

    template <class Number>
    Number read() {
        Number number{};
        if (const std::string_view bytes = take(sizeof number); bytes.size() == sizeof number)
            std::memcpy(&number, bytes.data(), bytes.size());
        return number;
    }
};

std::vector<std::string> read_values(Cursor cursor) {
    std::vector<std::string> values;
    const auto number = [&](auto value) { values.push_back(fmt::format("{}", value)); };
    while (!cursor.rest.empty()) {
        switch (cursor.read<char>()) {
            case 'C': number(cursor.read<uint8_t>()); break;
            case 'Y': number(cursor.read<int16_t>()); break;
            case 'I': number(cursor.read<int32_t>()); break;
            case 'L': number(cursor.read<int64_t>()); break;
            case 'F': number(cursor.read<float>()); break;
            case 'D': number(cursor.read<double>()); break;
            case 'S': values.emplace_back(cursor.take(cursor.read<uint32_t>())); break;
            default: return values;  // an array, or an embedded file
        }
    }
    return values;
}

void read_binary(Cursor cursor, const FbxVisitor& visit) {
    cursor.take(23);
    const bool is_wide = cursor.read<uint32_t>() >= 7500;
    const auto size = [&]() -> uint64_t { return is_wide ? cursor.read<uint64_t>() : cursor.read<uint32_t>(); };
    while (!cursor.rest.empty()) {
        size();  // where it ends
        size();  // how many values it has
        const uint64_t value_bytes = size();
        const std::string_view name = cursor.take(cursor.read<uint8_t>());
        if (value_bytes > cursor.rest.size()) return;
        visit(name, read_values({cursor.take(value_bytes)}));
    }
}

void read_line(std::string_view line, const FbxVisitor& visit) {
    const size_t colon = line.find(':');
    if (colon == std::string_view::npos || line.starts_with(';') || line.starts_with("a:")) return;
    std::vector<std::string> values(1);
    bool is_quoted = false;
    for (const char letter : line.substr(colon + 1)) {
        if (letter == '"') {
            is_quoted = !is_quoted;
        } else if (!is_quoted && letter == '{') {
            break;
        } else if (!is_quoted && letter == ',') {
            values.emplace_back();
        } else if (is_quoted || letter != ' ') {
            values.back() += letter;
        }
    }
    visit(line.substr(0, colon), values);
}

}  // namespace

void for_each_fbx_record(std::string_view bytes, const FbxVisitor& visit) {
    if (bytes.starts_with("Kaydara FBX Binary")) return read_binary({bytes}, visit);
    for (const std::string_view line : split(bytes, '\n')) read_line(trim(line), visit);
}

}  // namespace tintype
