#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <string_view>

#include "core/files.h"

namespace tintype {

/// While it lives, remembers the digest of whatever read_file returns on any thread. A file's first reading stands, so
/// a log that was started before a scene was loaded goes on describing that scene when its files change.
class ReadLog {
public:
    ReadLog();
    ReadLog(const ReadLog&) = delete;
    ReadLog& operator=(const ReadLog&) = delete;
    ~ReadLog();

    /// Unset if `file` has not been read.
    std::optional<std::string> digest(const fs::path& file) const;

    /// How much has been read since the log was started, for showing progress.
    uint64_t bytes_read() const;

    /// Tells every log that is alive. It costs nothing when there is none.
    static void note(const fs::path& file, std::string_view bytes);

private:
    std::map<fs::path, std::string> digests_;
    uint64_t bytes_read_ = 0;
};

}  // namespace tintype
