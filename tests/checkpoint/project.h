#pragma once

#include <string>

#include "checkpoint/file.h"
#include "render/renderer.h"
#include "support/files.h"

namespace tintype::test {

/// A scene with all that is needed to render it and to save the result.
struct Job {
    Scene scene;
    Recipe recipe;
    RenderSettings settings;

    /// Samples [first, first + count) on the CPU, with the recipe's layers.
    Checkpoint render(uint32_t count, uint32_t first = 0) const;
};

/// Loads and fingerprints it, to be seen through its first camera at 24x16.
Job load_job(const SceneSource& source);

/// Copies a small scene with a texture and an environment file to `folder`.
SceneSource copy_project(const std::filesystem::path& folder);

/// What a program does to go on with a saved render. Throws Error.
Checkpoint resume(const std::filesystem::path& file, uint32_t samples);

/// The largest distance between two pixels, relative to the colour of the second or to 0.001.
double worst_difference(const FloatImage& a, const FloatImage& b);

}  // namespace tintype::test
