#include "session/ledger.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <fstream>

#include "core/digest.h"
#include "core/files.h"
#include "core/text.h"
#include "scene/scene_digest.h"
#include "session/render_digest.h"

namespace tintype {
namespace {

constexpr size_t entry_length = 32;
constexpr uintmax_t max_ledger_bytes = uintmax_t{64} << 20;  // a million files

/// Either is enough, as either kind of fingerprint is.
std::array<std::string, 2> entries_for(const fs::path& output, const Job& job) {
    std::string file = digest_of(read_file(output));
    if (job.motion_to && job.recipe.layers.contains(FilmLayer::motion)) file += digest_of(job.motion_to->camera);
    return {digest_of(file + digest_of(job.recipe, job.settings)),
            digest_of(file + digest_as_loaded(job.recipe, job.settings))};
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
        const auto is_known = [&](const std::string& entry) { return entries_.contains(entry); };
        return std::ranges::all_of(job.outputs, [&](const fs::path& output) {
            return std::ranges::any_of(entries_for(output, job), is_known);
        });
    } catch (const Error&) {
        return false;
    }
}

// The first entry of a run replaces the file, and with it any link or torn line. The rest are appended: one that is
// lost in a crash only has its frame made again.
void Ledger::record(const Job& job) {
    std::string lines;
    for (const fs::path& output : job.outputs) {
        for (const std::string& entry : entries_for(output, job)) lines += *entries_.insert(entry).first + '\n';
    }
    if (is_ours_ && std::ofstream(file_, std::ios::app) << lines << std::flush) return;

    lines.clear();
    for (const std::string& entry : entries_) lines += entry + '\n';
    if (std::error_code ignored; fs::is_symlink(file_, ignored)) try_to_remove(file_);  // the user never named it
    write_file(file_, lines);
    is_ours_ = true;
}

}  // namespace tintype
