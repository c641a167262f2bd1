#pragma once

#include "checkpoint/attributes.h"
#include "scene/settings.h"

// The camera and the table of settings as EXR attributes. The resolution is the image's own.

namespace tintype {

void write_settings(AttributeWriter& header, const Settings& settings);

/// Throws Error, with no `where`.
Settings read_settings(const AttributeReader& header);

}  // namespace tintype
