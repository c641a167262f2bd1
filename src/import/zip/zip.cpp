// An archive is unpacked for as long as its scene takes to read. Afterwards it stands for every file in it.

#include <fmt/core.h>

#include <algorithm>
#include <regex>
#include <set>

#include "core/platform/temporary_folder.h"
#include "core/scope_exit.h"
#include "core/text.h"
#include "image/write_image.h"
#include "import/formats.h"
#include "import/zip/unpack.h"

namespace tintype {
namespace zip {
namespace {

/// Models come with XML and TOML of other kinds.
bool is_scene(const fs::path& file) {
    if (!is_scene_file(file) || file.filename().string().starts_with('.')) return false;
    const std::string extension = lower_extension(file);
    if (extension != ".xml" && extension != ".toml") return true;
    const std::regex sign(extension == ".xml" ? R"(<scene[\s>])"
                                              : R"(\b(base|model|sphere|box|cylinder|quad|disk) {0,9}(=|\]))");
    return std::regex_search(read_start_of_file(file, 1 << 16), sign);
}

bool is_archive(const fs::path& file) { return lower_extension(file) == ".zip"; }

/// Whether the other files beside it are likely to be its parts.
bool has_parts(const fs::path& file) {
    const std::string extension = lower_extension(lower_extension(file) == ".gz" ? file.stem() : file);
    return extension == ".toml" || extension == ".pbrt" || extension == ".xml" || extension.starts_with(".usd");
}

/// Keeps those of `files` for which `key` is least.
void keep_least(std::vector<fs::path>& files, const auto& key) {
    const auto least = key(std::ranges::min(files, {}, key));
    std::erase_if(files, [&](const fs::path& file) { return least < key(file); });
}

std::string list_of(std::vector<fs::path> files) {
    constexpr size_t most = 12;
    const std::string rest = files.size() > most ? fmt::format(" and {} more", files.size() - most) : "";
    files.resize(std::min(files.size(), most));
    return join(files, ", ", [](const fs::path& file) { return '"' + file.string() + '"'; }) + rest;
}

Error ambiguous(const fs::path& archive, const std::vector<fs::path>& scenes) {
    return Error({archive.string(), "there are several scenes in this archive: " + list_of(scenes),
                  "unpack it, and open one of them"});
}

/// Of those that are inside `archive`, the one whose name ends in the richest format, as "chair_fbx.zip" does.
fs::path choose_archive(std::vector<fs::path> inner, const fs::path& archive) {
    keep_least(inner, [](const fs::path& file) {
        const std::string stem = file.stem().string();
        const fs::path like = "a." + stem.substr(stem.find_last_of(" ._-") + 1);
        return is_scene_file(like) ? format_rank(like) : PTRDIFF_MAX;
    });
    if (inner.size() > 1) throw ambiguous(archive, inner);
    return inner.front();
}

/// The one in the richest format, nearest the top, with a main file's name. `scenes` are paths within the archive.
fs::path choose_scene(const std::vector<fs::path>& scenes, const fs::path& archive) {
    const auto stem = [](const fs::path& file) { return lower_case(file.stem().string()); };
    const std::vector<std::string> main_names{stem(archive), "scene-v4", "scene_v3", "scene", "main"};

    std::vector<fs::path> best = scenes;
    keep_least(best, [](const fs::path& file) { return has_parts(file) ? 0 : 1; });
    if (has_parts(best.front())) keep_least(best, [](const fs::path& file) { return std::ranges::distance(file); });
    keep_least(best, format_rank);
    keep_least(best, [&](const fs::path& file) { return std::ranges::find(main_names, stem(file)); });
    if (std::ranges::count(best, stem(best.front()), stem) < std::ssize(best)) throw ambiguous(archive, best);
    return std::ranges::min(best, {}, [](const fs::path& file) { return file.native().size(); });
}

/// Whether a scene that is not shown deserves a word. The chosen one in another format does not, and nor does what is
/// likely to be a part of a scene that has parts.
bool is_another_scene(const fs::path& file, const fs::path& chosen) {
    const bool is_namesake = lower_case(file.stem().string()) == lower_case(chosen.stem().string());
    if (is_namesake && lower_extension(file) != lower_extension(chosen)) return false;
    return !has_parts(chosen) || (!has_parts(file) && std::ranges::distance(file) < std::ranges::distance(chosen));
}

class Unpacked {
public:
    explicit Unpacked(fs::path archive) : archive_(std::move(archive)) {}

    /// Some sites put the model in an archive of its own, beside the textures.
    fs::path find_scene(Warnings& warnings) {
        std::vector<fs::path> scenes = unpack_scenes(archive_, "");
        if (!scenes.empty() && std::ranges::all_of(scenes, is_archive)) {
            const fs::path inner = choose_archive(scenes, archive_);
            scenes = unpack_scenes(folder_.path() / inner, inner.parent_path());
        }
        std::erase_if(scenes, is_archive);
        if (scenes.empty()) throw without_scene();
        const fs::path chosen = choose_scene(scenes, archive_);
        std::erase_if(scenes, [&](const fs::path& file) { return file == chosen || !is_another_scene(file, chosen); });
        if (!scenes.empty()) {
            warnings.add({archive_.string(),
                          fmt::format("\"{}\" is shown, and not {}", chosen.string(), list_of(scenes)),
                          "unpack the archive to open another"});
        }
        return folder_.path() / chosen;
    }

    bool holds(const fs::path& file) const { return file.native().starts_with(folder_.path().native()); }

    /// With the archive in place of the folder, as in "chair.zip/chair.gltf".
    std::string reworded(std::string text) const {
        const std::string &folder = folder_.path().native(), &name = archive_.native();
        for (size_t at = 0; (at = text.find(folder, at)) != std::string::npos; at += name.size())
            text.replace(at, folder.size(), name);
        return text;
    }

    void pass_on(const Warnings& from, Warnings& to) const {
        for (const std::string& line : from.lines()) to.add({.cause = reworded(line)});
        for (const Correction correction : from.corrections()) to.note(correction);
        for (const auto& [file, fault] : from.files()) {
            if (!holds(file)) to.note_file(file, fault);
        }
    }

private:
    Error without_scene() const {
        const std::string but = others_.empty() ? "" : ", only " + list_of(others_);
        return Error({archive_.string(), "there is no scene in this archive that Tintype reads" + but,
                      "most programs can export .glb"});
    }

    std::vector<fs::path> unpack_scenes(const fs::path& archive, const fs::path& under) {
        std::set<fs::path> scenes;
        for (const fs::path& name : unpack(archive, folder_.path() / under)) {
            if (is_scene(folder_.path() / under / name)) {
                scenes.insert(under / name);
            } else if (!has_image_extension(name)) {
                others_.push_back(under / name);
            }
        }
        return {scenes.begin(), scenes.end()};
    }

    fs::path archive_;
    TemporaryFolder folder_;
    std::vector<fs::path> others_;  // which are neither scenes nor images
};

}  // namespace
}  // namespace zip

Scene import_zip(const fs::path& file, const ImportOptions& options, Warnings& warnings) {
    constexpr int max_depth = 4;  // a TOML scene in an archive may place an archive, even its own
    thread_local int depth = 0;
    const ScopeExit leave([] { --depth; });
    if (++depth > max_depth)
        throw Error({file.string(), "archives are placed inside each other too deeply", "unpack them"});

    zip::Unpacked unpacked(file);
    Warnings inner;
    const ScopeExit pass_on([&] { unpacked.pass_on(inner, warnings); });
    try {
        Scene scene = import_scene(unpacked.find_scene(inner), options, inner);
        scene.edited = nullptr;  // they are part of it now, since their base cannot be opened again
        std::erase_if(scene.sources, [&](const fs::path& source) { return unpacked.holds(source); });
        scene.sources.insert(scene.sources.begin(), file);
        return scene;
    } catch (const Error& error) {
        const auto& [where, cause, fix] = error.problem();
        throw Error({unpacked.reworded(where), unpacked.reworded(cause), unpacked.reworded(fix)});
    }
}

}  // namespace tintype
