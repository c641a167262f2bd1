#pragma once

#include <optional>
#include <string>
#include <vector>

#include "support/files.h"

namespace tintype::test {

/// Builds Turkish in `scratch`: it has decimal commas, points between thousands, and a dotless lower case for "I".
/// Returns the variables, as "NAME=value", that select it. Unset if the package `locales` is not installed.
std::optional<std::vector<std::string>> build_turkish_locale(const Scratch& scratch);

}  // namespace tintype::test
