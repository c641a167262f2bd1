#pragma once

#include "import/gltf/materials.h"
#include "import/gltf/skin.h"

namespace tintype::gltf {

struct Deformation {
    std::vector<double> morph_weights;
    const Skeleton* skeleton = nullptr;
};

/// At least as many as read_primitive gives, found without making any.
uint64_t count_triangles(Document& document, const Json& primitive);

/// Whether the mesh of a primitive is posed by the skeleton, and so lies in its space and not in the node's.
bool is_skinned(const Json& primitive, const Deformation& deformation);

/// For the lines of every primitive of a mesh. Unset if it has none, or does not give its extent.
std::optional<double> line_width_of(const Document& document, const Json& mesh);

struct StrokeWidths {
    std::optional<double> of_points, of_lines;  // unset to suit the primitive
};

/// A primitive's triangles, posed, with what `needs` asks for. It has tangents only if the file stores them. Points
/// and lines become beads and tubes.
Mesh read_primitive(Document& document, const Json& primitive, const VertexNeeds& needs, const Deformation& deformation,
                    StrokeWidths widths, Warnings& warnings);

}  // namespace tintype::gltf
