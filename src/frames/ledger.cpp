#include "frames/ledger.h"

#include <fmt/core.h>

#include <algorithm>
#include <fstream>

#include "core/digest.h"
#include "core/files.h"
#include "core/text.h"
#include "frames/render_digest.h"

namespace tintype {
namespace {

namespace fs = std::filesystem;

constexpr size_t entry_length = 32;
constexpr uintmax_t max_ledger_bytes = uintmax_t{64} << 20;  // two million files

std::string entry_for(const fs::path& output, const Job& job) {
    return digest_of(digest_of(read_file(output)) + digest_of(job.recipe, job.settings));
}

}  // namespace

Ledger::Ledger(const fs::path& output)
    : file_(output.parent_path() / fmt::format(".{}.frames", output.filename().string())) {
    std::error_code unreadable;
    if (fs::file_size(file_, unreadable) > max_ledger_bytes || unreadable) return;
    std::ifstream lines(file_);
    for (std::string line; std::getline(lines, line);) {
        if (const std::string_view entry = trim(line); entry.size() == entry_length) entries_.emplace(entry);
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

// The first entry of a run replaces the file, and with it any link or torn line. The rest are appended: one that is
// lost in a crash only has its frame made again.
void Ledger::record(const Job& job) {
    std::string lines;
    for (const fs::path& output : job.outputs) lines += *entries_.insert(entry_for(output, job)).first + '\n';
    if (is_ours_ && std::ofstream(file_, std::ios::app) << lines << std::flush) return;

    lines.clear();
    for (const std::string& entry : entries_) lines += entry + '\n';
    write_file(file_, lines);
    is_ours_ = true;
}

}  // namespace tintype
