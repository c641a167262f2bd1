#include "viewer/state/preferences.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <glm/geometric.hpp>
#include <sstream>

#include "core/error.h"
#include "core/files.h"
#include "core/text.h"
#include "scene/mesh_ops.h"

namespace tintype::viewer {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view signature = "tintype-viewer ";
constexpr int version = 1;
constexpr size_t most_recent = 10;
constexpr size_t max_file_bytes = size_t{4} << 20;  // some 15,000 bookmarks

/// Any bytes, in quotes and on one line.
std::string quote(std::string_view words) {
    std::string quoted = "\"";
    for (const char c : words) {
        if (c == '"' || c == '\\' || c == '\n') quoted += '\\';
        quoted += c == '\n' ? 'n' : c;
    }
    return quoted + '"';
}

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

std::string write_camera(const Camera& camera) {
    std::string line = quote(camera.name);
    for (const glm::dvec3 v : {camera.eye, camera.target, camera.up}) line += fmt::format(" {} {} {}", v.x, v.y, v.z);
    return line + fmt::format(" {:d} {} {} {} {} {} {} {}", camera.mirrored, static_cast<int>(camera.projection),
                              static_cast<int>(camera.fov_axis), camera.fov_degrees, camera.orthographic_extent,
                              camera.aperture_radius, camera.focus_distance.value_or(0), camera.near_clip);
}

std::optional<Camera> read_camera(std::istream& line) {
    Camera camera{.name = read_quoted(line)};
    for (glm::dvec3* v : {&camera.eye, &camera.target, &camera.up}) line >> v->x >> v->y >> v->z;
    unsigned projection = 0, axis = 0;
    double focus = 0;
    line >> camera.mirrored >> projection >> axis >> camera.fov_degrees >> camera.orthographic_extent >>
        camera.aperture_radius >> focus >> camera.near_clip;
    const bool in_range = projection <= static_cast<unsigned>(Projection::orthographic) &&
                          axis <= static_cast<unsigned>(FovAxis::diagonal) && camera.fov_degrees > 0 &&
                          camera.fov_degrees < 180 && glm::distance(camera.eye, camera.target) > 0;
    const double largest = std::max({glm::length(camera.eye), glm::length(camera.target), glm::length(camera.up),
                                     std::abs(camera.orthographic_extent), std::abs(camera.aperture_radius), focus,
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
    } else if (preferences.recent.size() < most_recent) {
        preferences.recent.emplace_back(scene);
    }
    return true;
}

std::string text_of(const Preferences& preferences) {
    std::string text = fmt::format("{}{}\n", signature, version);
    for (const fs::path& scene : preferences.recent) text += "recent " + quote(scene.string()) + "\n";
    for (const auto& [scene, cameras] : preferences.bookmarks) {
        for (const Camera& camera : cameras)
            text += fmt::format("bookmark {} {}\n", quote(scene), write_camera(camera));
    }
    for (const std::string& line : preferences.unread) text += line + "\n";
    return text;
}

}  // namespace

Preferences read_preferences(const fs::path& file) {
    Preferences preferences;
    if (std::error_code ignored; file.empty() || !fs::exists(file, ignored)) return preferences;
    std::string text = read_start_of_file(file, max_file_bytes + 1);
    if (text.size() > max_file_bytes) {
        throw Error(
            {file.string(),
             fmt::format("it is over {}, so recent files and bookmarks are not kept", format_bytes(max_file_bytes)),
             "shorten it, or move it away"});
    }
    if (constexpr std::string_view mark = "\xef\xbb\xbf"; text.starts_with(mark)) text.erase(0, mark.size());
    std::istringstream lines(text);
    for (std::string line; std::getline(lines, line);) {
        const auto stated =
            line.starts_with(signature) ? parse_integer(trim(line.substr(signature.size()))) : std::nullopt;
        if (stated > version) return {.too_new = true};
        if (!stated && !trim(line).empty() && !read_entry(line, preferences)) preferences.unread.push_back(line);
    }
    return preferences;
}

Preferences change_preferences(const fs::path& file, const std::function<void(Preferences&)>& edit) {
    Preferences preferences = read_preferences(file);
    if (preferences.too_new) {
        throw Error({file.string(), "a later Tintype wrote it, so recent files and bookmarks are not kept",
                     "update Tintype, or move the file away"});
    }
    const std::string before = text_of(preferences);
    edit(preferences);
    if (const std::string after = text_of(preferences); !file.empty() && after != before) {
        std::error_code reported_by_the_write;
        fs::create_directories(file.parent_path(), reported_by_the_write);
        write_file(file, after);
    }
    return preferences;
}

void add_recent(Preferences& preferences, const fs::path& scene) {
    std::erase(preferences.recent, scene);
    preferences.recent.insert(preferences.recent.begin(), scene);
    preferences.recent.resize(std::min(preferences.recent.size(), most_recent));
}

}  // namespace tintype::viewer
