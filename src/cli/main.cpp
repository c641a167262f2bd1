#include <exception>
#include <new>
#include <string>

#include "cli/arguments.h"
#include "cli/commands.h"
#include "cli/messages.h"

namespace tintype::cli {
namespace {

int run(const Options& options) {
    switch (options.command) {
        case Command::view: return view_command(options);
        case Command::render: return render_command(options);
        case Command::info: return info_command(options);
        case Command::doctor: return doctor_command();
    }
    return exit_usage;
}

}  // namespace
}  // namespace tintype::cli

int main(int count, char** arguments) {
    using namespace tintype::cli;
    try {
        const std::optional<Options> options = parse_arguments({arguments + 1, arguments + count});
        return options ? run(*options) : exit_done;
    } catch (const UsageError& error) {
        print_error(error.what());
        return exit_usage;
    } catch (const std::bad_alloc&) {
        print_error("out of memory; lower --resolution or use a smaller scene (`tintype info` shows what it needs)");
    } catch (const std::exception& error) {
        print_error(error.what());
    }
    return exit_failure;
}
