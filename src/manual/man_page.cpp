#include <fmt/core.h>

#include <sstream>

#include "manual/manual.h"

namespace tintype::manual {
namespace {

constexpr const char* description = R"(.SH DESCRIPTION
Tintype is a progressive path tracer.
It opens glTF, USD, FBX, STEP, OBJ, PLY, STL, pbrt, Mitsuba and TOML files, among others,
and renders them on an NVIDIA GPU or else the CPU.
A saved EXR is the picture, a checkpoint and the recipe that continues it.
Defaults are in square brackets.
\fB\-\-help\fR after a command lists its options, and \fB\-\-version\fR alone prints the version.
)";

constexpr const char* closing = R"(.SH EXIT STATUS
.TP
.B 0
Done.
.TP
.B 1
Bad input, or a failure.
.TP
.B 2
Wrong usage.
.TP
.B 3
A figure of \fBcompare\fR failed a limit of \fB\-\-fail\-above\fR or \fB\-\-fail\-below\fR.
.TP
.B 129, 130, 143
Stopped by SIGHUP, SIGINT or SIGTERM, after saving.
.SH ENVIRONMENT
.TP
.B TINTYPE_OIDN
The folder of Open Image Denoise 2, for \fB\-\-denoise\fR.
.TP
.B TINTYPE_DISPLAY
With the value \fBcopy\fR, the viewer copies pixels through the host instead of sharing a buffer with OpenGL.
.TP
.B TINTYPE_OPTIX_DEBUG
If it is set, OptiX checks its input and prints its log, which is slow.
.SH FILES
.TP
.I ~/.local/state/tintype/
The viewer's recent scenes, bookmarks and recovery files; under \fBXDG_STATE_HOME\fR if that is set.
.SH SEE ALSO
The manual, in \fIshare/doc/tintype\fR under the folder that Tintype is installed in.
)";

/// As text that roff sets unchanged, at the start of a line too.
std::string roff(std::string_view text) {
    std::string escaped = "\\&";
    for (const char c : text) {
        if (c == '\\' || c == '-' || c == '`') escaped += '\\';
        escaped += c == '\n' ? "\n\\&" : c == '\\' ? "e" : std::string(1, c);
    }
    return escaped;
}

std::string option_entry(const cli::OptionSyntax& option) {
    std::string name = option.name;
    if (const size_t comma = name.find(','); comma != std::string::npos) name.insert(comma + 1, " ");
    const std::string value = option.placeholder.empty() ? "" : fmt::format(" \\fI{}\\fR", roff(option.placeholder));
    return fmt::format(".TP\n\\fB{}\\fR{}{}\n{}\n", roff(name), value, option.takes == cli::Takes::many ? "..." : "",
                       roff(option.help));
}

std::string synopsis(const cli::ProgramSyntax& program, const cli::CommandSyntax& command) {
    std::string line = fmt::format("\\fB{} {}\\fR", program.name, command.name);
    for (const cli::Section& section : command.sections) {
        for (const cli::OptionSyntax& option : section.options) {
            if (option.name.starts_with('-')) continue;
            line += option.takes == cli::Takes::many ? fmt::format(" \\fI{}\\fR...", option.name)
                                                     : fmt::format(" [\\fI{}\\fR]", option.name);
        }
    }
    return line + (command.sections.empty() ? "" : " [\\fIOPTIONS\\fR]") + "\n.br\n";
}

std::string command_section(const cli::CommandSyntax& command) {
    std::string text = fmt::format(".SH \"COMMAND: {}\"\n{}.\n", command.name, roff(command.summary));
    if (!command.footer.empty()) text += roff(command.footer) + "\n";
    for (const cli::Section& section : command.sections) {
        text += fmt::format(".SS \"{}\"\n", section.heading);
        for (const cli::OptionSyntax& option : section.options) text += option_entry(option);
    }
    return text;
}

/// The indented lines of the help's footer.
std::string examples(const cli::ProgramSyntax& program) {
    std::string text = ".SH EXAMPLES\n.nf\n";
    std::istringstream lines(program.footer);
    for (std::string line; std::getline(lines, line);) {
        if (line.starts_with("  ")) text += roff(line.substr(2)) + "\n";
    }
    return text + ".fi\n";
}

}  // namespace

std::string man_page(const cli::ProgramSyntax& program, const std::string& version) {
    std::string page = fmt::format(
        ".TH TINTYPE 1 \"\" \"Tintype {}\"\n.nh\n.ad l\n.SH NAME\n{} \\- a progressive path tracer\n.SH SYNOPSIS\n",
        version, program.name);
    for (const cli::CommandSyntax& command : program.commands) page += synopsis(program, command);
    page += description;
    for (const cli::CommandSyntax& command : program.commands) page += command_section(command);
    return page + examples(program) + closing;
}

}  // namespace tintype::manual
