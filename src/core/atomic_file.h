#pragma once

#include <cstdint>
#include <cstdio>
#include <functional>
#include <string_view>
#include <system_error>

#include "core/files.h"

namespace tintype {

/// New contents for a file, which replace the old all at once or not at all, whenever the process or the power fails.
/// Until then they have no name, or where the file system cannot do that, a hidden one that ends in ".part".
/// They take the old file's permissions, and go where a symbolic link leads.
class AtomicFile {
public:
    /// Is shown the file that is about to be replaced, and returns whether it has moved that file away. Throws Error.
    using Guard = std::function<bool(const fs::path& old)>;

    /// Throws Error if `file` cannot be created.
    explicit AtomicFile(fs::path file);
    AtomicFile(const AtomicFile&) = delete;
    AtomicFile& operator=(const AtomicFile&) = delete;
    ~AtomicFile();

    // A failure is kept for `commit` to report, so these may be called from destructors and other people's code.
    void write(std::string_view bytes) noexcept;
    void seek(uint64_t position) noexcept;
    uint64_t position() const { return position_; }

    /// Returns once the new contents are on the disk under the file's name. No other guarded commit can
    /// slip in between `guard` and the replacing. Throws Error.
    void commit(const Guard& guard = {});

private:
    void check(bool succeeded) noexcept;
    void take_name(const Guard& guard);

    fs::path file_, target_, temporary_;  // `target_` is where `file_` leads
    std::FILE* stream_ = nullptr;
    bool named_ = false;  // whether `temporary_` exists
    uint64_t position_ = 0;
    std::error_code failure_;  // the first
};

}  // namespace tintype
