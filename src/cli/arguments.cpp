#include "cli/arguments.h"

#include <fmt/core.h>

#include <CLI/CLI.hpp>
#include <algorithm>
#include <array>

#include "cli/option_checks.h"
#include "core/files.h"
#include "core/text.h"

namespace tintype::cli {
namespace {

CLI::Option* add_option(CLI::App& command, const OptionSyntax& option) {
    const std::string name = option.name.substr(0, option.name.find(','));
    const auto read = [name, &option](const std::string& text) { option.store({name, text}); };
    switch (option.takes) {
        case Takes::nothing:
            return command.add_flag_callback(option.name, [read] { read(""); }, option.help)->disable_flag_override();
        case Takes::one: {
            CLI::Option* added = command.add_option_function<std::string>(option.name, read, option.help);
            return added->get_positional() ? added : added->take_last();
        }
        case Takes::each:
        case Takes::many: break;
    }
    const auto read_all = [read](const std::vector<std::string>& texts) { std::ranges::for_each(texts, read); };
    return command.add_option_function<std::vector<std::string>>(option.name, read_all, option.help)
        ->allow_extra_args(option.takes == Takes::many);
}

void add_commands(CLI::App& app, const ProgramSyntax& program) {
    app.get_formatter()->column_width(36);
    app.get_formatter()->label("SUBCOMMAND", "COMMAND");
    app.set_help_flag("-h,--help", "Print this help");
    app.set_version_flag("--version", program.name + " " TINTYPE_VERSION, "Print the version");
    app.require_subcommand(0, 1);
    app.allow_extras();  // the commands inherit this, and we report what is left over in our own words
    for (const CommandSyntax& syntax : program.commands) {
        CLI::App& command = *app.add_subcommand(syntax.name, syntax.summary)->footer(syntax.footer);
        for (const Section& section : syntax.sections) {
            for (const OptionSyntax& option : section.options) {
                add_option(command, option)->type_name(option.placeholder)->group(section.heading);
            }
        }
    }
    app.footer(program.footer);
}

std::vector<std::string_view> command_names(const ProgramSyntax& program) {
    std::vector<std::string_view> names(program.commands.size());
    std::ranges::transform(program.commands, names.begin(), &CommandSyntax::name);
    return names;
}

/// Puts the program's first command in front, unless one is named or only help or the version is asked for.
void insert_default_command(std::vector<std::string>& arguments, const ProgramSyntax& program) {
    constexpr std::array<std::string_view, 3> general{"-h", "--help", "--version"};
    const std::vector<std::string_view> names = command_names(program);
    if (!arguments.empty()) {
        const std::string& first = arguments.front();
        if (std::ranges::count(names, first) > 0 || std::ranges::count(general, first) > 0) return;

        const bool is_word = !first.starts_with('-') && first.find_first_of("./") == std::string::npos;
        if (is_word && !is_present(first)) {
            const std::optional<std::string_view> meant = nearest_word(first, names);
            throw UsageError(
                {"", fmt::format("\"{}\" is neither a command nor a scene file", first),
                 meant ? fmt::format("did you mean {}?", *meant) : fmt::format("see `{} --help`", program.name)});
        }
    }
    arguments.emplace(arguments.begin(), names.front());
}

bool has_option(const CommandSyntax& command, const std::string& word) {
    const auto is_named = [&](const OptionSyntax& option) {
        return ("," + option.name + ",").find("," + word + ",") != std::string::npos;
    };
    return std::ranges::any_of(command.sections,
                               [&](const Section& section) { return std::ranges::any_of(section.options, is_named); });
}

/// The remedy for an option that `command` lacks: a near spelling, or another command that has it.
std::optional<std::string> remedy_for(const std::string& word, const CLI::App& command, const ProgramSyntax& program) {
    const auto owner = std::ranges::find_if(program.commands, [&](const CommandSyntax& other) {
        return other.command == Command::render && has_option(other, word);
    });
    if (owner != program.commands.end()) return fmt::format("it belongs to `{} {}`", program.name, owner->name);

    std::vector<std::string> known;
    for (const CLI::Option* option : command.get_options()) known.push_back(option->get_name());
    const std::vector<std::string_view> candidates(known.begin(), known.end());
    const std::optional<std::string_view> meant = nearest_word(word, candidates);
    return meant ? std::optional(fmt::format("did you mean {}?", *meant)) : std::nullopt;
}

void reject_unknown_arguments(const CLI::App& command, const ProgramSyntax& program, const std::string& see_help) {
    std::vector<std::string> unknown = command.remaining();
    std::erase(unknown, "--");
    if (unknown.empty()) return;

    const std::string word = unknown.front().substr(0, unknown.front().find('='));
    if (!word.starts_with('-')) throw UsageError({"", fmt::format("\"{}\" is one argument too many", word), see_help});
    throw UsageError({"", fmt::format("{} has no option {}", command.get_name(), word),
                      remedy_for(word, command, program).value_or(see_help)});
}

/// In `tintype --spp 4 render`, the command has been taken for the viewer's scene.
void check_command_came_first(const Options& options, const ProgramSyntax& program) {
    if (!options.scene || std::ranges::count(command_names(program), options.scene->string()) == 0) return;
    throw UsageError(
        {"", fmt::format("\"{}\" is a command", options.scene->string()), "put it before everything else"});
}

}  // namespace

std::optional<Options> parse_arguments(std::vector<std::string> arguments, ProgramSyntax (*syntax_of)(Options&)) {
    Options options;
    options.invocation = arguments;
    const ProgramSyntax program = syntax_of(options);
    CLI::App app(program.summary, program.name);
    add_commands(app, program);

    if (!arguments.empty()) arguments.erase(arguments.begin());
    insert_default_command(arguments, program);
    const std::string name = arguments.front();
    const std::string see_help = fmt::format("see `{} {} --help`", program.name, name);
    std::ranges::reverse(arguments);  // CLI11 takes them from the back
    try {
        app.parse(arguments);
    } catch (const CLI::Success& request) {
        app.exit(request);
        return std::nullopt;
    } catch (const CLI::ParseError& error) {
        throw UsageError({"", error.what(), see_help});
    }

    reject_unknown_arguments(*app.get_subcommand(name), program, see_help);
    reject_unknown_arguments(app, program, see_help);
    check_command_came_first(options, program);
    options.command = std::ranges::find(program.commands, name, &CommandSyntax::name)->command;
    settle_options(options);
    return options;
}

}  // namespace tintype::cli
