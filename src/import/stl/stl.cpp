#include <fmt/core.h>

#include <bit>
#include <cmath>
#include <numeric>

#include "core/decode_text.h"
#include "core/text.h"
#include "import/formats.h"
#include "import/gzip.h"
#include "import/word_reader.h"
#include "scene/geometry/mesh_ops.h"

namespace tintype {
namespace {

constexpr size_t title_bytes = 80, header_bytes = 84, facet_bytes = 50;

/// Stored normals are ignored: they are flat by definition, and often zero or wrong.
struct Facets {
    std::vector<glm::dvec3> corners;  // three a triangle
    std::vector<glm::vec4> colors;    // one a corner, or none
};

template <class Unsigned>
Unsigned little_endian(std::string_view bytes, size_t at) {
    Unsigned value = 0;
    for (size_t i = 0; i < sizeof(Unsigned); ++i) value |= Unsigned{static_cast<uint8_t>(bytes[at + i])} << (8 * i);
    return value;
}

bool has_binary_length(std::string_view bytes) {
    return bytes.size() >= header_bytes &&
           bytes.size() == header_bytes + facet_bytes * little_endian<uint32_t>(bytes, title_bytes);
}

/// A binary file's title may begin with "solid" too, but its triangle count matches its size or has a zero byte. Text
/// has those only in UTF-16, or as the padding of its name.
bool is_binary(std::string_view bytes) {
    if (has_binary_length(bytes)) return true;
    if (is_utf16(bytes) || bytes.substr(0, header_bytes).find('\0') == std::string_view::npos) return false;
    return lower_case(bytes.substr(0, 512)).find("outer loop") == std::string::npos;
}

glm::vec4 decode_color(glm::vec3 encoded) { return {srgb_to_linear(encoded), 1}; }

/// Two conventions put five bits a channel in a facet's spare word. Materialise Magics marks its title with "COLOR="
/// and the colour of the whole, has red lowest, and clears bit 15 for a colour; VisCAM has blue lowest and sets it.
std::vector<glm::vec4> read_colors(std::string_view bytes, size_t count) {
    const size_t mark = bytes.substr(0, title_bytes - 3).find("COLOR=");
    const bool magics = mark != std::string_view::npos;
    const auto word_of = [&](size_t facet) {
        return little_endian<uint16_t>(bytes, header_bytes + facet_bytes * (facet + 1) - 2);
    };
    glm::vec3 whole(0.85f);
    for (int i = 0; magics && i < 3; ++i) whole[i] = static_cast<uint8_t>(bytes[mark + 6 + i]) / 255.0f;

    // Many programs write the mark and leave every word zero, which does not mean black.
    bool any_word = false, any_flag = false;
    for (size_t facet = 0; facet < count; ++facet) {
        any_word = any_word || word_of(facet) != 0;
        any_flag = any_flag || word_of(facet) >> 15 != 0;
    }
    if (!magics && !any_flag) return {};

    std::vector<glm::vec4> colors;
    colors.reserve(3 * count);
    for (size_t facet = 0; facet < count; ++facet) {
        const uint16_t word = word_of(facet);
        const glm::vec3 fields = glm::vec3(word & 31, word >> 5 & 31, word >> 10 & 31) / 31.0f;
        const bool has_own = any_word && (word >> 15 == 0) == magics;
        const glm::vec3 own = magics ? fields : glm::vec3(fields.z, fields.y, fields.x);
        colors.insert(colors.end(), 3, decode_color(has_own ? own : whole));
    }
    return colors;
}

Facets read_binary(std::string_view bytes, const std::string& file, Warnings& warnings) {
    if (bytes.size() < header_bytes) throw Error({file, "the file ends inside its header", "copy or export it again"});
    const size_t room = (bytes.size() - header_bytes) / facet_bytes;
    size_t count = little_endian<uint32_t>(bytes, title_bytes);
    if (count > room) {
        throw Error({file, fmt::format("the header promises {} triangles but the file holds {}", count, room),
                     "copy or export it again"});
    }
    if (count == 0) {  // a program that streams its output cannot go back to write the count
        count = room;
        if (bytes.size() > header_bytes + facet_bytes * room) {
            warnings.add({file, "there is part of a triangle at the end, so the file may be cut short", ""});
        }
    }
    if (count < room) warnings.add({file, "data after the last STL triangle is ignored", ""});

    Facets facets{.colors = read_colors(bytes, count)};
    facets.corners.resize(3 * count);
    for (size_t facet = 0; facet < count; ++facet) {
        const size_t first = header_bytes + facet_bytes * facet + 3 * sizeof(float);
        for (int i = 0; i < 9; ++i) {
            const auto value = std::bit_cast<float>(little_endian<uint32_t>(bytes, first + i * sizeof(float)));
            if (!(std::abs(value) <= max_coordinate)) {
                throw Error({fmt::format("{}: triangle {}", file, facet), "a position is not finite, or is beyond 1e18",
                             "repair the mesh"});
            }
            facets.corners[3 * facet + i / 3][i % 3] = value;
        }
    }
    return facets;
}

class AsciiReader {
public:
    AsciiReader(std::string_view text, std::string file) : words_(text), file_(std::move(file)) {}

    Facets read(Warnings& warnings) && {
        bool closed = false;
        for (std::string word; !(word = next_keyword()).empty();) {
            closed = word == "endsolid";
            if (word == "vertex") {
                read_vertex();
            } else if (word == "endloop" || word == "endfacet" || word == "facet") {
                end_loop();
            } else if (word == "normal") {
                for (int i = 0; i < 3; ++i) words_.next_word();
            } else if (word == "solid" || word == "color" || closed) {
                words_.rest_of_line();
            } else if (word != "outer" && word != "loop") {
                throw error(fmt::format("\"{:.40}\" is not a word of STL", word), "check the name, or export it again");
            }
        }
        if (!loop_.empty()) throw error("the file ends inside a facet", "copy or export it again");
        if (guessed_) warnings.add({file_, "a facet crosses itself, so its triangles are a guess", "repair the mesh"});
        if (!closed) warnings.add({file_, "there is no endsolid, so the file may be cut short", ""});
        return std::move(facets_);
    }

private:
    Error error(std::string cause, std::string fix) const {
        return Error({fmt::format("{}:{}", file_, words_.line()), std::move(cause), std::move(fix)});
    }

    /// Some programs write "end loop", "end facet", and "end solid" or just "end" and the name.
    std::string next_keyword() {
        std::string word = lower_case(words_.next_word());
        if (word != "end") return word;
        const std::string what = lower_case(trim(words_.rest_of_line()));
        if (what.empty() && words_.rest().empty()) return "";  // the file may be cut short in any of them
        return what == "loop" || what == "facet" ? word + what : "endsolid";
    }

    void read_vertex() {
        glm::dvec3& corner = loop_.emplace_back();
        for (int axis = 0; axis < 3; ++axis) {
            const std::string_view word = words_.next_word();
            const std::optional<double> value = parse_double(word);
            if (word.empty()) throw error("the file ends inside a facet", "copy or export it again");
            if (!value || std::abs(*value) > max_coordinate) {
                const bool comma = word.find(',') != std::string_view::npos;
                throw error(fmt::format("\"{:.40}\" is not a coordinate", word),
                            comma ? "export with a decimal point, not a decimal comma" : "repair the mesh");
            }
            corner[axis] = *value;
        }
    }

    void end_loop() {
        if (loop_.size() == 3) {
            facets_.corners.insert(facets_.corners.end(), loop_.begin(), loop_.end());
        } else if (loop_.size() > 3) {
            std::vector<uint32_t> polygon(loop_.size());
            std::iota(polygon.begin(), polygon.end(), 0);
            std::vector<glm::uvec3> triangles;
            if (!triangulate(narrow_positions(loop_).positions, polygon, triangles)) guessed_ = true;
            for (const glm::uvec3 triangle : triangles) {
                facets_.corners.insert(facets_.corners.end(),
                                       {loop_[triangle.x], loop_[triangle.y], loop_[triangle.z]});
            }
        } else if (!loop_.empty()) {
            throw error("a facet has fewer than three vertices", "repair the mesh");
        }
        loop_.clear();
    }

    WordReader words_;
    std::string file_;
    std::vector<glm::dvec3> loop_;
    Facets facets_;
    bool guessed_ = false;
};

Facets read_facets(std::string bytes, const std::string& file, Warnings& warnings) {
    if (bytes.empty()) throw Error({file, "the file is empty", "copy or export it again"});
    if (is_binary(bytes)) return read_binary(bytes, file, warnings);
    const std::string text = decode_text(std::move(bytes));
    return AsciiReader(text, file).read(warnings);
}

}  // namespace

Scene import_stl(const fs::path& file, const ImportOptions& /*options*/, Warnings& warnings) {
    const std::string name = file.string();
    Facets facets = read_facets(read_maybe_gzipped(file), name, warnings);
    if (facets.corners.empty()) throw Error({name, "the file has no triangles", "export it again"});

    auto [positions, offset] = narrow_positions(facets.corners);
    Mesh mesh{.positions = std::move(positions), .colors = std::move(facets.colors)};
    mesh.triangles.reserve(mesh.positions.size() / 3);
    for (uint32_t i = 0; i < mesh.positions.size(); i += 3) mesh.triangles.emplace_back(i, i + 1, i + 2);
    Scene scene = single_mesh_scene(file, std::move(mesh), offset);
    scene.conventions.is_z_up = true;  // as CAD programs and printers have it
    return scene;
}

}  // namespace tintype
