#include <fmt/format.h>

#include <vector>

#include "core/text.h"
#include "manual/manual.h"

namespace tintype::manual {
namespace {

/// An option, and what can be offered after it.
struct Completion {
    std::vector<std::string_view> names;
    std::string help;
    bool takes_value = false, takes_file = false;
    std::vector<std::string_view> words;
};

/// In a placeholder, "FILE|R,G,B|none", what is in lower case stands for itself.
Completion completion_of(const cli::OptionSyntax& option) {
    Completion completion{.names = split(option.name, ','),
                          .help = option.help.substr(0, option.help.find(" [")),
                          .takes_value = option.takes != cli::Takes::nothing,
                          .takes_file = option.placeholder.starts_with("FILE"),
                          .words = split(option.placeholder, '|')};
    std::erase_if(completion.words, [](std::string_view word) { return word != lower_case(word); });
    return completion;
}

std::vector<Completion> completions_of(const cli::CommandSyntax& command) {
    std::vector<Completion> completions{{.names = {"-h", "--help"}, .help = "Print the help"}};
    for (const cli::Section& section : command.sections) {
        for (const cli::OptionSyntax& option : section.options) {
            if (option.name.starts_with('-')) completions.push_back(completion_of(option));
        }
    }
    return completions;
}

/// The default command's case comes last, and matches anything.
std::string shell_cases(const cli::ProgramSyntax& program, std::string (*body)(const cli::CommandSyntax&)) {
    std::string cases;
    for (const cli::CommandSyntax& command : std::span(program.commands).subspan(1)) {
        cases += fmt::format("    {})\n{}        ;;\n", command.name, body(command));
    }
    return cases + fmt::format("    *)\n{}        ;;\n", body(program.commands.front()));
}

std::string command_names(const cli::ProgramSyntax& program, size_t first = 0) {
    return join(std::span(program.commands).subspan(first), " ", &cli::CommandSyntax::name);
}

std::string bash_case(const cli::CommandSyntax& command) {
    std::string names, values;
    for (const Completion& option : completions_of(command)) {
        names += fmt::format(" {}", fmt::join(option.names, " "));
        if (!option.takes_value) continue;
        values += fmt::format("        {}) words='{}' files={:d} ;;\n", fmt::join(option.names, " | "),
                              fmt::join(option.words, " "), option.takes_file);
    }
    return fmt::format("        [[ $2 != -* ]] || words='{}' files=0\n        case $previous in\n{}        esac\n",
                       trim(names), values);
}

std::string zsh_case(const cli::CommandSyntax& command) {
    std::string body = "        options=(\n";
    for (const Completion& option : completions_of(command)) {
        const std::string action =
            fmt::format("{{compadd -- {}{}}}", fmt::join(option.words, " "), option.takes_file ? "; _files" : "");
        for (const std::string_view name : option.names) {
            const std::string value = option.takes_value ? ":value:" + action : "";
            body += fmt::format("            {}\n", shell_quote(fmt::format("*{}[{}]{}", name, option.help, value)));
        }
    }
    return body + "        )\n";
}

std::string fish_line(const std::string& start, const Completion& option) {
    std::string line = start;
    for (const std::string_view name : option.names) {
        line += name.starts_with("--") ? fmt::format(" -l {}", name.substr(2)) : fmt::format(" -s {}", name.substr(1));
    }
    if (option.takes_value) line += option.takes_file ? " -r" : " -x";
    if (!option.words.empty()) line += fmt::format(" -a '{}'", fmt::join(option.words, " "));
    return fmt::format("{} -d {}\n", line, shell_quote(option.help));
}

}  // namespace

std::string bash_completion(const cli::ProgramSyntax& program) {
    return fmt::format(R"sh(_{0}() {{
    local previous=$3 words='' files=1
    [[ $previous != = ]] || previous=${{COMP_WORDS[COMP_CWORD - 2]}}
    ((COMP_CWORD > 1)) || words='{1}'
    case ${{COMP_WORDS[1]}} in
{2}    esac
    mapfile -t COMPREPLY < <(compgen -W "$words" -- "$2"; ((files == 0)) || compgen -f -- "$2")
}}
complete -o filenames -F _{0} {0}
)sh",
                       program.name, command_names(program), shell_cases(program, bash_case));
}

std::string zsh_completion(const cli::ProgramSyntax& program) {
    std::string commands;
    for (const cli::CommandSyntax& command : program.commands) {
        commands += fmt::format("    {}\n", shell_quote(command.name + ":" + command.summary));
    }
    return fmt::format(R"sh(#compdef {}
local -a options subcommands=(
{})
case $words[2] in
{}esac
((CURRENT > 2)) || _describe command subcommands
_arguments $options '*:file:_files'
)sh",
                       program.name, commands, shell_cases(program, zsh_case));
}

std::string fish_completion(const cli::ProgramSyntax& program) {
    std::string script;
    for (const cli::CommandSyntax& command : program.commands) {
        script += fmt::format("complete -c {} -n __fish_use_subcommand -a {} -d {}\n", program.name, command.name,
                              shell_quote(command.summary));
        const bool is_default = &command == &program.commands.front();
        const std::string start =
            fmt::format("complete -c {} -n '{}__fish_seen_subcommand_from {}'", program.name, is_default ? "not " : "",
                        is_default ? command_names(program, 1) : command.name);
        for (const Completion& option : completions_of(command)) script += fish_line(start, option);
    }
    return script;
}

}  // namespace tintype::manual
