#pragma once

#include <map>
#include <set>
#include <string>
#include <vector>

#include "core/correction.h"
#include "core/error.h"
#include "core/files.h"

namespace tintype {

/// Whatever was approximated or dropped while loading. Not safe to share between threads.
class Warnings {
public:
    /// Keeps the first place at which each cause is met, so that a fault repeated on every line is named once.
    void add(const Problem& problem) {
        if (causes_.insert(problem.cause).second) lines_.push_back(describe(problem));
    }

    /// Remembers that loading wanted `file` and, unless `fault` is empty, why it had to do without.
    void note_file(const fs::path& file, const std::string& fault = {}) {
        std::string& known = files_[file];
        if (known.empty()) known = fault;
    }

    /// Remembers that loading met something that an earlier release drew differently. It is no warning.
    void note(Correction correction) { corrections_.insert(correction); }

    const std::set<Correction>& corrections() const { return corrections_; }
    const std::map<fs::path, std::string>& files() const { return files_; }
    const std::vector<std::string>& lines() const { return lines_; }
    bool empty() const { return lines_.empty(); }

private:
    std::set<std::string> causes_;
    std::vector<std::string> lines_;
    std::map<fs::path, std::string> files_;
    std::set<Correction> corrections_;
};

}  // namespace tintype
