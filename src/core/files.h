#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <string_view>

namespace tintype {

/// Every byte of a regular file. Throws Error.
std::string read_file(const std::filesystem::path& file);

/// The first `most` bytes, or all of a shorter file. No ReadLog hears of it. Throws Error.
std::string read_start_of_file(const std::filesystem::path& file, uintmax_t most);

/// As read_file, but in UTF-8 and without a byte-order mark; UTF-16 that has a mark is converted.
std::string read_text_file(const std::filesystem::path& file);

/// Writes through an AtomicFile, so a failure leaves the previous file whole. Throws Error.
void write_file(const std::filesystem::path& file, std::string_view bytes);

/// Throws the Error that write_file would if `file` cannot be created. Leaves nothing behind.
void check_writable(const std::filesystem::path& file);

/// Whether both exist and are one file, by whatever names or links.
bool same_file(const std::filesystem::path& a, const std::filesystem::path& b);

/// ".png" for "a.PNG".
std::string lower_extension(const std::filesystem::path& file);

struct FoundFile {
    std::filesystem::path path;
    bool as_written = true;  // false if the name needed repair, which deserves a warning
};

/// Looks from `folder` for a file that a scene names. Forgives backslashes, the wrong case and leading folders that
/// belong to another computer.
std::optional<FoundFile> find_file(const std::filesystem::path& folder, std::string_view name);

}  // namespace tintype
