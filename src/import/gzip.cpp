#include "import/gzip.h"

#include <fmt/core.h>
#define ZLIB_CONST
#include <zlib.h>

#include <algorithm>
#include <vector>

#include "core/error.h"
#include "core/files.h"
#include "core/scope_exit.h"
#include "core/text.h"

namespace tintype {
namespace {

constexpr size_t always_allowed_bytes = size_t{256} << 20;
constexpr size_t max_ratio = 100;  // meshes and scene text shrink by 2 to 20

bool is_gzip(std::string_view bytes) { return bytes.starts_with("\x1f\x8b"); }

enum class Keep : uint8_t { while_plausible, all };

/// Returns the size of the data. It appends all of it to `bytes`, or only the start that shrank by a usual ratio.
size_t decompress(std::string_view packed, const std::string& where, Keep keep, std::string& bytes) {
    const size_t packed_size = packed.size(), limit = std::max(always_allowed_bytes, packed_size * max_ratio);
    z_stream stream{};
    constexpr int gzip_wrapper = 16;
    if (inflateInit2(&stream, MAX_WBITS + gzip_wrapper) != Z_OK) throw std::bad_alloc();
    const ScopeExit end{[&] { inflateEnd(&stream); }};

    size_t size = 0;
    std::vector<char> block(size_t{1} << 18);
    while (true) {
        const size_t offered = std::min(packed.size(), block.size());
        stream.next_in = reinterpret_cast<const Bytef*>(packed.data());
        stream.avail_in = static_cast<uInt>(offered);
        stream.next_out = reinterpret_cast<Bytef*>(block.data());
        stream.avail_out = static_cast<uInt>(block.size());
        const int status = inflate(&stream, Z_NO_FLUSH);
        if (status != Z_OK && status != Z_STREAM_END) {
            throw Error({where, "the gzip data is damaged or cut short", "copy or compress the file again"});
        }
        packed.remove_prefix(offered - stream.avail_in);
        const size_t produced = block.size() - stream.avail_out;
        size += produced;
        if (size > limit) {
            throw Error({where, fmt::format("it decompresses to more than {}", format_bytes(limit)),
                         "unpack it with gunzip if it really is that large"});
        }
        const bool is_plausible = bytes.size() + produced == size && size <= (packed_size - packed.size()) * max_ratio;
        if (keep == Keep::all || is_plausible) bytes.append(block.data(), produced);
        if (status != Z_STREAM_END) continue;
        if (!is_gzip(packed)) return size;
        inflateReset(&stream);  // a file may be several members end to end
    }
}

}  // namespace

std::string read_maybe_gzipped(const fs::path& file) {
    std::string packed = read_file(file);
    if (!is_gzip(packed)) return packed;
    // What shrank unusually far is measured before it is kept, so that refusing it takes no memory.
    std::string bytes;
    const size_t size = decompress(packed, file.string(), Keep::while_plausible, bytes);
    if (size == bytes.size()) return bytes;
    bytes.clear();
    bytes.reserve(size);
    decompress(packed, file.string(), Keep::all, bytes);
    return bytes;
}

}  // namespace tintype
