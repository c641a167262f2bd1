#pragma once

#include <optional>

#include "import/gltf/document.h"

namespace tintype::gltf {

/// Writes into the document the value that each animated property has after `seconds`, so that the rest of the importer
/// sees a still scene. Animations play together, except one that moves what an earlier one moves: those are
/// alternatives, such as a walk and a run. Outside its keys a property holds the nearest one.
void freeze_animation(Document& document, double seconds, Warnings& warnings);

/// When the last key of any animation falls, if there is one.
std::optional<double> animation_seconds(Document& document);

}  // namespace tintype::gltf
