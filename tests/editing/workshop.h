#pragma once

#include <string_view>

#include "import/import.h"
#include "render/renderer.h"
#include "support/files.h"
#include "viewer/editing/editor.h"
#include "viewer/fixtures.h"

// A small scene with one of everything that can be edited, and ways to see what an edit did.

namespace tintype::test {

/// Writes room.toml with its texture, and an environment sky.pfm that it does not use. Returns the scene's path.
std::filesystem::path write_room(const Scratch& scratch);

/// A one-pixel image of that grey.
std::string grey_pfm(float level);

Scene load(const std::filesystem::path& file, const ImportOptions& options = {});

viewer::SavedView view_of(const Scene& scene);

/// The index of the first part of that name.
uint32_t index_of(const PartNames& names, std::string_view name);

/// Of a few samples.
FloatImage picture_of(Renderer& renderer, const RenderSettings& settings);
FloatImage picture_of(const Scene& scene, const RenderSettings& settings);
FloatImage picture_of(const viewer::Editor& editor, const RenderSettings& settings);

size_t pixels_that_differ(const FloatImage& a, const FloatImage& b);

/// Sets it, and waits until it has been read. Returns any error.
std::string set_environment(viewer::Editor& editor, const std::string& choice);

}  // namespace tintype::test
