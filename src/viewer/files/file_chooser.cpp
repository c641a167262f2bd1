#include "viewer/files/file_chooser.h"

#include <algorithm>

#include "core/files.h"
#include "core/platform/process.h"
#include "core/text.h"
#include "import/import.h"
#include "viewer/files/loading.h"

namespace tintype::viewer {
namespace {

fs::path locate(const FileChooser& chooser, const std::string& name) { return chooser.folder / expand_home(name); }

bool is_of(FileKinds kinds, const fs::path& file) {
    const bool can_light = lower_extension(file) == ".exr" || lower_extension(file) == ".hdr";
    switch (kinds) {
        case FileKinds::openable: return is_scene_file(file) || can_light;
        case FileKinds::models: return is_scene_file(file);
        case FileKinds::environments: return can_light;
        case FileKinds::images: break;
    }
    return is_image_file(file);
}

}  // namespace

fs::path expand_home(const std::string& name) {
    const std::optional<std::string> home = environment_variable("HOME");
    return home && (name == "~" || name.starts_with("~/")) ? *home + name.substr(1) : name;
}

FileChooser browse(const fs::path& folder, FileKinds kinds) {
    std::error_code error, ignored;
    FileChooser chooser{.folder = fs::canonical(folder.empty() ? "." : folder, ignored), .kinds = kinds};
    if (chooser.folder.empty()) chooser.folder = folder;

    for (fs::directory_iterator at(chooser.folder, error); !error && at != fs::end(at); at.increment(error)) {
        std::string name = at->path().filename().string();
        const bool is_folder = at->is_directory(ignored);
        if (!name.starts_with('.') && (is_folder || is_of(kinds, name)))
            chooser.entries.push_back({std::move(name), is_folder});
    }
    if (error) chooser.problem = error.message();
    std::ranges::sort(chooser.entries, {},
                      [](const FolderEntry& entry) { return std::pair(!entry.is_folder, lower_case(entry.name)); });
    if (chooser.folder.has_relative_path()) chooser.entries.insert(chooser.entries.begin(), {"..", true});
    return chooser;
}

std::vector<const FolderEntry*> matches(const FileChooser& chooser) {
    const std::string wanted = lower_case(trim(chooser.typed));
    std::vector<const FolderEntry*> found;
    for (const FolderEntry& entry : chooser.entries) {
        if (lower_case(entry.name).find(wanted) != std::string::npos) found.push_back(&entry);
    }
    return found;
}

std::optional<fs::path> choose(FileChooser& chooser, const std::string& name) {
    fs::path path = locate(chooser, name);
    if (!is_folder(path)) return path;
    chooser = browse(path, chooser.kinds);
    chooser.has_moved = true;
    return std::nullopt;
}

std::optional<fs::path> choose_typed(FileChooser& chooser) {
    const std::string typed(trim(chooser.typed));
    const std::vector<const FolderEntry*> found = matches(chooser);
    const bool abbreviated = found.size() == 1 && !is_present(locate(chooser, typed));
    return choose(chooser, abbreviated ? found.front()->name : typed);
}

}  // namespace tintype::viewer
