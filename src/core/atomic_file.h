#pragma once

#include <cstdint>
#include <cstdio>
#include <filesystem>
#include <string_view>
#include <system_error>

namespace tintype {

/// New contents for a file, which replace the old all at once or not at all, whenever the process or the power fails.
/// Until then they have no name, or where the file system cannot do that, a hidden one that ends in ".part".
class AtomicFile {
public:
    /// Throws Error if `file` cannot be created.
    explicit AtomicFile(std::filesystem::path file);
    AtomicFile(const AtomicFile&) = delete;
    AtomicFile& operator=(const AtomicFile&) = delete;
    ~AtomicFile();

    // A failure is kept for `commit` to report, so these may be called from destructors and other people's code.
    void write(std::string_view bytes) noexcept;
    void seek(uint64_t position) noexcept;
    uint64_t position() const { return position_; }

    /// Returns once the new contents are on the disk under the file's name. Throws Error.
    void commit();

private:
    void check(bool succeeded) noexcept;

    std::filesystem::path file_, temporary_;
    std::FILE* stream_ = nullptr;
    bool named_ = false;  // whether `temporary_` exists
    uint64_t position_ = 0;
    std::error_code failure_;  // the first
};

}  // namespace tintype
