#include "core/read_log.h"

#include <mutex>
#include <set>

#include "core/digest.h"
#include "core/files.h"

namespace tintype {
namespace {

// Shared by the whole process, because importers read on a pool of threads that knows nothing of its callers.
std::mutex mutex;  // guards the set and every log in it
std::set<ReadLog*> logs;

}  // namespace

ReadLog::ReadLog() {
    const std::scoped_lock lock(mutex);
    logs.insert(this);
}

ReadLog::~ReadLog() {
    const std::scoped_lock lock(mutex);
    logs.erase(this);
}

std::optional<std::string> ReadLog::digest(const fs::path& file) const {
    const std::scoped_lock lock(mutex);
    const auto found = digests_.find(full_path(file));
    if (found == digests_.end()) return std::nullopt;
    return found->second;
}

uint64_t ReadLog::bytes_read() const {
    const std::scoped_lock lock(mutex);
    return bytes_read_;
}

void ReadLog::note(const fs::path& file, std::string_view bytes) {
    if (const std::scoped_lock lock(mutex); logs.empty()) return;
    const std::string digest = digest_of(bytes);
    const fs::path key = full_path(file);
    const std::scoped_lock lock(mutex);
    for (ReadLog* log : logs) {
        log->digests_.try_emplace(key, digest);
        log->bytes_read_ += bytes.size();
    }
}

}  // namespace tintype
