#pragma once

#include <optional>
#include <string>

#include "core/warnings.h"
#include "scene/scene.h"

namespace tintype {

/// `options`, with each that `changes` gives in its place.
ImportOptions amended(ImportOptions options, const ImportOptions& changes);

/// Whether its name ends as that of a format that `import_scene` reads.
bool is_scene_file(const fs::path& file);

/// Reads a scene in any supported format, as its file describes it. Throws Error.
Scene import_scene(const fs::path& file, const ImportOptions& options, Warnings& warnings);

/// Readies what import_scene returned for looking at: the built-in studio lights a scene that has no light, or whose
/// only light is a glow. Meshes that face inwards are given their meaning. A scene with neither
/// objects nor an environment is an Error.
void make_ready(Scene& scene, const fs::path& file, const ImportOptions& options, Warnings& warnings);

/// The last part of that: the options that do not depend on the file's format. Throws Error.
void restyle(Scene& scene, const ImportOptions& options);

/// Says which files are worth watching for a fix.
class LoadError : public Error {
public:
    LoadError(const Problem& problem, LoadNotes notes) : Error(problem), notes_(std::move(notes)) {}

    const LoadNotes& notes() const { return notes_; }

private:
    LoadNotes notes_;
};

/// Imports a scene and makes it ready. Throws LoadError.
Scene load_scene(const fs::path& file, const ImportOptions& options, Warnings& warnings);

/// The scene that is shown when none is named.
Scene builtin_scene();

/// Replaces the environment by what `choice` names: "none", a studio, "sky", "R,G,B" or an image file. Throws Error.
void replace_environment(Scene& scene, const std::string& choice, Warnings& warnings);

}  // namespace tintype
