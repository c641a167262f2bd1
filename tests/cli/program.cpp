#include "cli/program.h"

#include <fmt/core.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <csignal>
#include <cstdlib>
#include <thread>

#include "core/files.h"
#include "core/stopwatch.h"
#include "image/read_image.h"

namespace tintype::test {
namespace {

namespace fs = std::filesystem;
using namespace std::chrono_literals;

fs::path program_path() {
    if (const char* chosen = std::getenv("TINTYPE_PROGRAM")) return fs::absolute(chosen);
    return fs::read_symlink("/proc/self/exe").parent_path().parent_path() / "tintype";
}

}  // namespace

int CommandLine::start(const std::string& arguments, const std::string& preamble) const {
    std::string shell = "sh", flag = "-c";
    std::string script = fmt::format("cd '{}' && unset DISPLAY WAYLAND_DISPLAY && {} && exec '{}' >'{}' 2>'{}' {}",
                                     folder.path().string(), preamble, program_path().string(),
                                     streams_.write("out", "").string(), streams_.write("err", "").string(), arguments);
    const std::array<char*, 4> words{shell.data(), flag.data(), script.data(), nullptr};
    pid_t process = 0;
    if (posix_spawnp(&process, "sh", nullptr, nullptr, words.data(), environ) != 0) {
        throw Error({script, "cannot be started", ""});
    }
    return process;
}

Outcome CommandLine::finish(int process) const {
    int status = 0;
    waitpid(process, &status, 0);
    return {.exit_code = WIFEXITED(status) ? WEXITSTATUS(status) : -WTERMSIG(status),
            .out = read_file(streams_ / "out"),
            .err = read_file(streams_ / "err")};
}

Outcome CommandLine::run(const std::string& arguments, const std::string& preamble) const {
    return finish(start(arguments, preamble));
}

Outcome CommandLine::interrupt(const std::string& arguments, int signal) const {
    const int process = start(arguments, "true");
    const Stopwatch waiting;
    while (read_file(streams_ / "err").find("Rendering") == std::string::npos && waiting.seconds() < 60) {
        std::this_thread::sleep_for(20ms);
    }
    std::this_thread::sleep_for(1s);
    kill(process, signal);
    return finish(process);
}

FloatImage CommandLine::render(const std::string& arguments) const {
    const Outcome outcome = run("render -o rendered.exr " + arguments);
    if (outcome.exit_code != 0) throw Error({arguments, outcome.err, ""});
    return read("rendered.exr");
}

FloatImage CommandLine::read(const std::string& name) const { return to_float(read_image(folder / name), false); }

}  // namespace tintype::test
