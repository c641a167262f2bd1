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
#include "scene/mesh_ops.h"

// Each mesh is a four-byte header and a zlib stream. The file ends with the offset of each mesh, then their number.

namespace tintype::mitsuba {
namespace {

static_assert(std::endian::native == std::endian::little);

constexpr uint16_t signature = 0x041c;
constexpr uint32_t has_normals = 0x0001, has_uvs = 0x0002, has_colors = 0x0008, double_precision = 0x2000;

/// A file may grow to the larger of these.
constexpr uint64_t always_allowed_bytes = 256 << 20, max_growth = 100;

template <class Number>
Number number_at(std::string_view bytes, uint64_t offset, const std::string& where) {
    if (offset > bytes.size() || bytes.size() - offset < sizeof(Number)) {
        throw Error({where, "the file is cut short, or its table of meshes is damaged"});
    }
    Number number;
    std::memcpy(&number, bytes.data() + offset, sizeof(Number));
    return number;
}

uint64_t offset_of_mesh(std::string_view bytes, uint32_t index, uint16_t version, const std::string& where) {
    if (index == 0) return 0;
    const uint64_t table_end = bytes.size() - sizeof(uint32_t);
    const auto count = number_at<uint32_t>(bytes, table_end, where);
    if (index >= count) {
        throw Error({where, fmt::format("there is no mesh {} among its {}", index, count), "correct \"shape_index\""});
    }
    const uint64_t from_end = count - index;
    return version == 3 ? number_at<uint32_t>(bytes, table_end - from_end * sizeof(uint32_t), where)
                        : number_at<uint64_t>(bytes, table_end - from_end * sizeof(uint64_t), where);
}

class Inflater {
public:
    Inflater(std::string_view compressed, const std::string& where) : where_(where) {
        stream_.next_in = reinterpret_cast<const Bytef*>(compressed.data());
        stream_.avail_in = static_cast<uInt>(std::min<size_t>(compressed.size(), std::numeric_limits<uInt>::max()));
        allowance_ = std::max(always_allowed_bytes, max_growth * compressed.size());
        if (inflateInit(&stream_) != Z_OK) throw std::bad_alloc();
    }
    Inflater(const Inflater&) = delete;
    Inflater& operator=(const Inflater&) = delete;
    ~Inflater() { inflateEnd(&stream_); }

    /// The array grows as data arrives, so a false count allocates little.
    template <class Item>
    std::vector<Item> array(uint64_t count) {
        if (count > allowance_ / sizeof(Item)) throw Error({where_, "its counts are too large for a file of its size"});
        allowance_ -= count * sizeof(Item);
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

private:
    void fill(void* destination, size_t size) {
        stream_.next_out = static_cast<Bytef*>(destination);
        stream_.avail_out = static_cast<uInt>(size);
        const int status = inflate(&stream_, Z_SYNC_FLUSH);
        if (stream_.avail_out > 0 || (status != Z_OK && status != Z_STREAM_END)) {
            throw Error({where_, "the compressed mesh is cut short or damaged"});
        }
    }

    z_stream stream_{};
    uint64_t allowance_;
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

void skip_name(Inflater& inflater, const std::string& where) {
    constexpr int longest_name = 1 << 16;
    for (int length = 0; inflater.one<char>() != '\0'; ++length) {
        if (length == longest_name) throw Error({where, "the mesh's name does not end"});
    }
}

}  // namespace

Mesh read_serialized_mesh(std::string_view bytes, uint32_t index, const std::string& where) {
    const auto version = number_at<uint16_t>(bytes, 2, where);
    if (number_at<uint16_t>(bytes, 0, where) != signature) throw Error({where, "this is not a serialized mesh"});
    if (version != 3 && version != 4) {
        throw Error({where, fmt::format("version {} of the format is not supported", version), "save it as PLY"});
    }
    const uint64_t offset = offset_of_mesh(bytes, index, version, where);
    if (number_at<uint32_t>(bytes, offset, where) != number_at<uint32_t>(bytes, 0, where)) {
        throw Error({where, "its table of meshes is damaged"});
    }

    Inflater inflater(bytes.substr(offset + 4), where);
    const auto flags = inflater.one<uint32_t>();
    if (version == 4) skip_name(inflater, where);
    const auto vertices = inflater.one<uint64_t>(), triangles = inflater.one<uint64_t>();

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
    for (size_t i = 0; i < mesh.triangles.size(); ++i) {
        const glm::uvec3 corners = mesh.triangles[i];
        if (std::max({corners.x, corners.y, corners.z}) < vertices) continue;
        throw Error({where, fmt::format("triangle {} refers to a vertex beyond the {} that there are", i, vertices)});
    }
    return mesh;
}

}  // namespace tintype::mitsuba
