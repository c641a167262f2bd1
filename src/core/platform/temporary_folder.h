#pragma once

#include "core/files.h"

namespace tintype {

/// A new folder that only this user can enter, and that is removed with all in it. So are any that a process has left
/// behind by being killed.
class TemporaryFolder {
public:
    /// Throws Error.
    TemporaryFolder();
    TemporaryFolder(const TemporaryFolder&) = delete;
    TemporaryFolder& operator=(const TemporaryFolder&) = delete;
    ~TemporaryFolder();

    const fs::path& path() const { return path_; }

private:
    fs::path path_;
    int lock_ = -1;  // held for as long as the folder is in use
};

}  // namespace tintype
