#include "import/fingerprint.h"

#include <fmt/core.h>

#include <set>

#include "core/digest.h"
#include "core/files.h"
#include "embedded/default_scene.h"
#include "scene/geometry/footing.h"

namespace tintype {
namespace {

constexpr const char* up_axis_part = "up axis";

/// Empty if the file cannot be read, in which case the scene was loaded without it.
std::string digest_as_loaded(const fs::path& file, const ReadLog& log) {
    if (const std::optional<std::string> digest = log.digest(file)) return *digest;
    try {
        return digest_of(read_file(file));
    } catch (const Error&) {
        return "";
    }
}

}  // namespace

std::string stored_name(std::string_view name) {
    std::string stored;
    for (const char letter : name) {
        const auto byte = static_cast<unsigned char>(letter);
        stored += byte < 0x20 || byte == 0x7f ? fmt::format("\\x{:02x}", byte) : std::string(1, letter);
    }
    return stored;
}

Fingerprint fingerprint_of(const SceneSource& source, const Scene& scene, const ReadLog& log) {
    Fingerprint fingerprint = fingerprint_of_files(source, scene.sources, log);
    fingerprint.loaded = digest_loaded(scene);
    fingerprint.drawing = drawing_of(scene);
    return fingerprint;
}

LoadedDigests digest_loaded(const Scene& scene) {
    LoadedDigests loaded{.parts = digest_parts(scene)};
    const glm::dvec3 up = upward_of(scene) + 0.0;  // no negative zero
    loaded.parts[up_axis_part] = digest_of(fmt::format("{:.9f} {:.9f} {:.9f}", up.x, up.y, up.z));
    for (const auto& [name, digest] : digest_view(*scene.hints)) loaded.views.insert(digest);
    for (const Camera& camera : scene.cameras) loaded.views.insert(digest_of(camera));
    return loaded;
}

bool bears_on(const std::string& part, const RenderSettings& settings) {
    return part != up_axis_part || settings.floor != FloorKind::absent;
}

PartDigests digest_view(const RenderSettings& settings) {
    PartDigests digests{{"camera", digest_of(settings.camera)}};
    for (const Setting& setting : all_settings()) {
        if (setting.affects != Setting::Affects::samples || setting.key.empty()) continue;
        digests[std::string(setting.label)] = digest_of(fmt::format("{} {}", setting.key, setting.text({settings})));
    }
    return digests;
}

Fingerprint fingerprint_of_files(const SceneSource& source, std::span<const fs::path> files, const ReadLog& log) {
    std::multiset<fs::path> others;
    for (const fs::path& file : files) others.insert(full_path(file));

    Fingerprint fingerprint;
    fingerprint.scene = source.file ? digest_as_loaded(*source.file, log) : digest_of(embedded::default_scene);
    if (source.file) others.erase(full_path(*source.file));
    if (const std::optional<fs::path> environment = environment_file(source)) {
        fingerprint.environment = digest_as_loaded(*environment, log);
        others.extract(full_path(*environment));  // once, since the scene may read it too
    }

    std::set<FileDigest> sorted;
    for (const fs::path& file : files) {
        if (!others.contains(full_path(file))) continue;
        const fs::path folder = full_path(source.file.value_or(file)).parent_path();  // the built-in scene has none
        FileDigest entry{stored_name(full_path(file).lexically_relative(folder).string()), digest_as_loaded(file, log)};
        if (!entry.digest.empty()) sorted.insert(std::move(entry));
    }
    fingerprint.files.assign(sorted.begin(), sorted.end());
    return fingerprint;
}

std::string digest_of(const Fingerprint& fingerprint) {
    std::multiset<std::string> lines;
    for (const FileDigest& file : fingerprint.files) {
        lines.insert(file.digest + " " + fs::path(file.name).filename().string() + "\n");
    }
    std::string text = fingerprint.scene + "\n" + fingerprint.environment + "\n";
    for (const std::string& line : lines) text += line;
    return digest_of(text);
}

}  // namespace tintype
