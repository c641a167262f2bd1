#pragma once

#include <optional>
#include <string>
#include <vector>

#include "cli/options.h"
#include "cli/syntax.h"

namespace tintype::cli {

/// `arguments` begins with the program's name. Returns nothing if they asked for help or the version, which has then
/// been printed. Throws UsageError.
std::optional<Options> parse_arguments(std::vector<std::string> arguments, ProgramSyntax (*syntax_of)(Options&));

}  // namespace tintype::cli
