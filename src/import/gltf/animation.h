#pragma once

#include <optional>

#include "import/gltf/document.h"

namespace tintype::gltf {

std::vector<AnimationClip> list_clips(Document& document);

/// By its name or its index. Unset if there is no choice, or no clip. Throws Error.
std::optional<size_t> choose_clip(const Document& document, const std::vector<AnimationClip>& clips,
                                  const std::string& choice);

/// Writes into the document the value that each animated property has after `seconds`, so that the rest of the importer
/// sees a still scene. Without a `clip` they play together, except one that moves what an earlier one moves: those are
/// alternatives, such as a walk and a run. Outside its keys a property holds the nearest one.
void freeze_animation(Document& document, std::optional<size_t> clip, double seconds, Warnings& warnings);

}  // namespace tintype::gltf
