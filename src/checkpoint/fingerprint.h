#pragma once

#include <span>
#include <string>
#include <vector>

#include "checkpoint/source.h"
#include "core/read_log.h"

namespace tintype {

struct FileDigest {
    std::string name;  // printable, and relative to the scene's folder
    std::string digest;

    auto operator<=>(const FileDigest&) const = default;
};

/// The content of a scene, as the digests of the files that it was read from. Unlike the numbers that an importer makes
/// of them, those are the same in every release and on every computer.
struct Fingerprint {
    std::string scene;              // of its own file, or of the built-in scene's text
    std::string environment;        // of SceneSource::environment; empty unless that is a file
    std::vector<FileDigest> files;  // all the others, in order of name

    bool operator==(const Fingerprint&) const = default;
};

/// `files` are the Scene's `sources`, and `log` was started before they were read:
///
///     const ReadLog log;
///     const Scene scene = load_source(source, warnings);
///     const Fingerprint fingerprint = fingerprint_of(source, scene.sources, log);
///
/// It reads only such files as the log has missed. After an edit that adds a file, call it again with the same log.
Fingerprint fingerprint_of(const SceneSource& source, std::span<const std::filesystem::path> files, const ReadLog& log);

/// One digest for the whole. It does not depend on the folders that the files are in, or on the scene's own name.
std::string digest_of(const Fingerprint& fingerprint);

}  // namespace tintype
