#include "import/gltf/draco.h"

#include <draco/compression/decode.h>

namespace tintype::gltf {
namespace {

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

DracoMesh decode_draco(Document& document, const Json& primitive) {
    const Json extension = primitive.extension("KHR_draco_mesh_compression");
    const std::string_view bytes = document.view_bytes(extension["bufferView"]);
    draco::DecoderBuffer buffer;
    buffer.Init(bytes.data(), bytes.size());
    const auto decoded = draco::Decoder().DecodeMeshFromBuffer(&buffer);
    if (!decoded.ok()) extension.fail("the Draco data is damaged (" + decoded.status().error_msg_string() + ")");
    draco::Mesh& mesh = *decoded.value();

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
