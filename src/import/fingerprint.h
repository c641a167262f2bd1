#pragma once

#include <set>
#include <span>
#include <string>
#include <vector>

#include "core/read_log.h"
#include "import/corrections.h"
#include "import/source.h"
#include "scene/scene_digest.h"

namespace tintype {

struct FileDigest {
    std::string name;  // printable, and relative to the scene's folder
    std::string digest;

    auto operator<=>(const FileDigest&) const = default;
};

/// A file's name as a fingerprint has it: ASCII's control characters are written as \xNN, and other bytes are kept.
std::string stored_name(std::string_view name);

/// What was made of a scene's files. A comment in them does not change it, but another computer's rounding may.
struct LoadedDigests {
    PartDigests parts;            // empty in EXR version 1
    std::set<std::string> views;  // the `digest_view` of each camera and setting that the scene asks for

    bool operator==(const LoadedDigests&) const = default;
};

/// Tells a scene from others. Two are the same if their files are, or if what was loaded is.
struct Fingerprint {
    std::string scene;              // the digest of its own file, or of the built-in scene's text
    std::string environment;        // of SceneSource::environment; empty unless that is a file
    std::vector<FileDigest> files;  // all the others, in order of name
    LoadedDigests loaded;
    Drawing drawing;

    bool operator==(const Fingerprint&) const = default;
};

/// `log` was started before the scene was read:
///
///     const ReadLog log;
///     const Scene scene = load_source(source, warnings);
///     const Fingerprint fingerprint = fingerprint_of(source, scene, log);
///
/// It reads only such files as the log has missed.
Fingerprint fingerprint_of(const SceneSource& source, const Scene& scene, const ReadLog& log);

/// The part that follows from the files alone, which are a Scene's `sources`.
Fingerprint fingerprint_of_files(const SceneSource& source, std::span<const fs::path> files, const ReadLog& log);

LoadedDigests digest_loaded(const Scene& scene);

/// Whether that one of LoadedDigests::parts can change the picture. Which way is up matters only to a floor.
bool bears_on(const std::string& part, const RenderSettings& settings);

/// A digest for the camera and for each setting that a scene can ask for, by its name in a message.
PartDigests digest_view(const RenderSettings& settings);

/// One digest for the files. It does not depend on the folders that they are in, or on the scene's own name.
std::string digest_of(const Fingerprint& fingerprint);

}  // namespace tintype
