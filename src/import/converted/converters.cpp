#include "import/converted/converters.h"

#include <fmt/core.h>

#include <array>

#include "core/error.h"
#include "core/platform/memory.h"
#include "core/platform/process.h"
#include "core/platform/supervised.h"
#include "core/text.h"

namespace tintype {
namespace embedded {
std::string_view usd_converter(), assimp_converter(), cad_converter();
}

namespace {

/// One that has OpenUSD, if any does.
std::string find_python() {
    if (const auto chosen = environment_variable("TINTYPE_USD_PYTHON")) return *chosen;
    const fs::path own = fs::path(environment_variable("HOME").value_or("/")) / ".local/share/tintype/usd/bin/python";
    return is_file(own) ? own.string() : "python3";
}

/// With no arguments, a converter only loads its library.
Ending run(const Converter& converter, std::vector<std::string> arguments, const MemoryFile& output,
           ProgramLimits limits) {
    if (converter.program.empty()) return {Ending::Kind::absent};
    const MemoryFile program(converter.program);
    arguments.insert(arguments.begin(), program.path());
    if (converter.is_python) arguments.insert(arguments.begin(), find_python());
    return run_supervised(std::move(arguments), std::array{&program, &output}, limits);
}

Problem absence_of(const Converter& converter) {
    return {"",
            fmt::format("{} files need {}, which {}", converter.formats, converter.library,
                        converter.program.empty() ? "this build was made without" : "is not installed"),
            converter.program.empty() ? "build Tintype with scripts/build, which installs it"
                                      : fmt::format("run `{}`", converter.how_to_get_it)};
}

ProgramLimits limits_for(const Converter& converter, uint64_t file_bytes) {
    constexpr uint64_t always_allowed_bytes = uint64_t{1} << 30, bytes_per_byte = 300;
    constexpr double seconds_per_byte = 1e-7;  // twenty times the longest pause that assimp and OpenUSD have made
    const uint64_t most = memory_limit_bytes() / 4 * 3;
    return {converter.reads_other_files ? most : std::min(most, always_allowed_bytes + bytes_per_byte * file_bytes),
            converter.patience + seconds_per_byte * static_cast<double>(file_bytes)};
}

}  // namespace

std::span<const Converter> converters() {
    static const std::array all{
        Converter{.library = "OpenUSD",
                  .formats = "USD",
                  .program = embedded::usd_converter(),
                  .is_python = true,
                  .reads_other_files = true,
                  .how_to_get_it = "python3 -m venv ~/.local/share/tintype/usd && "
                                   "~/.local/share/tintype/usd/bin/pip install usd-core"},
        Converter{.library = "assimp",
                  .formats = "FBX, COLLADA and 3DS",
                  .program = embedded::assimp_converter(),
                  .how_to_get_it = "sudo apt install libassimp-dev"},
        Converter{.library = "OpenCASCADE",
                  .formats = "STEP and IGES",
                  .program = embedded::cad_converter(),
                  .patience = 30,  // for one difficult face
                  .how_to_get_it = "sudo apt install libocct-data-exchange-dev"},
    };
    return all;
}

std::optional<Problem> why_not(const Converter& converter) {
    if (run(converter, {}, MemoryFile(), limits_for(converter, 0)).kind == Ending::Kind::succeeded) return std::nullopt;
    return absence_of(converter);
}

std::string convert(const Converter& converter, const fs::path& file, const ImportOptions& options) {
    const uint64_t file_bytes = read_file(file).size();  // which also fingerprints it, and says why it cannot be read
    if (file_bytes == 0) throw Error({file.string(), "the file is empty", "copy or export it again"});
    const ProgramLimits limits = limits_for(converter, file_bytes);
    const MemoryFile output;
    const std::string time = options.frame_time ? fmt::format("{}", *options.frame_time) : "";
    const Ending ending =
        run(converter, {full_path(file), output.path(), time, options.animation, options.variant}, output, limits);

    const auto failure = [&](const std::string& what) {
        return Error({file.string(), fmt::format("{} {}", converter.library, what),
                      "check that the file is whole, or export it as .glb"});
    };
    switch (ending.kind) {
        case Ending::Kind::succeeded: break;
        case Ending::Kind::absent: throw Error({file.string(), absence_of(converter).cause, absence_of(converter).fix});
        case Ending::Kind::failed: throw failure("cannot read it: " + ending.last_line);
        case Ending::Kind::crashed: throw failure("crashed on it");
        case Ending::Kind::hung: throw failure("made no progress with it for " + format_duration(limits.idle_seconds));
        case Ending::Kind::too_large:
            throw failure("wanted more than " + format_bytes(limits.memory_bytes) + " for it");
    }
    return output.read();
}

}  // namespace tintype
