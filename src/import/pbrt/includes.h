#pragma once

#include "import/pbrt/context.h"

// Both Include and Import. All of these throw Error.

namespace tintype::pbrt {

/// With includes and instances expanded.
inline constexpr size_t max_shapes = size_t{1} << 24;

/// Looks in the main file's folder, as pbrt does, and then beside `includer`.
fs::path locate_include(const Reference& name, const fs::path& includer, const Context& context);

/// Refuses an include, at `where`, in a file that `depth` others lead to, if that is too many.
void check_include_depth(size_t depth, const Location& where);

/// Refuses cycles, and includes that multiply beyond the limits. It reads each file once, however often it is included.
void check_includes(const fs::path& main_file, const Context& context);

}  // namespace tintype::pbrt
