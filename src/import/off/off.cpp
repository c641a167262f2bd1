// Geomview's Object File Format. assimp drops its faces of over nine sides, and most of its colours.

#include <fmt/core.h>

#include <algorithm>
#include <regex>

#include "core/decode_text.h"
#include "core/text.h"
#include "import/formats.h"
#include "import/ply/polygons.h"
#include "import/word_reader.h"
#include "scene/geometry/mesh_ops.h"

namespace tintype {
namespace {

class OffReader {
public:
    OffReader(std::string_view text, std::string file) : lines_(text), file_(std::move(file)) {}

    ply::Polygons read() && {
        const auto [vertices, faces] = read_header();
        for (uint32_t i = 0; i < vertices; ++i) read_vertex(numbers_of(next_line()));
        for (uint32_t i = 0; i < faces; ++i) read_face(numbers_of(next_line()));
        if (vertices == 0) throw Error({file_, "the file is empty", "export it again"});
        for (std::vector<glm::vec4>* colors : {&result_.colors, &result_.face_colors})
            ply::decode_colors(*colors, ply::brightest_of(*colors) > 1 ? 255 : 1);
        for (const size_t face : plain_faces_) result_.face_colors[face] = {0.7f, 0.7f, 0.7f, 1};
        if (plain_faces_.size() == faces) result_.face_colors.clear();
        if (std::ranges::all_of(result_.face_sizes, [](uint32_t size) { return size == 2; }))
            result_.edges = {result_.corners, result_.face_sizes};
        return std::move(result_);
    }

private:
    Error error(const std::string& cause, const std::string& fix = "export it again") const {
        return Error({fmt::format("{}:{}", file_, lines_.line()), cause, fix});
    }

    /// That has more than a comment.
    std::string_view next_line() {
        while (true) {
            const std::string_view first = lines_.next_word();
            const std::string_view line(first.data(), first.size() + lines_.rest_of_line().size());
            if (line.empty()) throw error("the file ends early", "copy or export it again");
            if (!line.starts_with('#')) return line.substr(0, line.find('#'));
        }
    }

    std::vector<double> numbers_of(std::string_view line) const {
        std::vector<double> numbers;
        WordReader words(line);
        for (std::string_view word = words.next_word(); !word.empty(); word = words.next_word()) {
            const bool may_be_nan = has_normals_ && numbers.size() >= 3 && lower_case(word).ends_with("nan");
            const std::optional<double> value = may_be_nan ? 0 : parse_double(word);
            if (!value || !(std::abs(*value) <= max_coordinate))
                throw error(fmt::format("\"{:.40}\" is not a number", word), "export it as text, with decimal points");
            numbers.push_back(*value);
        }
        return numbers;
    }

    uint32_t below(size_t end, double value, const char* what) const {
        if (value >= 0 && value < static_cast<double>(end) && value == std::floor(value))
            return static_cast<uint32_t>(value);
        throw error(fmt::format("{} is out of range for {}", value, what));
    }

    /// The keyword may be missing, and the counts may follow it without so much as a space.
    std::pair<uint32_t, uint32_t> read_header() {
        std::string_view line = next_line();
        const std::string start(line.substr(0, 8));
        if (std::smatch keyword; std::regex_search(start, keyword, std::regex("^(ST)?(C)?(N)?OFF"))) {
            has_colors_ = keyword[2].matched;
            has_normals_ = keyword[3].matched;
            line = trim(line.substr(keyword.length()));
            if (line.empty()) line = next_line();
        }
        std::vector<double> counts = numbers_of(line);
        if (counts.size() == 1) {  // each has a line, and so has that of the edges
            std::ranges::copy(numbers_of(next_line()), std::back_inserter(counts));
            if (counts.size() == 2) next_line();
        }
        if (counts.size() < 2) throw error("the counts of vertices and faces are missing");
        return {below(none, counts[0], "a count"), below(none, counts[1], "a count")};
    }

    void read_vertex(std::span<const double> numbers) {
        const auto take = [&] {
            if (numbers.size() < 3) throw error("a vertex has too few numbers");
            const glm::dvec3 taken(numbers[0], numbers[1], numbers[2]);
            numbers = numbers.subspan(3);
            return taken;
        };
        result_.positions.push_back(take());
        if (has_normals_) result_.normals.emplace_back(take());
        if (has_colors_) result_.colors.emplace_back(glm::max(take(), 0.0), 1);
    }

    void read_face(std::span<const double> numbers) {
        if (numbers.empty()) throw error("a face has no numbers");
        const uint32_t size =
            result_.face_sizes.emplace_back(below(numbers.size(), numbers.front(), "a face's corners"));
        for (const double index : numbers.subspan(1, size))
            result_.corners.push_back(below(result_.positions.size(), index, "a vertex"));
        const std::span color = numbers.subspan(1 + size);
        if (color.size() < 3) plain_faces_.push_back(result_.face_colors.size());
        result_.face_colors.emplace_back(
            color.size() >= 3 ? glm::max(glm::dvec3(color[0], color[1], color[2]), 0.0) : glm::dvec3(0), 1);
    }

    WordReader lines_;
    std::string file_;
    bool has_colors_ = false, has_normals_ = false;
    std::vector<size_t> plain_faces_;  // which have no colour
    ply::Polygons result_;
};

}  // namespace

Scene import_off(const fs::path& file, const ImportOptions& options, Warnings& warnings) {
    const std::string text = decode_text(read_file(file));
    return ply::scene_of(OffReader(text, file.string()).read(), file, options, warnings);
}

}  // namespace tintype
