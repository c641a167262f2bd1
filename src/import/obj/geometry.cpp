#include "import/obj/geometry.h"

#include <fmt/core.h>

#include <algorithm>
#include <charconv>
#include <map>
#include <numeric>
#include <set>
#include <utility>

#include "core/files.h"
#include "core/text.h"
#include "image/image.h"
#include "import/obj/statements.h"
#include "scene/geometry/mesh_ops.h"

// The file is read twice, vertices first: a face can then be checked and triangulated on its own line, even if it
// comes before its vertices.

namespace tintype::obj {
namespace {

constexpr glm::vec3 no_color{-1};

double read_attribute(Statements& line, Warnings& warnings) {
    if (const std::optional<double> value = line.number_if_finite()) return *value;
    warnings.add({line.where(), "some normals or texture coordinates are not finite and are read as 0", ""});
    return 0;
}

/// What may follow x, y and z: a weight, which only curves use, or a colour.
glm::vec3 read_color(Statements& line, Warnings& warnings) {
    glm::vec3 color;
    bool finite = true;
    for (int i = 0; i < 3; ++i) {
        if (!line.has_word()) return no_color;
        const std::optional<double> value = line.number_if_finite();
        finite = finite && value;
        color[i] = std::max(value.value_or(0), 0.0);
    }
    if (!finite) warnings.add({line.where(), "some vertex colours are not finite and are read as 0", ""});
    return color;
}

/// ZBrush paints the vertices in comments: after each #MRGB come the mask, red, green and blue of some, in hexadecimal.
std::vector<glm::vec3> read_polypaint(std::string_view text) {
    constexpr std::string_view mark = "#MRGB";
    constexpr size_t digits = 8;
    std::vector<glm::vec3> colors;
    for (size_t at = text.find(mark); at != std::string_view::npos; at = text.find(mark, at)) {
        const size_t before = text.substr(0, at).find_last_not_of(" \t");
        const bool starts_line = before == std::string_view::npos || text[before] == '\n' || text[before] == '\r';
        at = std::min(text.find_first_not_of(" \t", at + mark.size()), text.size());
        for (; starts_line && at + digits <= text.size(); at += digits) {
            uint32_t bits = 0;
            const char* const end = text.data() + at + digits;
            if (std::from_chars(text.data() + at, end, bits, 16).ptr != end) break;
            const auto channel = [&](int shift) {
                return srgb_to_linear(static_cast<float>(bits >> shift & 0xff) / 255);
            };
            colors.emplace_back(channel(16), channel(8), channel(0));
        }
    }
    return colors;
}

void apply_polypaint(Geometry& geometry, std::vector<glm::vec3> paint, const std::string& file, Warnings& warnings) {
    if (paint.empty() || !geometry.colors.empty()) return;
    if (paint.size() != geometry.positions.size()) {
        warnings.add({file,
                      fmt::format("the #MRGB paint is for {} vertices and there are {}, so it is left out",
                                  paint.size(), geometry.positions.size()),
                      "export the model from ZBrush again"});
        return;
    }
    geometry.colors = std::move(paint);
    warnings.note(Correction::obj_polypaint);
}

/// Exporters write sRGB, from 0 to 1 or to 255.
void decode_colors(std::vector<glm::vec3>& colors) {
    const bool bytes = std::ranges::any_of(colors, [](glm::vec3 c) { return std::max({c.r, c.g, c.b}) >= 2; });
    for (glm::vec3& color : colors) {
        for (int i = 0; i < 3; ++i) {
            color[i] = color[i] < 0 ? 1 : srgb_to_linear(std::min(bytes ? color[i] / 255 : color[i], 1.0f));
        }
    }
}

Geometry read_vertices(Statements line, Warnings& warnings) {
    Geometry geometry;
    std::vector<glm::dvec3> positions;
    while (line.next()) {
        if (line.keyword() == "v") {
            positions.push_back(glm::dvec3{line.number(), line.number(), line.number()});
            if (const glm::vec3 color = read_color(line, warnings); color != no_color) {
                geometry.colors.resize(positions.size(), no_color);
                geometry.colors.back() = color;
            }
        } else if (line.keyword() == "vt") {
            const double u = read_attribute(line, warnings);
            geometry.uvs.emplace_back(u, line.has_word() ? read_attribute(line, warnings) : 0);
        } else if (line.keyword() == "vn") {
            glm::vec3& normal = geometry.normals.emplace_back();
            for (int i = 0; i < 3; ++i) normal[i] = read_attribute(line, warnings);
        }
    }
    if (!geometry.colors.empty()) geometry.colors.resize(positions.size(), no_color);
    decode_colors(geometry.colors);
    NarrowedPositions narrowed = narrow_positions(positions);
    geometry.positions = std::move(narrowed.positions);
    geometry.offset = narrowed.offset;
    return geometry;
}

/// Names may hold spaces, so the list is split after each ".mtl".
std::vector<std::string_view> split_libraries(std::string_view list) {
    const std::string lowered = lower_case(list);
    std::vector<std::string_view> names;
    size_t start = 0;
    for (size_t end = 1; end <= list.size(); ++end) {
        const std::string_view so_far = std::string_view(lowered).substr(0, end);
        const bool at_gap = end < list.size() && (list[end] == ' ' || list[end] == '\t');
        if (end == list.size() || (at_gap && (so_far.ends_with(".mtl") || so_far.ends_with(".mtl\"")))) {
            names.push_back(unquote(trim(list.substr(start, end - start))));
            start = end;
        }
    }
    return names;
}

class FaceReader {
public:
    FaceReader(Statements line, Geometry& geometry, Warnings& warnings)
        : line_(std::move(line)),
          geometry_(geometry),
          warnings_(warnings),
          positions_{"vertex", geometry.positions.size()},
          uvs_{"texture coordinate", geometry.uvs.size()},
          normals_{"normal", geometry.normals.size()} {}

    void read() {
        while (line_.next()) {
            const std::string_view keyword = line_.keyword();
            if (keyword == "f" || keyword == "fo") {
                read_face();
            } else if (keyword == "v") {
                ++positions_.so_far;
            } else if (keyword == "vt") {
                ++uvs_.so_far;
            } else if (keyword == "vn") {
                ++normals_.so_far;
            } else if (keyword == "s") {
                const std::string group = lower_case(line_.word());
                smoothing_group_ = static_cast<uint32_t>(parse_integer(group).value_or(group == "on" ? 1 : 0));
            } else if (keyword == "mtllib") {
                add_libraries();
            } else if (keyword == "o" || keyword == "g" || keyword == "usemtl") {
                change_part();
            } else {
                skip_statement();
            }
        }
    }

private:
    struct List {
        std::string_view item;
        size_t total = 0, so_far = 0;
    };

    void add_libraries() {
        for (const std::string_view name : split_libraries(line_.name())) {
            if (libraries_.emplace(name).second) geometry_.libraries.push_back({std::string(name), line_.where()});
        }
    }

    void change_part() {
        const std::string name = line_.label(warnings_);
        if (line_.keyword() == "usemtl") {
            material_ = {name, line_.where()};
        } else if (line_.keyword() == "g") {
            group_ = name;
        } else {
            object_ = name;
            group_.clear();
        }
        part_ = nullptr;
    }

    Part& current_part() {
        if (part_ != nullptr) return *part_;
        const std::string name = object_.empty()                       ? group_
                                 : group_.empty() || group_ == object_ ? object_
                                                                       : object_ + "/" + group_;
        Part*& known = parts_[{name, material_.name}];
        if (known == nullptr) known = &geometry_.parts.emplace_back(Part{name, material_});
        part_ = known;
        return *part_;
    }

    void skip_statement() {
        const auto among = [&](std::initializer_list<std::string_view> keywords) {
            return std::ranges::count(keywords, line_.keyword()) > 0;
        };
        if (among({"l", "p"})) {
            warn("lines and points have no surface and are left out");
        } else if (among({"vp", "cstype", "deg", "bmat", "step", "curv", "curv2", "surf", "parm", "trim", "hole",
                          "scrv", "sp", "end", "con", "ctech", "stech", "mg"})) {
            warn("free-form curves and surfaces are left out", "export them as polygons");
        } else if (!among({"bevel", "c_interp", "d_interp", "lod"}) && !std::exchange(met_unknown_, true)) {
            warn(fmt::format("unknown statements, such as {}, are ignored", quote(line_.keyword())));
        }
    }

    /// Counts from 1, or backwards from the items read so far.
    uint32_t resolve(int64_t index, const List& list) const {
        const int64_t resolved = index > 0 ? index - 1 : static_cast<int64_t>(list.so_far) + index;
        if (index != 0 && resolved >= 0 && std::cmp_less(resolved, list.total)) return static_cast<uint32_t>(resolved);
        if (index == 0) throw line_.error("the face refers to vertex 0", "count vertices from 1");
        throw line_.error(
            fmt::format("the face refers to {} {}, but {} {}", list.item, index,
                        index > 0 ? "the file has" : "it follows only", index > 0 ? list.total : list.so_far),
            "check that the file is complete");
    }

    uint32_t resolve_attribute(int64_t index, const List& list) {
        if (index == 0) return none;
        if (list.total > 0) return resolve(index, list);
        if (!std::exchange(met_dangling_, true)) warn(fmt::format("faces refer to {}s, but there are none", list.item));
        return none;
    }

    /// "v", "v/vt", "v//vn" or "v/vt/vn".
    Corner read_corner() {
        const std::string_view word = line_.word();
        const char *at = word.data(), *const end = word.data() + word.size();
        std::array<int64_t, 3> indices{};
        for (int64_t& index : indices) {
            if (at != end && *at == '+') ++at;
            const auto [stop, failure] = std::from_chars(at, end, index);
            if (failure == std::errc{}) at = stop;
            if (at == end || *at != '/') break;
            ++at;
        }
        if (at != end && *at != '#') {
            throw line_.error(quote(word) + " is not a face's corner",
                              "write v, v/vt, v//vn or v/vt/vn in whole numbers");
        }
        return {resolve(indices[0], positions_), resolve_attribute(indices[1], uvs_),
                resolve_attribute(indices[2], normals_)};
    }

    void read_face() {
        corners_.clear();
        while (line_.has_word()) corners_.push_back(read_corner());
        if (corners_.size() < 3) {
            warn("faces with fewer than three corners are left out", "check that the file is complete");
        } else if (corners_.size() == 3) {
            add_triangle({0, 1, 2});
        } else {
            add_polygon();
        }
    }

    void add_triangle(glm::uvec3 t) {
        current_part().triangles.push_back({{corners_[t.x], corners_[t.y], corners_[t.z]}, smoothing_group_});
    }

    void add_polygon() {
        outline_.clear();
        for (const Corner& corner : corners_) outline_.push_back(geometry_.positions[corner.position]);
        in_order_.resize(corners_.size());
        std::iota(in_order_.begin(), in_order_.end(), 0);
        pieces_.clear();
        // A twisted quad seems to cross itself from some side, but either diagonal is a fair reading of it.
        if (!triangulate(outline_, in_order_, pieces_) && corners_.size() > 4) {
            warn("some faces cross themselves or are too intricate, so their triangles are a guess",
                 "triangulate the model when exporting it");
        }
        for (const glm::uvec3 piece : pieces_) add_triangle(piece);
    }

    void warn(std::string cause, std::string fix = "") {
        warnings_.add({line_.where(), std::move(cause), std::move(fix)});
    }

    Statements line_;
    Geometry& geometry_;
    Warnings& warnings_;
    List positions_, uvs_, normals_;
    bool met_unknown_ = false, met_dangling_ = false;

    std::set<std::string> libraries_;
    std::string object_, group_;
    Reference material_;
    uint32_t smoothing_group_ = 0;
    std::map<std::pair<std::string, std::string>, Part*> parts_;  // by name and material
    Part* part_ = nullptr;                                        // null until a face needs it

    // Kept between faces to save allocating them.
    std::vector<Corner> corners_;
    std::vector<glm::vec3> outline_;
    std::vector<uint32_t> in_order_;
    std::vector<glm::uvec3> pieces_;
};

}  // namespace

Geometry read_geometry(const fs::path& file, Polypaint paint, Warnings& warnings) {
    const std::string text = read_text_file(file);
    if (text.empty()) throw Error({file.string(), "the file is empty", "copy or export it again"});
    const Statements start(text, file.string());
    Geometry geometry = read_vertices(start, warnings);
    if (paint == Polypaint::read) apply_polypaint(geometry, read_polypaint(text), file.string(), warnings);
    FaceReader(start, geometry, warnings).read();
    if (geometry.parts.empty()) {
        throw Error({file.string(), "there are no faces in this file",
                     geometry.positions.empty() ? "check that it is a Wavefront OBJ model" : "export it as polygons"});
    }
    return geometry;
}

}  // namespace tintype::obj
