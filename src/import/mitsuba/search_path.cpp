#include "import/mitsuba/search_path.h"

#include "core/files.h"
#include "import/image_loader.h"

namespace tintype::mitsuba {
namespace {

Lookup look_in(const SearchFolder& folder, const std::string& name) {
    if (folder.below.empty()) return {folder.base, name};
    if (is_folder(folder.base / folder.below)) return {folder.base / folder.below, name};
    return {folder.base, folder.below + "/" + name};
}

}  // namespace

Lookup look_along(const SearchPath& folders, const std::string& name) {
    if (folders.size() == 1) return look_in(folders.front(), name);
    std::optional<Lookup> repaired;
    for (const SearchFolder& folder : folders) {
        Lookup lookup = look_in(folder, name);
        const std::optional<FoundFile> found = find_file(lookup.folder, lookup.name);
        if (found && found->as_written) return lookup;
        if (found && !repaired) repaired = std::move(lookup);
    }
    return repaired.value_or(look_in(folders.front(), name));
}

std::optional<fs::path> locate_along(const SearchPath& folders, const std::string& name, const std::string& where,
                                     Scene& scene, Warnings& warnings) {
    const Lookup lookup = look_along(folders, name);
    return locate_source(scene, lookup.folder, lookup.name, where, warnings);
}

}  // namespace tintype::mitsuba
