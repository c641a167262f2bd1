#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <string_view>

namespace tintype {

namespace fs = std::filesystem;

/// Every byte of a regular file. Throws Error.
std::string read_file(const fs::path& file);

/// The first `most` bytes, or all of a shorter file. No ReadLog hears of it. Throws Error.
std::string read_start_of_file(const fs::path& file, uintmax_t most);

/// As read_file, but in UTF-8 and without a byte-order mark; UTF-16 that has a mark is converted.
std::string read_text_file(const fs::path& file);

/// Writes through an AtomicFile, so a failure leaves the previous file whole. Throws Error.
void write_file(const fs::path& file, std::string_view bytes);

/// Throws the Error that write_file would if `file` cannot be created. Leaves nothing behind.
void check_writable(const fs::path& file);

/// False, too, if the answer cannot be had. Links are followed.
bool is_present(const fs::path& path);
bool is_file(const fs::path& path);
bool is_folder(const fs::path& path);

/// Returns whether it has been removed.
bool try_to_remove(const fs::path& file);

/// Whether both exist and are one file, by whatever names or links.
bool same_file(const fs::path& a, const fs::path& b);

/// Absolute and without dots. Links are not followed.
fs::path full_path(const fs::path& file);

/// The file that a symbolic link leads to, whether or not it exists; any other path as it is.
fs::path follow_links(fs::path file);

/// ".png" for "a.PNG".
std::string lower_extension(const fs::path& file);

struct FoundFile {
    fs::path path;
    bool as_written = true;  // false if the name needed repair, which deserves a warning
};

/// Looks from `folder` for a file that a scene names. Forgives backslashes, the wrong case and leading folders that
/// belong to another computer.
std::optional<FoundFile> find_file(const fs::path& folder, std::string_view name);

}  // namespace tintype
