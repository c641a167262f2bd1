// STEP and IGES, through OpenCASCADE. Each part is tessellated once, however often an assembly places it.

#include <BRepBndLib.hxx>
#include <BRepMesh_IncrementalMesh.hxx>
#include <Bnd_Box.hxx>
#include <IGESCAFControl_Reader.hxx>
#include <Message_ProgressIndicator.hxx>
#include <RWMesh_FaceIterator.hxx>
#include <STEPCAFControl_Reader.hxx>
#include <Standard_Failure.hxx>
#include <TDataStd_Name.hxx>
#include <TDocStd_Document.hxx>
#include <XCAFApp_Application.hxx>
#include <XCAFDoc_ShapeTool.hxx>
#include <XCAFPrs.hxx>
#include <XCAFPrs_DocumentExplorer.hxx>
#include <algorithm>
#include <glm/ext/matrix_transform.hpp>
#include <iostream>
#include <map>
#include <stdexcept>

#include "converters/handover.h"

namespace tintype::converters {
namespace {

using Document = opencascade::handle<TDocStd_Document>;

/// Linear RGBA. Unset where the file gives none.
using Color = std::optional<std::array<float, 4>>;

// How far the triangles may stray: as a share of the part's size, and in radians between neighbours.
constexpr double linear_tolerance = 5e-4, angular_tolerance = 0.25;

const glm::dmat4 millimetres_z_up(1e-3, 0, 0, 0, 0, 0, -1e-3, 0, 0, 1e-3, 0, 0, 0, 0, 0, 1);

/// Prints a dot at each step of a long task, so that it is not taken to hang.
class Heartbeat final : public Message_ProgressIndicator {
    void Show(const Message_ProgressScope& /*scope*/, Standard_Boolean /*is_forced*/) override {
        std::cout << '.' << std::flush;
    }
};

IFSelect_ReturnStatus parse(IGESCAFControl_Reader& reader, const std::string& file) {
    return reader.ReadFile(file.c_str());
}

IFSelect_ReturnStatus parse(STEPCAFControl_Reader& reader, const std::string& file) {
    std::ifstream text(file, std::ios::binary);
    if (text.peek() == 0xef) text.ignore(3);  // a byte-order mark
    return reader.ChangeReader().ReadStream(file.c_str(), text);
}

template <class Reader>
Document read_with(const std::string& file) {
    Document document;
    XCAFApp_Application::GetApplication()->NewDocument("BinXCAF", document);
    Reader reader;
    if (parse(reader, file) != IFSelect_RetDone) throw std::runtime_error("it is damaged, or of another format");
    if (!reader.Transfer(document, Heartbeat().Start())) throw std::runtime_error("it has no shapes");
    return document;
}

std::string name_of(const TDF_Label& label) {
    opencascade::handle<TDataStd_Name> name;
    return label.FindAttribute(TDataStd_Name::GetID(), name) ? TCollection_AsciiString(name->Get()).ToCString() : "";
}

glm::dvec3 to_vector(const gp_XYZ& value) { return {value.X(), value.Y(), value.Z()}; }

glm::dmat4 to_matrix(const gp_Trsf& transform) {
    glm::dmat4 matrix(1);
    for (int i = 0; i < 12; ++i) matrix[i / 3][i % 3] = transform.Value(i % 3 + 1, i / 3 + 1);
    return matrix;
}

Color color_of(const XCAFPrs_Style& style) {
    if (!style.IsSetColorSurf()) return std::nullopt;
    const NCollection_Vec4<float>& color = style.GetColorSurfRGBA();
    return std::array{color.r(), color.g(), color.b(), color.a()};
}

Color color_of_whole(const TDF_Label& part, const TopoDS_Shape& shape) {
    XCAFPrs_IndexedDataMapOfShapeStyle styles;
    XCAFPrs::CollectStyleSettings(part, TopLoc_Location(), styles);
    return styles.Contains(shape) ? color_of(styles.FindFromKey(shape)) : std::nullopt;
}

struct Triangles {
    std::vector<glm::vec3> positions, normals;
    std::vector<uint32_t> corners;

    void add(const RWMesh_FaceIterator& face, glm::dvec3 center) {
        const auto first = static_cast<int>(positions.size()) - face.NodeLower();
        for (int node = face.NodeLower(); node <= face.NodeUpper(); ++node) {
            positions.emplace_back(to_vector(face.NodeTransformed(node).XYZ()) - center);
            normals.emplace_back(face.HasNormals() ? to_vector(face.NormalTransformed(node).XYZ()) : glm::dvec3(0));
        }
        for (int triangle = face.ElemLower(); triangle <= face.ElemUpper(); ++triangle) {
            for (int i = 1; i <= 3; ++i) corners.push_back(first + face.TriangleOriented(triangle).Value(i));
        }
    }
};

struct Part {
    glm::dvec3 center{0};  // which its positions are measured from, so that they round well
    Color color;
    std::map<Color, size_t> meshes;  // a face with no colour of its own takes that of the instance, or else the part's
};

Part tessellate(const TDF_Label& label, Handover& handover) {
    const TopoDS_Shape shape = XCAFDoc_ShapeTool::GetShape(label);
    Bnd_Box box;
    BRepBndLib::Add(shape, box);
    if (box.IsVoid() || box.IsOpen()) return {};
    IMeshTools_Parameters tolerances;
    tolerances.Deflection = linear_tolerance * std::sqrt(box.SquareExtent());
    tolerances.Angle = angular_tolerance;
    tolerances.InParallel = true;
    const BRepMesh_IncrementalMesh mesher(shape, tolerances, Heartbeat().Start());

    Part part{.center = to_vector(box.CornerMin().XYZ() + box.CornerMax().XYZ()) / 2.0};
    std::map<Color, Triangles> by_color;
    int drawn = 0, faces = 0;
    part.color = color_of_whole(label, shape);
    for (RWMesh_FaceIterator face(label, TopLoc_Location(), true); face.More(); face.Next(), ++drawn) {
        const Color color = color_of(face.FaceStyle());
        by_color[color == part.color ? std::nullopt : color].add(face, part.center);
    }
    for (TopExp_Explorer face(shape, TopAbs_FACE); face.More(); face.Next()) ++faces;
    if (drawn < faces) handover.warn("faces that cannot be tessellated are left out");
    if (faces == 0) handover.warn("curves and points are left out");

    for (const auto& [color, triangles] : by_color) {
        part.meshes[color] =
            handover.add_mesh({{"positions", handover.store(triangles.positions)},
                               {"normals", {{"values", handover.store(triangles.normals)}}},
                               {"corners", handover.store(triangles.corners)},
                               {"sizes", handover.store(std::vector<uint32_t>(triangles.corners.size() / 3, 3))}});
    }
    return part;
}

Json describe(const Color& color) {
    if (!color) return {{"name", "default"}, {"placeholder", true}};
    const auto [red, green, blue, alpha] = *color;
    const TCollection_AsciiString name = Quantity_Color::ColorToHex({red, green, blue, Quantity_TOC_RGB});
    return {{"name", name.ToCString()},
            {"color", {{"value", {red, green, blue}}}},
            {"roughness", {{"value", {0.4, 0.4, 0.4}}}},
            {"opacity", {{"value", {alpha, alpha, alpha}}}}};
}

void add_assembly(const Document& document, Handover& handover) {
    NCollection_DataMap<TopoDS_Shape, Part, TopTools_ShapeMapHasher> parts;
    std::map<Color, size_t> materials;
    for (XCAFPrs_DocumentExplorer leaf(document, XCAFPrs_DocumentExplorerFlags_OnlyLeafNodes); leaf.More();
         leaf.Next()) {
        const XCAFPrs_DocumentNode& node = leaf.Current();
        if (!node.Style.IsVisible()) continue;
        const TopoDS_Shape shape = XCAFDoc_ShapeTool::GetShape(node.RefLabel);
        if (!parts.IsBound(shape)) parts.Bind(shape, tessellate(node.RefLabel, handover));
        const Part& part = parts.Find(shape);
        const glm::dmat4 matrix =
            glm::translate(millimetres_z_up * to_matrix(node.Location.Transformation()), part.center);
        for (const auto& [own, mesh] : part.meshes) {
            const Color color = own ? own : node.Style.IsSetColorSurf() ? color_of(node.Style) : part.color;
            if (!materials.contains(color)) materials[color] = handover.add("materials", describe(color));
            handover.add("objects", {{"name", name_of(node.RefLabel)},
                                     {"mesh", mesh},
                                     {"material", materials[color]},
                                     {"matrices", handover.store(std::array{matrix})}});
        }
    }
}

void convert(const Request& request, Handover& handover) {
    const char last = request.file.back();  // of .iges and .igs, or of .step and .stp
    try {
        add_assembly(last == 's' || last == 'S' ? read_with<IGESCAFControl_Reader>(request.file)
                                                : read_with<STEPCAFControl_Reader>(request.file),
                     handover);
    } catch (const Standard_Failure& failure) {
        throw std::runtime_error(failure.GetMessageString());
    }
}

}  // namespace
}  // namespace tintype::converters

int main(int count, char** arguments) {
    return tintype::converters::run_converter(std::span(arguments, count), tintype::converters::convert);
}
