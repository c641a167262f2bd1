#include "checkpoint/places.h"

#include <algorithm>
#include <vector>

#include "core/digest.h"
#include "core/error.h"
#include "core/files.h"

namespace tintype {
namespace {

namespace fs = std::filesystem;

/// Follows links to the folder but not to the file, since a scene's own names start from where it appears to be.
fs::path in_real_folder(const fs::path& file) {
    std::error_code failed;
    const fs::path absolute = fs::absolute(file, failed);
    const fs::path folder = fs::weakly_canonical(absolute.parent_path(), failed);
    return failed ? absolute : folder / file.filename();
}

bool has_digest(const fs::path& file, const std::string& digest) {
    try {
        return digest_of(read_start_of_file(file, UINTMAX_MAX)) == digest;
    } catch (const Error&) {
        return false;
    }
}

}  // namespace

Place place_of(const fs::path& file, const fs::path& render) {
    const fs::path absolute = in_real_folder(file);
    return {absolute, absolute.lexically_relative(in_real_folder(render).parent_path())};
}

fs::path find_again(const Place& place, const std::string& digest, const fs::path& render) {
    std::error_code ignored;
    const fs::path folder = fs::weakly_canonical(fs::absolute(render, ignored), ignored).parent_path();
    const fs::path name = place.absolute.filename();
    std::vector<fs::path> found;
    for (const fs::path& guess : {folder / place.relative, place.absolute, folder / name, name}) {
        const fs::path file = in_real_folder(guess);
        if (fs::is_regular_file(file, ignored) && std::ranges::count(found, file) == 0) found.push_back(file);
    }
    if (found.size() < 2) return found.empty() ? place.absolute : found.front();
    const auto unchanged = std::ranges::find_if(found, [&](const fs::path& file) { return has_digest(file, digest); });
    return unchanged == found.end() ? found.front() : *unchanged;
}

}  // namespace tintype
