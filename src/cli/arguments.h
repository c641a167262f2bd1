#pragma once

#include <optional>
#include <string>
#include <vector>

#include "cli/options.h"

namespace tintype::cli {

/// `arguments` leaves out the program's name. Returns nothing if they asked for help or the version, which has then
/// been printed. Throws UsageError.
std::optional<Options> parse_arguments(std::vector<std::string> arguments);

}  // namespace tintype::cli
