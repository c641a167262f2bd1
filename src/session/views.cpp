#include "session/views.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <numbers>

#include "core/digest.h"
#include "import/poses/poses.h"

namespace tintype {

// A Fibonacci lattice, which has no point on a pole.
std::vector<Camera> orbit_cameras(const Camera& like, uint32_t count) {
    const glm::dmat3 upright = turn_upright(like.up);
    const double distance = glm::distance(like.eye, like.target);
    std::vector<Camera> cameras(count, like);
    for (uint32_t i = 0; i < count; ++i) {
        const double height = 1 - (2 * i + 1.0) / count, radius = std::sqrt(1 - height * height);
        const double angle = 2 * std::numbers::pi * i * (2 - std::numbers::phi);
        cameras[i].eye =
            like.target + distance * (upright * glm::dvec3(radius * std::sin(angle), height, radius * std::cos(angle)));
        cameras[i].mirrored = false;  // which few readers of poses could follow
    }
    return cameras;
}

Camera frame_orbit(Camera camera, const Bounds& subject, double aspect) {
    if (!(subject.radius() > 0)) return camera;
    const glm::dvec2 half = half_extent(camera, aspect) * glm::max(1.0 - 2.0 * glm::abs(camera.shift), 0.1);
    const double narrowest = std::min(half.x, half.y);
    const double distance = camera.projection == Projection::perspective ? std::hypot(1, 1 / narrowest) : 2;
    camera.eye = subject.center() - axes_of(camera).forward * (distance * subject.radius());
    camera.target = subject.center();
    camera.near_clip = 0;
    if (camera.projection == Projection::orthographic) camera.orthographic_extent *= subject.radius() / narrowest;
    return camera;
}

PoseFiles::PoseFiles(const fs::path& images, const std::optional<fs::path>& source)
    : note_("Poses written by Tintype for the sequence " + digest_of(images.filename().string())) {
    const auto is_free = [&](const fs::path& place, const fs::path& marked) {
        if (!is_present(place)) return true;
        const auto is_source = [&](const fs::path& own) { return source && same_file(*source, own); };
        const fs::path folder = marked.parent_path();
        if (is_source(marked) || is_source(place) || is_source(folder) || is_source(folder / "cameras.txt") ||
            is_source(fs::absolute(place).parent_path()))
            return false;
        return is_file(marked) && read_start_of_file(marked, 256).find(note_) != std::string::npos;
    };
    std::string stem = images.stem().string();
    std::erase_if(stem, [](char letter) { return letter == '#' || letter == '%'; });
    if (stem.empty()) stem = "frames";
    for (const std::string& prefix : {std::string(), stem + "-"}) {
        nerf_ = images.parent_path() / (prefix + "transforms.json");
        colmap_ = images.parent_path() / (prefix + "sparse") / "0";
        if (is_free(nerf_, nerf_) && is_free(colmap_.parent_path(), colmap_ / "images.txt")) return;
    }
    throw Error(
        {nerf_.string(), "other poses are here already, and would be replaced", "write the images to another folder"});
}

std::vector<fs::path> PoseFiles::write(std::span<const Camera> views, Warnings& warnings) const {
    std::vector<fs::path> files;
    const auto save = [&](const fs::path& file, const std::string& text) {
        write_file(files.emplace_back(file), text);
    };
    std::error_code ignored;  // saving reports a folder that cannot be written
    if (const std::optional<std::string> text = nerf_text(views, note_)) {
        save(nerf_, *text);
    } else {
        fs::remove(nerf_, ignored);  // which describes the images that are about to be replaced
        warnings.add({nerf_.string(), "it cannot describe orthographic cameras, so it is not written",
                      "read worldToNDC in an EXR"});
    }
    if (const std::optional<ColmapText> text = colmap_text(views, note_)) {
        fs::create_directories(colmap_, ignored);
        save(colmap_ / "images.txt", text->images);
        save(colmap_ / "cameras.txt", text->cameras);
        if (!is_present(colmap_ / "points3D.txt")) save(colmap_ / "points3D.txt", text->points);  // users add theirs
    } else {
        for (const char* name : {"images.txt", "cameras.txt"}) fs::remove(colmap_ / name, ignored);
        warnings.add({colmap_.string(),
                      "COLMAP has no mirrored, orthographic or panoramic cameras, so this is not written", ""});
    }
    return files;
}

}  // namespace tintype
