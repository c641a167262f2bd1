#include <fmt/core.h>

#include <algorithm>
#include <glm/gtc/quaternion.hpp>
#include <map>

#include "core/text.h"
#include "import/poses/poses.h"
#include "scene/camera_matrices.h"
#include "scene/settings.h"

namespace tintype {
namespace {

/// Hands out the words of a line in turn.
class Line {
public:
    Line(std::string_view text, std::string place) : where(std::move(place)), rest_(trim(text)) {}

    std::string_view rest() const { return rest_; }

    std::string_view word() {
        const std::string_view first = rest_.substr(0, rest_.find_first_of(" \t"));
        rest_ = trim(rest_.substr(first.size()));
        return first;
    }

    double number() {
        const std::string_view text = word();
        if (const std::optional<double> value = parse_double(text)) return *value;
        if (text.empty()) throw Error({where, "the line ends too soon", "export the model again"});
        throw Error({where, fmt::format("\"{:.40}\" is not a number", text),
                     text.find(',') != std::string_view::npos ? "write decimals with a point, not a comma" : ""});
    }

    std::string where;

private:
    std::string_view rest_;
};

/// Leaves out comments and empty lines.
void for_each_line(const fs::path& file, const std::function<void(Line)>& read) {
    const std::string text = read_text_file(file);
    size_t number = 0;
    for (const std::string_view each : split(text, '\n')) {
        const Line line(each, fmt::format("{}:{}", file.string(), ++number));
        if (!line.rest().empty() && !line.rest().starts_with('#')) read(line);
    }
}

Camera read_lens(Line& line, Warnings& warnings) {
    constexpr auto with_one_focal = std::to_array<std::string_view>(
        {"SIMPLE_PINHOLE", "SIMPLE_RADIAL", "RADIAL", "SIMPLE_RADIAL_FISHEYE", "RADIAL_FISHEYE"});
    constexpr auto with_two =
        std::to_array<std::string_view>({"PINHOLE", "OPENCV", "FULL_OPENCV", "OPENCV_FISHEYE", "FOV",
                                         "THIN_PRISM_FISHEYE", "RAD_TAN_THIN_PRISM_FISHEYE"});
    const std::string_view model = line.word();
    const bool has_one_focal = std::ranges::count(with_one_focal, model) > 0;
    if (!has_one_focal && std::ranges::count(with_two, model) == 0)
        throw Error({line.where, fmt::format("the camera model \"{:.40}\" is not known", model), "use PINHOLE"});
    const glm::ivec2 size(glm::clamp(glm::dvec2{line.number(), line.number()}, -1e9, 1e9));
    const double focal = line.number();
    const Intrinsics intrinsics{{focal, has_one_focal ? focal : line.number()},
                                glm::dvec2{line.number(), line.number()} - 0.5};
    bool distorts = model.ends_with("FISHEYE");
    while (!line.rest().empty()) distorts |= line.number() != 0;
    if (distorts) warnings.add(distortion_is_ignored(line.where));

    Camera camera;
    naming(line.where, [&] {
        check_resolution(size);
        set_intrinsics(camera, intrinsics, size);
    });
    return camera;
}

/// The line after an image's lists its points, as threes of numbers. It is often empty, and some programs leave it out.
bool lists_points(Line line) {
    size_t count = 0;
    for (; !line.rest().empty(); ++count) {
        if (!parse_double(line.word())) return false;
    }
    return count % 3 == 0;
}

Camera read_image_line(Line& line, const std::map<std::string, Camera, std::less<>>& lenses) {
    line.number();  // its id
    const glm::dquat turn{line.number(), line.number(), line.number(), line.number()};
    const glm::dvec3 shift{line.number(), line.number(), line.number()};
    const std::string_view id = line.word();
    const auto lens = lenses.find(id);
    if (lens == lenses.end())
        throw Error({line.where, fmt::format("cameras.txt has no camera \"{:.40}\"", id), "export the model again"});
    if (!(glm::length(turn) > 0)) throw Error({line.where, "the rotation is all zeros", "give a unit quaternion"});
    Camera camera = lens->second;
    camera.name = line.rest();
    glm::dmat4 world_to_camera = glm::mat4_cast(glm::normalize(turn));
    world_to_camera[3] = {shift, 1};
    naming(line.where, [&] { set_world_to_camera(camera, world_to_camera); });
    return camera;
}

}  // namespace

std::vector<Camera> read_colmap(const fs::path& folder, Warnings& warnings) {
    std::map<std::string, Camera, std::less<>> lenses;
    for_each_line(folder / "cameras.txt", [&](Line line) {
        const std::string id(line.word());
        lenses[id] = read_lens(line, warnings);
    });
    std::vector<Camera> cameras;
    bool follows_image = false;
    for_each_line(folder / "images.txt", [&](Line line) {
        follows_image = !(follows_image && lists_points(line));
        if (follows_image) cameras.push_back(read_image_line(line, lenses));
    });
    return cameras;
}

std::optional<ColmapText> colmap_text(std::span<const Camera> views, const std::string& note) {
    const std::string heading = fmt::format("# {}\n", note);
    ColmapText text{heading + "# CAMERA_ID MODEL WIDTH HEIGHT FX FY CX CY\n",
                    heading + "# IMAGE_ID QW QX QY QZ TX TY TZ CAMERA_ID NAME, and then a line for its points\n",
                    heading};
    std::map<std::string, size_t> lenses;
    size_t number = 0;
    for (const Camera& view : views) {
        if (view.projection != Projection::perspective || view.mirrored) return std::nullopt;
        const auto [focal, principal] = intrinsics_of(view, *view.resolution);
        const auto [lens, is_new] =
            lenses.try_emplace(fmt::format("PINHOLE {} {} {} {} {} {}", view.resolution->x, view.resolution->y, focal.x,
                                           focal.y, principal.x + 0.5, principal.y + 0.5),
                               lenses.size() + 1);
        if (is_new) text.cameras += fmt::format("{} {}\n", lens->second, lens->first);
        const glm::dmat4 pose = world_to_camera_of(view);
        const glm::dquat turn = glm::quat_cast(pose);
        text.images += fmt::format("{} {} {} {} {} {} {} {} {} {}\n\n", ++number, turn.w, turn.x, turn.y, turn.z,
                                   pose[3].x, pose[3].y, pose[3].z, lens->second, printable(view.name));
    }
    return text;
}

}  // namespace tintype
