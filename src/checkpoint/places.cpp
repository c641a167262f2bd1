#include "checkpoint/places.h"

#include <algorithm>
#include <vector>

#include "core/digest.h"
#include "core/error.h"
#include "core/files.h"

namespace tintype {
namespace {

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

fs::path folder_of(const fs::path& render) { return in_real_folder(follow_links(render)).parent_path(); }

}  // namespace

fs::path path_from_render(const fs::path& file, const fs::path& render) {
    return in_real_folder(file).lexically_relative(folder_of(render));
}

fs::path find_again(const Place& place, const std::string& digest, const fs::path& render) {
    const fs::path folder = folder_of(render);
    std::vector<fs::path> guesses{folder / place.relative, place.absolute, folder / place.relative.filename()};
    constexpr size_t most_names = 16;
    std::vector<fs::path> tails;
    for (auto name = place.relative.end(); name != place.relative.begin() && tails.size() < most_names;) {
        if (*--name == "..") break;
        tails.push_back(tails.empty() ? *name : *name / tails.back());
    }
    guesses.insert(guesses.end(), tails.rbegin(), tails.rend());

    std::vector<fs::path> found;
    for (const fs::path& guess : guesses) {
        const fs::path file = in_real_folder(guess);
        if (is_file(file) && std::ranges::count(found, file) == 0) found.push_back(file);
    }
    if (found.empty()) return place.absolute.empty() ? in_real_folder(guesses.front()) : place.absolute;
    if (found.size() == 1) return found.front();
    const auto unchanged = std::ranges::find_if(found, [&](const fs::path& file) { return has_digest(file, digest); });
    return unchanged == found.end() ? found.front() : *unchanged;
}

}  // namespace tintype
