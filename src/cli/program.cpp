#include "cli/program.h"

#include "cli/arguments.h"
#include "cli/commands.h"
#include "core/platform/signals.h"

namespace tintype::cli {
namespace {

int run(const Options& options) {
    // A reader that goes away must not cost the files that a command has yet to write.
    if (options.command != Command::info && options.command != Command::doctor) let_writes_fail();
    switch (options.command) {
        case Command::view: return view_command(options);
        case Command::render: return render_command(options);
        case Command::merge: return merge_command(options);
        case Command::compare: return compare_command(options);
        case Command::info: return info_command(options);
        case Command::doctor: return doctor_command(options);
    }
    return exit_usage;
}

}  // namespace

int run_program(const std::vector<std::string>& arguments) {
    return exit_code_of([&] {
        const std::optional<Options> options = parse_arguments(arguments, tintype_syntax);
        return options ? run(*options) : exit_done;
    });
}

}  // namespace tintype::cli
