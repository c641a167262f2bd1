#include "fuzz/mutations.h"

#include <zlib.h>

#include <algorithm>
#include <array>
#include <cstdint>
#include <cstring>
#include <string_view>

extern "C" size_t LLVMFuzzerMutate(uint8_t* data, size_t size, size_t most);  // NOLINT(readability-identifier-naming)

namespace tintype::fuzz {
namespace {

constexpr std::array awkward_numbers{
    "0",     "-0",         "1",          "-1",          "2",          "3",          "0.5",   "180",
    "255",   "65536",      "1000000",    "2147483647",  "2147483648", "4294967295", "1e-45", "1e-20",
    "1e-7",  "0.99999999", "4294967296", "-2147483649", "1e10",       "1e18",       "-1e18", "3e38",
    "-3e38", "1e39",       "1e308",      "1e-308",      "1e999",      "nan",        "inf",   "9223372036854775807"};

struct Span {
    size_t start = 0, length = 0;
};

/// A run of `alphabet` that holds one of `anchors`. Empty if there is none after the place that is drawn.
Span random_run(std::string_view text, std::string_view anchors, std::string_view alphabet, Random& random) {
    const size_t at = text.find_first_of(anchors, random() % (text.size() + 1));
    if (at == std::string_view::npos) return {};
    const size_t start = text.find_last_not_of(alphabet, at) + 1;  // npos + 1 is the start of the text
    return {start, std::min(text.find_first_not_of(alphabet, at), text.size()) - start};
}

Span random_number(std::string_view text, Random& random) {
    return random_run(text, "0123456789", "0123456789.+-e", random);
}

Span random_word(std::string_view text, Random& random) {
    constexpr std::string_view letters = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ_";
    return random_run(text, letters, letters, random);
}

Span random_line(std::string_view text, Random& random) {
    const size_t start = text.rfind('\n', random() % (text.size() + 1)) + 1;
    return {start, std::min(text.find('\n', start), text.size()) + 1 - start};
}

std::string little_endian(size_t number) {
    const auto narrow = static_cast<uint32_t>(number);
    return {reinterpret_cast<const char*>(&narrow), sizeof(narrow)};
}

Bytef* zlib_bytes(std::string& text) { return reinterpret_cast<Bytef*>(text.data()); }

}  // namespace

std::string mutate_bytes(std::string input, Random& /*random*/) {
    constexpr size_t room_to_grow = 256;
    const size_t size = input.size();
    input.resize(size + room_to_grow);
    input.resize(LLVMFuzzerMutate(reinterpret_cast<uint8_t*>(input.data()), size, input.size()));
    return input;
}

std::string mutate_text(std::string input, Random& random) {
    const auto text_of = [&](Span span) { return input.substr(span.start, span.length); };
    const auto replaced = [&](Span span, const std::string& by) { return input.replace(span.start, span.length, by); };
    switch (random() % 10) {
        case 0:
        case 1:
        case 2: return replaced(random_number(input, random), awkward_numbers.at(random() % awkward_numbers.size()));
        case 3: return replaced(random_word(input, random), text_of(random_word(input, random)));
        case 4: return replaced({random_line(input, random).start, 0}, text_of(random_line(input, random)));
        case 5: return replaced(random_line(input, random), "");
        default: return mutate_bytes(std::move(input), random);
    }
}

std::string mutate_gltf(std::string input, Random& random) {
    constexpr size_t json_length_at = 12, json_at = 20;
    if (!input.starts_with("glTF")) return mutate_text(std::move(input), random);
    if (input.size() < json_at || random() % 16 == 0) return mutate_bytes(std::move(input), random);

    uint32_t length = 0;
    std::memcpy(&length, &input[json_length_at], sizeof(length));
    std::string json = input.substr(json_at, length), buffer = input.substr(json_at + json.size());
    if (random() % 4 == 0) {
        const size_t size = buffer.size();
        buffer = mutate_bytes(std::move(buffer), random);
        buffer.resize(size);
    } else {
        json = mutate_text(std::move(json), random);
        json.resize((json.size() + 3) / 4 * 4, ' ');
    }
    return input.substr(0, 8) + little_endian(json_at + json.size() + buffer.size()) + little_endian(json.size()) +
           "JSON" + json + buffer;
}

std::string mutate_serialized(std::string input, Random& random) {
    constexpr size_t stream_at = 4;
    if (input.size() < stream_at || random() % 4 == 0) return mutate_bytes(std::move(input), random);

    std::string mesh(1 << 16, '\0');
    uLong mesh_size = mesh.size(), stream_size = input.size() - stream_at;
    if (uncompress2(zlib_bytes(mesh), &mesh_size, zlib_bytes(input) + stream_at, &stream_size) != Z_OK) {
        return mutate_bytes(std::move(input), random);
    }
    mesh = mutate_bytes(mesh.substr(0, mesh_size), random);

    uLong new_size = compressBound(mesh.size());
    std::string stream(new_size, '\0');
    compress2(zlib_bytes(stream), &new_size, zlib_bytes(mesh), mesh.size(), Z_BEST_SPEED);
    return input.replace(stream_at, stream_size, stream, 0, new_size);
}

}  // namespace tintype::fuzz
