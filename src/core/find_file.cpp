#include <algorithm>
#include <span>
#include <vector>

#include "core/files.h"
#include "core/folder_listings.h"
#include "core/text.h"
#include "core/unicode.h"

namespace tintype {
namespace {

constexpr size_t longest_path = 4096;  // as on Linux
constexpr size_t most_folders_repaired = 16;

thread_local FolderListings* outermost_listings = nullptr;

/// Walks down from `at`, matching each name in any case.
std::optional<fs::path> follow_in_any_case(fs::path at, std::span<const fs::path> names) {
    for (const fs::path& name : names) {
        if (is_present(at / name)) {
            at /= name;
        } else if (const std::optional<std::string> match = outermost_listings->match(at, name.string())) {
            at /= *match;
        } else {
            return std::nullopt;
        }
    }
    return is_file(at) ? std::optional(at) : std::nullopt;
}

/// In double quotes, the \t of "maps\tile.png" has been read as a tab.
std::string undo_escapes(std::string_view path) {
    constexpr std::string_view escaped = "\b\f\n\r\t", letters = "bfnrt";
    std::string undone;
    for (const char letter : path) {
        const size_t escape = escaped.find(letter);
        if (escape != std::string_view::npos) undone += '/';
        undone += escape != std::string_view::npos ? letters[escape] : letter;
    }
    return undone;
}

}  // namespace

FolderListings::FolderListings() {
    if (outermost_listings == nullptr) outermost_listings = this;
}

FolderListings::~FolderListings() {
    if (outermost_listings == this) outermost_listings = nullptr;
}

std::optional<std::string> FolderListings::match(const fs::path& folder, const std::string& name) {
    const auto [listing, is_new] = folders_.try_emplace(folder.string());
    std::map<std::string, std::string>& names = listing->second;
    if (is_new) {
        std::error_code reason;
        for (fs::directory_iterator entry(folder.empty() ? "." : folder, reason), end; entry != end;
             entry.increment(reason)) {
            const std::string found = entry->path().filename().string();
            std::string& kept = names[fold_name(found)];
            if (kept.empty() || found < kept) kept = found;
        }
    }
    const auto found = names.find(fold_name(name));
    return found != names.end() ? std::optional(found->second) : std::nullopt;
}

std::optional<FoundFile> find_file(const fs::path& folder, std::string_view name) {
    if (name.size() > longest_path || name.find('\0') != std::string_view::npos) return std::nullopt;
    if (is_file(folder / name)) return FoundFile{folder / name};

    constexpr std::string_view scheme = "file://";
    std::string forward(name.substr(lower_case(name).starts_with(scheme) ? scheme.size() : 0));
    std::ranges::replace(forward, '\\', '/');
    if (is_file(folder / forward)) return FoundFile{folder / forward};

    const FolderListings listings;
    const fs::path relative = fs::path(undo_escapes(forward)).lexically_normal().relative_path();
    const std::vector<fs::path> names(relative.begin(), relative.end());
    for (size_t kept = std::min(names.size(), most_folders_repaired + 1); kept > 0; --kept) {
        if (const auto found = follow_in_any_case(folder, std::span(names).last(kept))) return FoundFile{*found, false};
    }
    return std::nullopt;
}

}  // namespace tintype
