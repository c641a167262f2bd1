#pragma once

#include <functional>
#include <string>
#include <vector>

#include "cli/option_values.h"
#include "cli/options.h"

// The commands and their options as plain data, from which the parser and the help are made.

namespace tintype::cli {

enum class Takes {
    nothing,  // a flag
    one,      // if the option is repeated, the last one counts
    each,     // one word; the option may be repeated, and `store` is called for each
    many,     // every word that follows; `store` is called for each
};

struct OptionSyntax {
    std::string name;  // "--spp" or "-q,--quiet"; with no dash, an argument that is known by its position
    std::string placeholder;
    std::string help;
    std::function<void(const OptionValue&)> store;
    Takes takes = Takes::one;
};

/// The options under one heading of a command's help.
struct Section {
    std::string heading;
    std::vector<OptionSyntax> options;
};

struct CommandSyntax {
    Command command;
    std::string name, summary;
    std::vector<Section> sections;
    std::string footer;
};

struct ProgramSyntax {
    std::string name, summary;
    std::vector<CommandSyntax> commands;
    std::string footer;
};

// The options of each store their values in `options`.
ProgramSyntax tintype_syntax(Options& options);
ProgramSyntax tintype_mpi_syntax(Options& options);

}  // namespace tintype::cli
