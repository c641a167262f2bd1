#include <algorithm>
#include <cmath>
#include <glm/gtc/matrix_access.hpp>
#include <nlohmann/json.hpp>
#include <numbers>

#include "core/unicode.h"
#include "image/read_image.h"
#include "import/gltf/json.h"
#include "import/poses/poses.h"
#include "scene/camera_matrices.h"
#include "scene/settings.h"

namespace tintype {
namespace {

using gltf::Json;

/// A frame's own keys come before those of the file.
struct Frame {
    Json own, shared;

    Json operator[](std::string_view key) const { return own[key] ? own[key] : shared[key]; }
};

glm::dmat4 read_camera_to_world(const Json& rows) {
    if (rows.size() != 3 && rows.size() != 4) rows.fail("this is not a matrix", "give four rows of four numbers");
    glm::dmat4 matrix(1);
    for (int row = 0; row < static_cast<int>(rows.size()); ++row)
        matrix = glm::row(matrix, row, rows.at(row).vector(glm::dvec4(0)));
    return matrix;
}

double read_angle(const Json& angle) {
    if (angle.number() > 0 && angle.number() < std::numbers::pi) return angle.number();
    angle.fail("this is not a field of view", "give radians, above 0 and below pi");
}

std::optional<glm::ivec2> read_size(const Frame& frame) {
    if (!frame["w"] && !frame["h"]) return std::nullopt;
    const glm::ivec2 size(glm::clamp(glm::round(glm::dvec2(frame["w"].number(), frame["h"].number())), -1e9, 1e9));
    naming(frame["w"].where(), [&] { check_resolution(size); });
    return size;
}

/// Of an image that a file of poses names. The first data sets leave out the extension.
std::optional<glm::ivec2> measure(const fs::path& image) {
    for (const fs::path& file : {image, fs::path(image).concat(".png")}) {
        if (is_file(file)) return measure_image(read_file(file), file.string()).size;
    }
    return std::nullopt;
}

/// Zero if the frame gives none along that axis.
double read_focal(const Frame& frame, const std::string& axis, int pixels) {
    if (const Json focal = frame["fl_" + axis]) return focal.number();
    const Json angle = frame["camera_angle_" + axis];
    return angle ? pixels / (2 * std::tan(read_angle(angle) / 2)) : 0;
}

void read_lens(const Frame& frame, Camera& camera, Warnings& warnings) {
    const std::string_view model = frame["camera_model"].text("PINHOLE");
    if (model == "EQUIRECTANGULAR") {
        camera.projection = Projection::panorama;
        return;
    }
    const auto distorts = [&](const char* key) { return frame[key].number(0) != 0; };
    if (model.find("FISHEYE") != std::string_view::npos ||
        std::ranges::any_of(std::array{"k1", "k2", "k3", "k4", "p1", "p2"}, distorts))
        warnings.add(distortion_is_ignored(frame.own.where()));
    const auto has = [&](const char* key) { return static_cast<bool>(frame[key]); };
    if (!camera.resolution && std::ranges::any_of(std::array{"fl_x", "fl_y", "cx", "cy", "camera_angle_y"}, has))
        frame.own.fail("the frame has no size, and its image is not there to give one", "give w and h");
    if (!camera.resolution && frame["camera_angle_x"]) {  // the first data sets, whose images are square
        camera.fov_axis = FovAxis::horizontal;
        camera.fov_degrees = glm::degrees(read_angle(frame["camera_angle_x"]));
        camera.aspect = 1;
        return;
    }
    if (!camera.resolution || !(frame["fl_x"] || frame["fl_y"] || frame["camera_angle_x"] || frame["camera_angle_y"]))
        frame.own.fail("the frame has no field of view", "give camera_angle_x, or fl_x with w and h");
    const glm::ivec2 size = *camera.resolution;
    const glm::dvec2 focal(read_focal(frame, "x", size.x), read_focal(frame, "y", size.y));
    const Intrinsics intrinsics{{focal.x != 0 ? focal.x : focal.y, focal.y != 0 ? focal.y : focal.x},
                                glm::dvec2(frame["cx"].number(size.x / 2.0), frame["cy"].number(size.y / 2.0)) - 0.5};
    naming(frame.own.where(), [&] { set_intrinsics(camera, intrinsics, size); });
}

nlohmann::ordered_json lens_of(const Camera& camera) {
    const glm::ivec2 size = *camera.resolution;
    const bool is_panorama = camera.projection == Projection::panorama;
    const auto [focal, principal] =
        is_panorama ? Intrinsics{{size.x / 2.0, size.y}, glm::dvec2(size - 1) / 2.0} : intrinsics_of(camera, size);
    return {{"camera_model", is_panorama ? "EQUIRECTANGULAR" : "OPENCV"},
            {"camera_angle_x", 2 * std::atan(size.x / (2 * focal.x))},
            {"fl_x", focal.x},
            {"fl_y", focal.y},
            {"cx", principal.x + 0.5},
            {"cy", principal.y + 0.5},
            {"w", size.x},
            {"h", size.y}};
}

}  // namespace

std::vector<Camera> read_nerf(const fs::path& file, Warnings& warnings) {
    const gltf::JsonTree tree(read_text_file(file), file.string());
    std::vector<Camera> cameras;
    std::optional<glm::ivec2> size_of_images;
    for (const Json& own : tree.root()["frames"].items()) {
        Camera& camera = cameras.emplace_back();
        camera.name = own["file_path"].text("");
        const Frame frame{own, tree.root()};
        camera.resolution = read_size(frame);
        if (!camera.resolution && cameras.size() == 1) size_of_images = measure(file.parent_path() / camera.name);
        if (!camera.resolution) camera.resolution = size_of_images;
        read_lens(frame, camera, warnings);
        const Json matrix = own["transform_matrix"];
        const glm::dmat4 to_world = read_camera_to_world(matrix);
        naming(matrix.where(), [&] { set_view_matrix(camera, glm::inverse(to_world)); });
    }
    return cameras;
}

std::optional<std::string> nerf_text(std::span<const Camera> views, const std::string& note) {
    if (std::ranges::count(views, Projection::orthographic, &Camera::projection) > 0) return std::nullopt;
    const nlohmann::ordered_json first_lens = lens_of(views.front());
    const bool share_lens = std::ranges::all_of(views, [&](const Camera& view) { return lens_of(view) == first_lens; });
    nlohmann::ordered_json root{{"comment", valid_utf8(note)}};
    if (share_lens) root.update(first_lens);
    for (const Camera& view : views) {
        nlohmann::ordered_json frame{{"file_path", valid_utf8(view.name)}};
        if (!share_lens) frame.update(lens_of(view));
        const glm::dmat4 rows = glm::transpose(glm::inverse(view_matrix_of(view))) + 0.0;
        for (int row = 0; row < 3; ++row)
            frame["transform_matrix"].push_back({rows[row].x, rows[row].y, rows[row].z, rows[row].w});
        frame["transform_matrix"].push_back({0.0, 0.0, 0.0, 1.0});
        root["frames"].push_back(std::move(frame));
    }
    return root.dump(2) + '\n';
}

}  // namespace tintype
