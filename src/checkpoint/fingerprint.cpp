#include "checkpoint/fingerprint.h"

#include <algorithm>
#include <set>

#include "checkpoint/attributes.h"
#include "core/digest.h"
#include "core/files.h"
#include "embedded/default_scene.h"

namespace tintype {
namespace {

namespace fs = std::filesystem;

fs::path full_path(const fs::path& file) {
    std::error_code ignored;
    return fs::absolute(file, ignored).lexically_normal();
}

/// Empty if the file cannot be read, in which case the scene was loaded without it.
std::string digest_as_loaded(const fs::path& file, const ReadLog& log) {
    if (const std::optional<std::string> digest = log.digest(file)) return *digest;
    try {
        return digest_of(read_file(file));
    } catch (const Error&) {
        return "";
    }
}

}  // namespace

Fingerprint fingerprint_of(const SceneSource& source, std::span<const fs::path> files, const ReadLog& log) {
    std::multiset<fs::path> others;
    for (const fs::path& file : files) others.insert(full_path(file));

    Fingerprint fingerprint;
    fingerprint.scene = source.file ? digest_as_loaded(*source.file, log) : digest_of(embedded::default_scene);
    if (source.file) others.erase(full_path(*source.file));
    if (const std::optional<fs::path> environment = environment_file(source)) {
        fingerprint.environment = digest_as_loaded(*environment, log);
        others.extract(full_path(*environment));  // once, since the scene may read it too
    }

    const fs::path folder = source.file ? full_path(*source.file).parent_path() : "/";
    std::set<FileDigest> sorted;
    for (const fs::path& file : files) {
        if (!others.contains(full_path(file))) continue;
        FileDigest entry{stored_name(full_path(file).lexically_relative(folder).string()), digest_as_loaded(file, log)};
        if (!entry.digest.empty()) sorted.insert(std::move(entry));
    }
    fingerprint.files.assign(sorted.begin(), sorted.end());
    return fingerprint;
}

std::string digest_of(const Fingerprint& fingerprint) {
    std::multiset<std::string> lines;
    for (const FileDigest& file : fingerprint.files) {
        lines.insert(file.digest + " " + fs::path(file.name).filename().string() + "\n");
    }
    std::string text = fingerprint.scene + "\n" + fingerprint.environment + "\n";
    for (const std::string& line : lines) text += line;
    return digest_of(text);
}

}  // namespace tintype
