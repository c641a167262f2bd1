#include "viewer/files/migrate_preferences.h"

#include <glm/geometric.hpp>
#include <sstream>

#include "core/text.h"
#include "import/toml/value.h"
#include "scene/geometry/mesh_ops.h"

namespace tintype::viewer {
namespace {

std::string read_quoted(std::istream& line) {
    std::string words;
    char c = 0;
    if (line >> c && c != '"') line.setstate(std::ios::failbit);
    while (line.get(c) && c != '"') {
        if (c == '\\' && line.get(c) && c == 'n') c = '\n';
        words += c;
    }
    return words;
}

std::optional<Camera> read_camera(std::istream& line) {
    Camera camera{.name = read_quoted(line)};
    for (glm::dvec3* v : {&camera.eye, &camera.target, &camera.up}) line >> v->x >> v->y >> v->z;
    unsigned projection = 0, axis = 0;
    double focus = 0;
    line >> camera.mirrored >> projection >> axis >> camera.fov_degrees >> camera.orthographic_extent >>
        camera.aperture_radius >> focus >> camera.near_clip;
    const double least =
        std::min({camera.fov_degrees, 180 - 1e-9 - camera.fov_degrees, camera.orthographic_extent,
                  glm::distance(camera.eye, camera.target), glm::length(camera.up), focus > 0 ? focus : 1});
    const bool in_range = projection <= static_cast<unsigned>(Projection::orthographic) &&
                          axis <= static_cast<unsigned>(FovAxis::diagonal) && least >= native::positive.least &&
                          camera.aperture_radius >= 0 && camera.near_clip >= 0;
    const double largest = std::max({glm::length(camera.eye), glm::length(camera.target), glm::length(camera.up),
                                     std::abs(camera.orthographic_extent), 2 * std::abs(camera.aperture_radius), focus,
                                     std::abs(camera.near_clip)});
    if (!line || !in_range || largest > max_coordinate) return std::nullopt;
    camera.projection = static_cast<Projection>(projection);
    camera.fov_axis = static_cast<FovAxis>(axis);
    if (focus > 0) camera.focus_distance = focus;
    return camera;
}

/// Returns whether it made sense.
bool read_entry(const std::string& text, Preferences& preferences) {
    std::istringstream line(text);
    std::string kind;
    line >> kind;
    const std::string scene = read_quoted(line);
    const std::optional<Camera> camera = kind == "bookmark" ? read_camera(line) : std::nullopt;
    if (std::string more; !line || line >> more || (kind != "recent" && !camera)) return false;
    if (camera) {
        preferences.bookmarks[scene].push_back(*camera);
    } else {
        preferences.recent.emplace_back(scene);
    }
    return true;
}

}  // namespace

Preferences parse_version_1(std::string_view text, const std::string& file) {
    Preferences preferences;
    std::istringstream lines{std::string(text)};
    for (std::string line; std::getline(lines, line);) {
        if (line.starts_with("tintype-viewer ") || trim(line).empty() || read_entry(line, preferences)) continue;
        preferences.damage = {file, "some of its lines make no sense, so they stay in it and are not carried over", ""};
    }
    return preferences;
}

}  // namespace tintype::viewer
