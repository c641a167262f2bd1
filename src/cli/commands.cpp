#include "cli/commands.h"

#include <exception>
#include <new>

#include "cli/messages.h"

namespace tintype::cli {

int exit_code_of(const std::function<int()>& command) {
    try {
        return command();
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

}  // namespace tintype::cli
