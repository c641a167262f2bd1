#include "frames/ledger.h"

#include <fmt/core.h>

#include <algorithm>
#include <sstream>

#include "core/digest.h"
#include "core/files.h"
#include "frames/render_digest.h"

namespace tintype {
namespace {

namespace fs = std::filesystem;

std::string entry_for(const fs::path& output, const Job& job) {
    return digest_of(digest_of(read_file(output)) + digest_of(job.recipe, job.settings));
}

}  // namespace

Ledger::Ledger(const fs::path& output)
    : file_(output.parent_path() / fmt::format(".{}.frames", output.filename().string())) {
    try {
        std::istringstream lines(read_file(file_));
        for (std::string line; std::getline(lines, line);) entries_.insert(line);
    } catch (const Error&) {
        entries_.clear();
    }
}

bool Ledger::has_finished(const Job& job) const {
    try {
        return std::ranges::all_of(job.outputs,
                                   [&](const fs::path& output) { return entries_.contains(entry_for(output, job)); });
    } catch (const Error&) {
        return false;
    }
}

void Ledger::record(const Job& job) {
    for (const fs::path& output : job.outputs) entries_.insert(entry_for(output, job));
    std::string text;
    for (const std::string& entry : entries_) text += entry + '\n';
    write_file(file_, text);
}

}  // namespace tintype
