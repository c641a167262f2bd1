#include "cli/commands.h"
#include "core/files.h"
#include "manual/manual.h"

// Part of the build: writes its files into the working folder.
int main() {
    using namespace tintype;
    return cli::exit_code_of([] {
        cli::Options unused;
        const cli::ProgramSyntax program = cli::tintype_syntax(unused);
        write_file("tintype.1", manual::man_page(program, TINTYPE_VERSION));
        write_file("tintype.bash", manual::bash_completion(program));
        write_file("tintype.zsh", manual::zsh_completion(program));
        write_file("tintype.fish", manual::fish_completion(program));
        return cli::exit_done;
    });
}
