#pragma once

#include <chrono>
#include <cstdint>
#include <cstdio>
#include <system_error>

#include "core/files.h"

// The calls on files that the standard library does not cover.

namespace tintype {

/// Tells one state of a file from another. It is all zero for a file that is not there.
struct FileStamp {
    uint64_t inode = 0, size = 0;
    std::chrono::system_clock::time_point changed;  // unlike the time of modification, no program can set this back

    bool operator==(const FileStamp&) const = default;
};

FileStamp stamp_of(const fs::path& file);

/// Returns once what was written to `stream` would survive a power cut. On failure errno says why.
bool flush_to_disk(std::FILE* stream);

/// Makes a renaming in `folder` survive a power cut, where the file system can.
void flush_folder(const fs::path& folder);

/// A file in `folder` that has no name, and so vanishes with the process. Null if the file system has no such files.
std::FILE* open_unnamed_file(const fs::path& folder);

/// Gives such a file a name that nothing else has. On failure errno says why.
bool name_file(std::FILE* stream, const fs::path& name);

/// Gives an open file the mode, access list, group and owner of `from`, as far as this user may. Does nothing if there
/// is no such file.
void copy_permissions(const fs::path& from, std::FILE* stream);

/// Fails with `file_exists` rather than replace anything.
std::error_code rename_to_free_name(const fs::path& from, const fs::path& to);

/// Waits for any other FileLock on the file to end. A file that cannot be locked, such as a read-only one, is not.
class FileLock {
public:
    explicit FileLock(const fs::path& file);
    FileLock(const FileLock&) = delete;
    FileLock& operator=(const FileLock&) = delete;
    ~FileLock();

    /// Whether the name has passed to another file, or to none, in the meantime.
    bool is_stale() const { return is_stale_; }

private:
    int descriptor_;
    bool is_stale_ = false;
};

/// Whether `reason` is a full disk, an exhausted quota or a limit on the size of files.
bool is_out_of_room(std::error_code reason);

}  // namespace tintype
