#pragma once

#include <string>

#include "cli/syntax.h"

// The man page and the shells' completions, made from the table that the parser is made from.

namespace tintype::manual {

std::string man_page(const cli::ProgramSyntax& program, const std::string& version);

// The first command's options are offered with no command too, since it is the default.
std::string bash_completion(const cli::ProgramSyntax& program);
std::string zsh_completion(const cli::ProgramSyntax& program);
std::string fish_completion(const cli::ProgramSyntax& program);

}  // namespace tintype::manual
