#include "import/mitsuba/serialized.h"

#define ZLIB_CONST
#include <fmt/core.h>
#include <zlib.h>

#include <algorithm>
#include <bit>
#include <cstring>
#include <glm/common.hpp>
#include <glm/vector_relational.hpp>
#include <limits>

#include "core/error.h"
#include "core/text.h"
#include "scene/geometry/mesh_ops.h"

// Each mesh is a four-byte header and a zlib stream. The file ends with the offset of each mesh, then their number.

namespace tintype::mitsuba {
namespace {

static_assert(std::endian::native == std::endian::little);

constexpr uint16_t signature = 0x041c;
constexpr uint32_t has_normals = 0x0001, has_uvs = 0x0002, has_colors = 0x0008, double_precision = 0x2000;

/// A mesh may grow to the larger of these.
constexpr uint64_t always_allowed_bytes = 256 << 20, max_growth = 100;
constexpr uint64_t best_deflate_ratio = 1032;

constexpr const char* export_again = "copy or export the file again";

template <class Number>
Number number_at(std::string_view bytes, uint64_t offset, const std::string& where) {
    if (offset > bytes.size() || bytes.size() - offset < sizeof(Number)) {
        throw Error({where, "the file is cut short, or its table of meshes is damaged", export_again});
    }
    Number number;
    std::memcpy(&number, bytes.data() + offset, sizeof(Number));
    return number;
}

/// The zlib stream of a mesh, and perhaps what follows it. The first needs no table.
std::string_view stream_of_mesh(std::string_view bytes, uint32_t index, uint16_t version, const std::string& where) {
    if (index == 0) return bytes.substr(4);
    const uint64_t table_end = bytes.size() - sizeof(uint32_t);
    const auto count = number_at<uint32_t>(bytes, table_end, where);
    if (index >= count) {
        throw Error({where, fmt::format("there is no mesh {} among its {}", index, count), "correct \"shape_index\""});
    }
    const auto offset_of = [&](uint32_t mesh) -> uint64_t {
        const uint64_t from_end = count - mesh;
        if (from_end == 0) return table_end;
        return version == 3 ? number_at<uint32_t>(bytes, table_end - from_end * sizeof(uint32_t), where)
                            : number_at<uint64_t>(bytes, table_end - from_end * sizeof(uint64_t), where);
    };
    const uint64_t start = offset_of(index), end = offset_of(index + 1);
    if (number_at<uint32_t>(bytes, start, where) != number_at<uint32_t>(bytes, 0, where) || end < start + 4) {
        throw Error({where, "its table of meshes is damaged", export_again});
    }
    return bytes.substr(start + 4, end - start - 4);
}

class Inflater {
public:
    Inflater(std::string_view compressed, const std::string& where) : where_(where) {
        stream_.next_in = reinterpret_cast<const Bytef*>(compressed.data());
        stream_.avail_in = static_cast<uInt>(std::min<size_t>(compressed.size(), std::numeric_limits<uInt>::max()));
        if (inflateInit(&stream_) != Z_OK) throw std::bad_alloc();
    }
    Inflater(const Inflater&) = delete;
    Inflater& operator=(const Inflater&) = delete;
    ~Inflater() { inflateEnd(&stream_); }

    /// The array grows as data arrives, so a false count allocates little.
    template <class Item>
    std::vector<Item> array(uint64_t count) {
        std::vector<Item> items;
        while (items.size() < count) {
            const size_t first = items.size(), more = std::min<uint64_t>(count - first, 1 << 20);
            items.resize(first + more);
            fill(&items[first], more * sizeof(Item));
        }
        return items;
    }

    template <class Item>
    Item one() {
        return array<Item>(1).front();
    }

    /// Reads on to the checksum, which is all that shows most damage.
    void finish() {
        char more = 0;
        stream_.next_out = reinterpret_cast<Bytef*>(&more);
        stream_.avail_out = 1;
        if (inflate(&stream_, Z_FINISH) != Z_STREAM_END) fail();
    }

private:
    [[noreturn]] void fail() const {
        throw Error({where_, "the compressed mesh is cut short or damaged", export_again});
    }

    void fill(void* destination, size_t size) {
        stream_.next_out = static_cast<Bytef*>(destination);
        stream_.avail_out = static_cast<uInt>(size);
        const int status = inflate(&stream_, Z_SYNC_FLUSH);
        if (stream_.avail_out > 0 || (status != Z_OK && status != Z_STREAM_END)) fail();
    }

    z_stream stream_{};
    const std::string& where_;
};

template <int size>
std::vector<glm::vec<size, float>> read_vectors(Inflater& inflater, uint64_t count, uint32_t flags,
                                                const std::string& where) {
    using Vector = glm::vec<size, float>;
    std::vector<Vector> vectors;
    if ((flags & double_precision) != 0) {
        for (const auto& wide : inflater.array<glm::vec<size, double>>(count)) vectors.emplace_back(wide);
    } else {
        vectors = inflater.array<Vector>(count);
    }
    for (size_t i = 0; i < vectors.size(); ++i) {
        if (glm::all(glm::lessThanEqual(glm::abs(vectors[i]), Vector(max_coordinate)))) continue;
        throw Error({where, fmt::format("vertex {} has a number that is not finite, or is too large", i)});
    }
    return vectors;
}

void check_counts(uint64_t vertices, uint64_t triangles, uint32_t flags, size_t compressed, const std::string& where) {
    const auto if_set = [&](uint32_t flag, int value) { return (flags & flag) != 0 ? value : 0; };
    const int numbers = 3 + if_set(has_normals, 3) + if_set(has_uvs, 2) + if_set(has_colors, 3);
    const double bytes = static_cast<double>(vertices) * numbers * (4 + if_set(double_precision, 4)) +
                         static_cast<double>(triangles) * sizeof(glm::uvec3);
    const uint64_t most =
        std::min(best_deflate_ratio * compressed, std::max(always_allowed_bytes, max_growth * compressed));
    if (bytes <= static_cast<double>(most)) return;
    throw Error({where,
                 fmt::format("its counts are too large: {} vertices and {} triangles from {}", vertices, triangles,
                             format_bytes(compressed)),
                 export_again});
}

void skip_name(Inflater& inflater, const std::string& where) {
    constexpr int longest_name = 1 << 16;
    for (int length = 0; inflater.one<char>() != '\0'; ++length) {
        if (length == longest_name) throw Error({where, "the mesh's name does not end"});
    }
}

}  // namespace

Mesh read_serialized_mesh(std::string_view bytes, uint32_t index, const std::string& file) {
    const auto version = number_at<uint16_t>(bytes, 2, file);
    if (number_at<uint16_t>(bytes, 0, file) != signature)
        throw Error({file, "this is not a serialized mesh", "check the shape's type"});
    if (version != 3 && version != 4) {
        throw Error({file, fmt::format("version {} of the format is not supported", version), "save it as PLY"});
    }
    const std::string_view compressed = stream_of_mesh(bytes, index, version, file);

    const std::string where = fmt::format("{}: mesh {}", file, index);
    Inflater inflater(compressed, where);
    const auto flags = inflater.one<uint32_t>();
    if (version == 4) skip_name(inflater, where);
    const auto vertices = inflater.one<uint64_t>(), triangles = inflater.one<uint64_t>();
    check_counts(vertices, triangles, flags, compressed.size(), where);

    Mesh mesh;
    mesh.positions = read_vectors<3>(inflater, vertices, flags, where);
    if ((flags & has_normals) != 0) mesh.normals = read_vectors<3>(inflater, vertices, flags, where);
    if ((flags & has_uvs) != 0) mesh.uvs[0] = read_vectors<2>(inflater, vertices, flags, where);
    if ((flags & has_colors) != 0) {
        for (const glm::vec3 color : read_vectors<3>(inflater, vertices, flags, where)) {
            mesh.colors.emplace_back(glm::max(color, 0.0f), 1);
        }
    }
    mesh.triangles = inflater.array<glm::uvec3>(triangles);
    inflater.finish();
    for (size_t i = 0; i < mesh.triangles.size(); ++i) {
        const glm::uvec3 corners = mesh.triangles[i];
        if (std::max({corners.x, corners.y, corners.z}) < vertices) continue;
        throw Error({where, fmt::format("triangle {} refers to a vertex beyond the {} that there are", i, vertices)});
    }
    return mesh;
}

}  // namespace tintype::mitsuba
