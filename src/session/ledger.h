#pragma once

#include <set>
#include <string>

#include "session/job.h"

namespace tintype {

/// Which frames of a sequence are finished, kept in a hidden file beside them since a PNG has no recipe. An entry is a
/// digest of a file's bytes together with the job that made them, so it vouches for nothing once either has changed.
class Ledger {
public:
    /// `output` is the sequence's first, without a number. A ledger that cannot be read is empty.
    explicit Ledger(const fs::path& output);

    /// Whether every output of `job` is on the disk as the job left it.
    bool has_finished(const Job& job) const;

    /// Throws Error.
    void record(const Job& job);

    const fs::path& file() const { return file_; }

private:
    fs::path file_;
    std::set<std::string> entries_;
    bool is_ours_ = false;  // this run has written the file
};

}  // namespace tintype
