#include "checkpoint/differences.h"

#include <fmt/core.h>

#include <algorithm>
#include <glm/geometric.hpp>
#include <map>

#include "core/files.h"
#include "core/text.h"
#include "import/edit_files.h"
#include "import/fingerprint.h"

namespace tintype {
namespace {

std::string text_of(bool value) { return value ? "on" : "off"; }
std::string text_of(const std::string& value) { return value.empty() ? "not given" : printable(value); }
std::string text_of(double value) { return fmt::format("{}", value); }
std::string text_of(glm::dvec3 value) { return fmt::format("{},{},{}", value.x, value.y, value.z); }
std::string text_of(std::optional<double> value) { return value ? text_of(*value) : "not given"; }
std::string text_of(std::optional<glm::dvec3> value) { return value ? text_of(*value) : "not given"; }

std::string text_of(const Defines& defines) {
    return text_of(join(defines, " ", [](const auto& define) { return define.first + "=" + define.second; }));
}

/// A camera that was worked out on two computers may differ in its last bits.
constexpr double rounding = 1e-12;

class Findings {
public:
    explicit Findings(std::string name) : name_(std::move(name)) {}

    void add(std::string line) { lines_.push_back(std::move(line)); }

    template <class Value>
    void differs(std::string_view what, const Value& saved, const Value& wanted) {
        const std::string instead = text_of(wanted);
        add(instead == "not given" ? fmt::format("{} is {} in {}, but is not given now", what, text_of(saved), name_)
            : text_of(saved) == "not given"
                ? fmt::format("{} was not given for {}, but is {} now", what, name_, instead)
                : fmt::format("{} is {} in {}, not {}", what, text_of(saved), name_, instead));
    }

    template <class Value>
    void exact(std::string_view what, const Value& saved, const Value& wanted) {
        if (saved != wanted) differs(what, saved, wanted);
    }

    template <class Value>
    void close(std::string_view what, const Value& saved, const Value& wanted) {
        if (!(glm::length(saved - wanted) <= rounding * glm::length(saved))) differs(what, saved, wanted);
    }

    template <class Enum>
    void choice(std::string_view what, Enum saved, Enum wanted, std::span<const std::string_view> words) {
        exact(what, std::string(words[static_cast<size_t>(saved)]), std::string(words[static_cast<size_t>(wanted)]));
    }

    const std::string& name() const { return name_; }
    const std::vector<std::string>& lines() const { return lines_; }

private:
    std::string name_;
    std::vector<std::string> lines_;
};

double focus_of(const Camera& camera) {
    return camera.focus_distance.value_or(glm::distance(camera.eye, camera.target));
}

void compare_cameras(Findings& found, const Camera& saved, const Camera& wanted) {
    found.close("--eye", saved.eye, wanted.eye);
    found.close("--target", saved.target, wanted.target);
    found.close("--up", saved.up, wanted.up);
    found.exact("the camera's mirroring", saved.mirrored, wanted.mirrored);
    found.choice("the projection", saved.projection, wanted.projection, projection_names);
    found.choice("the axis of the field of view", saved.fov_axis, wanted.fov_axis, fov_axis_names);
    if (saved.projection == Projection::perspective) {
        found.close("--fov", saved.fov_degrees, wanted.fov_degrees);
    } else if (saved.projection == Projection::orthographic) {
        found.close("the camera's extent", saved.orthographic_extent, wanted.orthographic_extent);
    }
    found.close("the principal point's share of the width", saved.shift.x + 0.5, wanted.shift.x + 0.5);
    found.close("the principal point's share of the height", saved.shift.y + 0.5, wanted.shift.y + 0.5);
    found.close("the pixels' aspect", saved.pixel_aspect, wanted.pixel_aspect);
    found.close("--aperture", 2 * saved.aperture_radius, 2 * wanted.aperture_radius);
    if (saved.aperture_radius > 0) found.close("--focus", focus_of(saved), focus_of(wanted));
    found.close("the near clipping distance", saved.near_clip, wanted.near_clip);
}

std::string scene_name(const SceneSource& source) {
    if (source.is_in_a_program) return "the scene made in Python";
    return source.file ? printable(source.file->filename().string()) : "the built-in scene";
}

/// A file that is named by an absolute path has another relative one when the scene has moved, and is still the same.
void compare_files(Findings& found, const std::vector<FileDigest>& saved, const std::vector<FileDigest>& wanted) {
    std::map<std::string, std::string> unmatched;
    for (const FileDigest& file : wanted) unmatched.emplace(file.name, file.digest);
    std::vector<FileDigest> lost;
    for (const FileDigest& file : saved) {
        const auto namesake = unmatched.extract(file.name);
        if (!namesake) {
            lost.push_back(file);
        } else if (namesake.mapped() != file.digest) {
            found.add(file.name + " has changed");
        }
    }

    const auto content = [](const std::string& name, const std::string& digest) {
        return digest + fs::path(name).filename().string();
    };
    std::multimap<std::string, std::string> names_by_content;
    for (const auto& [name, digest] : unmatched) names_by_content.emplace(content(name, digest), name);
    for (const FileDigest& file : lost) {
        if (!names_by_content.extract(content(file.name, file.digest))) found.add(file.name + " is missing");
    }
    for (const auto& entry : names_by_content)
        found.add(fmt::format("{} was not read for {}", entry.second, found.name()));
}

void compare_environments(Findings& found, const Recipe& saved, const Recipe& wanted) {
    const std::optional<fs::path> before = environment_file(saved.source), now = environment_file(wanted.source);
    const std::string saved_choice = saved.source.environment.value_or(""),
                      choice = wanted.source.environment.value_or("");
    if (!before || !now) {
        if (lower_case(saved_choice) != lower_case(choice)) found.differs("--env", saved_choice, choice);
    } else if (saved.fingerprint.environment != wanted.fingerprint.environment) {
        if (before->filename() == now->filename())
            return found.add(printable(now->filename().string()) + " has changed");
        found.differs("--env", saved_choice, choice);
    }
}

/// Of the files, and of the options that say how to read them.
std::vector<std::string> source_differences(const Recipe& saved, const std::string& name, const Recipe& wanted) {
    Findings found(name);
    if (saved.fingerprint.scene != wanted.fingerprint.scene) {
        const std::string before = scene_name(saved.source), now = scene_name(wanted.source);
        if (before != now) return {fmt::format("the scene is {} in {}, not {}", before, name, now)};
        found.add(now + " has changed");
    }
    compare_files(found, saved.fingerprint.files, wanted.fingerprint.files);
    compare_environments(found, saved, wanted);
    found.exact("--frame-time", saved.source.import.frame_time, wanted.source.import.frame_time);
    found.exact("--variant", saved.source.import.variant, wanted.source.import.variant);
    found.exact("--animation", saved.source.import.animation, wanted.source.import.animation);
    found.exact("--default-material", saved.source.import.default_material, wanted.source.import.default_material);
    found.exact("--smooth", saved.source.import.crease_angle, wanted.source.import.crease_angle);
    found.exact("--point-size", saved.source.import.point_size, wanted.source.import.point_size);
    found.exact("-D", saved.source.import.defines, wanted.source.import.defines);
    found.exact("--up-axis", saved.source.up_axis, wanted.source.up_axis);
    if (!same_edits(saved.source.edits, wanted.source.edits)) {
        found.add(fmt::format("{} has {} edits from the viewer", name,
                              saved.source.edits.empty()    ? "no"
                              : wanted.source.edits.empty() ? "unsaved"
                                                            : "other"));
    }
    return found.lines();
}

/// Such as "materials, lights". A camera or a setting counts only if the render follows the scene in it.
std::string changed_parts(const Checkpoint& saved, const LoadedDigests& now) {
    const LoadedDigests& before = saved.recipe.fingerprint.loaded;
    std::vector<std::string> parts;
    for (const auto& [part, digest] : before.parts) {
        if (!bears_on(part, saved.accumulation.settings)) continue;
        const auto present = now.parts.find(part);
        if (present == now.parts.end() || present->second != digest) parts.push_back(part);
    }
    for (const auto& [name, digest] : digest_view(saved.accumulation.settings)) {
        if (before.views.contains(digest) && !now.views.contains(digest)) parts.push_back(name);
    }
    return join(parts);
}

}  // namespace

std::vector<std::string> scene_differences(const Checkpoint& saved, const std::string& name, const Recipe& wanted) {
    const Fingerprint &before = saved.recipe.fingerprint, &now = wanted.fingerprint;
    std::vector<std::string> lines = drawing_differences(before.drawing, now.drawing, saved.accumulation.settings);
    if (!lines.empty()) return lines;

    lines = source_differences(saved.recipe, name, wanted);
    if (lines.empty() || before.loaded.parts.empty() || now.loaded.parts.empty()) return lines;
    const std::string parts = changed_parts(saved, now.loaded);
    if (parts.empty()) return {};
    lines.push_back("the scene differs in its " + parts);
    return lines;
}

std::vector<std::string> settings_differences(const RenderSettings& saved, const std::string& name,
                                              const RenderSettings& wanted) {
    Findings found(name);
    for (const Setting& setting : all_settings()) {
        if (setting.affects != Setting::Affects::samples) continue;
        found.exact(setting.option, setting.text({saved}), setting.text({wanted}));
    }
    compare_cameras(found, saved.camera, wanted.camera);
    return found.lines();
}

bool is_same_render(const Checkpoint& saved, const Recipe& recipe, const RenderSettings& settings) {
    return scene_differences(saved, "", recipe).empty() &&
           settings_differences(saved.accumulation.settings, "", settings).empty();
}

std::optional<Problem> why_not_continued(const Checkpoint& saved, const std::string& name, const Recipe& recipe,
                                         const RenderSettings& settings) {
    std::vector<std::string> differences = scene_differences(saved, name, recipe);
    const bool drawn_alike =
        drawing_differences(saved.recipe.fingerprint.drawing, recipe.fingerprint.drawing, saved.accumulation.settings)
            .empty();
    const char* fix = differences.empty() ? "leave out the options that differ, or start a new render"
                      : drawn_alike       ? "put the scene and its options back as they were, or start a new render"
                                          : "start a new render";
    for (std::string& line : settings_differences(saved.accumulation.settings, name, settings))
        differences.push_back(std::move(line));
    if (differences.empty()) return std::nullopt;
    return Problem{name, "it cannot be continued: " + list_differences(differences), fix};
}

std::string list_differences(const std::vector<std::string>& differences) {
    constexpr size_t most_named = 8;
    std::string list = join(std::span(differences).first(std::min(differences.size(), most_named)), "; ");
    if (differences.size() > most_named) list += fmt::format("; and {} more", differences.size() - most_named);
    return list;
}

}  // namespace tintype
