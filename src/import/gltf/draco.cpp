#include "import/gltf/draco.h"

#include <draco/compression/decode.h>
#include <draco/compression/point_cloud/point_cloud_decoder.h>
#include <draco/core/varint_decoding.h>
#include <draco/metadata/metadata_decoder.h>
#include <fmt/core.h>

#include <stdexcept>

#include "import/gltf/limits.h"

namespace tintype::gltf {
namespace {

draco::DecoderBuffer buffer_of(Document& document, const Json& extension) {
    const std::string_view bytes = document.view_bytes(extension["bufferView"]);
    draco::DecoderBuffer buffer;
    buffer.Init(bytes.data(), bytes.size());
    return buffer;
}

struct Counts {
    uint32_t faces = 0, points = 0;
};

/// The numbers that open the connectivity data, as the Draco Bitstream Specification lays them out.
std::optional<Counts> read_counts(draco::DecoderBuffer buffer) {
    draco::DracoHeader header{};
    if (!draco::PointCloudDecoder::DecodeHeader(&buffer, &header).ok()) return std::nullopt;
    const int version = 100 * header.version_major + header.version_minor;
    if (version >= 103 && (header.flags & METADATA_FLAG_MASK) != 0) {
        draco::GeometryMetadata metadata;
        if (!draco::MetadataDecoder().DecodeGeometryMetadata(&buffer, &metadata)) return std::nullopt;
    }
    const bool sequential = header.encoder_method == draco::MESH_SEQUENTIAL_ENCODING;
    const auto read = [&](uint32_t& number) {
        return version < (sequential ? 202 : 200) ? buffer.Decode(&number) : draco::DecodeVarint(&number, &buffer);
    };

    Counts counts;
    uint8_t traversal = 0;
    uint32_t split_points = 0;
    const bool whole = sequential ? read(counts.faces) && read(counts.points)
                                  : buffer.Decode(&traversal) && (version >= 202 || read(split_points)) &&
                                        read(counts.points) && read(counts.faces);
    return whole ? std::optional(counts) : std::nullopt;
}

std::unique_ptr<draco::Mesh> decode(draco::DecoderBuffer buffer, const Json& extension) {
    try {
        auto decoded = draco::Decoder().DecodeMeshFromBuffer(&buffer);
        if (!decoded.ok()) extension.fail("the Draco data is damaged (" + decoded.status().error_msg_string() + ")");
        return std::move(decoded).value();
    } catch (const std::bad_alloc&) {
        extension.fail("the Draco data is damaged, or too large for the memory that is free");
    } catch (const std::logic_error&) {
        extension.fail("the Draco data is damaged");
    }
}

Table read_attribute(draco::Mesh& mesh, const Json& unique_id, const Json& accessor) {
    const int index = mesh.GetAttributeIdByUniqueId(unique_id.integer());
    if (index < 0) unique_id.fail("the Draco data has no such attribute");
    draco::PointAttribute& attribute = *mesh.attribute(index);
    if (accessor["normalized"].boolean(false)) attribute.set_normalized(true);  // encoders often leave it out

    Table table{.width = accessor_width(accessor, {"VEC4", "VEC3", "VEC2", "SCALAR"})};
    table.values.resize(mesh.num_points() * table.width);
    for (uint32_t point = 0; point < mesh.num_points(); ++point) {
        const draco::AttributeValueIndex value = attribute.mapped_index(draco::PointIndex(point));
        if (value.value() >= attribute.size() ||
            !attribute.ConvertValue(value, static_cast<int8_t>(table.width), &table.values[point * table.width])) {
            unique_id.fail("the Draco data is damaged");
        }
    }
    return table;
}

}  // namespace

uint64_t count_draco_triangles(Document& document, const Json& primitive) {
    const Json extension = primitive.extension("KHR_draco_mesh_compression");
    const draco::DecoderBuffer buffer = buffer_of(document, extension);
    const std::optional<Counts> counts = read_counts(buffer);
    if (!counts) extension.fail("the Draco data is damaged: it has no header");

    const uint64_t bytes = buffer.remaining_size(), triangles = std::max(counts->faces, counts->points / 3);
    if (triangles > std::max(always_allowed_draco_triangles, max_draco_triangles_per_byte * bytes)) {
        extension.fail(fmt::format("{} bytes of Draco data cannot hold {} triangles and {} vertices", bytes,
                                   counts->faces, counts->points));
    }
    return triangles;
}

DracoMesh decode_draco(Document& document, const Json& primitive) {
    const Json extension = primitive.extension("KHR_draco_mesh_compression");
    const std::unique_ptr<draco::Mesh> decoded = decode(buffer_of(document, extension), extension);
    draco::Mesh& mesh = *decoded;

    DracoMesh result;
    result.indices.reserve(size_t{3} * mesh.num_faces());
    for (draco::FaceIndex face(0); face < mesh.num_faces(); ++face) {
        for (const draco::PointIndex& corner : mesh.face(face)) result.indices.push_back(corner.value());
    }
    for (const std::string& name : extension["attributes"].keys()) {
        const Json reference = primitive["attributes"][name];
        if (!reference || name.starts_with('_')) continue;  // an application's own data
        const Json accessor = document["accessors"].follow(reference);
        result.attributes[name] = read_attribute(mesh, extension["attributes"][name], accessor);
    }
    return result;
}

}  // namespace tintype::gltf
