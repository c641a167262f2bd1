#pragma once

#include <optional>

#include "checkpoint/keeper.h"
#include "checkpoint/recipe.h"

// The EXR that is picture, checkpoint and recipe in one. docs/exr.md specifies it.

namespace tintype {

/// The version that is written, and the newest that is read.
inline constexpr int exr_format_version = 2;

struct SaveOptions {
    const FloatImage* denoised = nullptr;  // a layer of an EXR, and the picture of any other format
    bool quick = false;                    // leaves an EXR uncompressed, for checkpoints that someone is waiting on
    RenderKeeper* keeper = nullptr;        // without one, whatever has the name is replaced
};

/// Writes any format that write_image knows; only an EXR can be continued. A layer that the film has not gathered is
/// left out. A failure throws Error and leaves any previous file whole.
void save(const fs::path& file, const Accumulation& accumulation, const Recipe& recipe,
          const SaveOptions& options = {});

/// Reads a saved render, and finds its scene and environment again if they have moved with it. Throws Error if the file
/// is damaged, too new, or only a picture.
Checkpoint read_checkpoint(const fs::path& file);

/// As read_checkpoint, but quickly and without the pixels: the Accumulation's film is empty. Unset if the file is
/// anything but an EXR with a recipe. Throws Error if it cannot be read, or is an EXR that is damaged or too new.
std::optional<Checkpoint> read_checkpoint_header(const fs::path& file);

/// The same, but unset in place of an Error.
std::optional<Checkpoint> header_if_sound(const fs::path& file);

}  // namespace tintype
