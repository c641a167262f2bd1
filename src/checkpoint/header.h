#pragma once

#include "checkpoint/attributes.h"
#include "checkpoint/recipe.h"

// A saved render's recipe, settings and samples as EXR attributes. `file` is the EXR's path, since the scene's is kept
// relative to it.

namespace tintype {

void write_header(AttributeWriter& header, const Accumulation& accumulation, const Recipe& recipe,
                  const fs::path& file);

/// All but the pixels. Throws Error, with no `where`.
Checkpoint read_header(const AttributeReader& header, glm::ivec2 size, const fs::path& file);

/// The samples alone. Throws as read_header does.
SampleSet read_samples(const AttributeReader& header, glm::ivec2 size);

}  // namespace tintype
