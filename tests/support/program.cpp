#include "support/program.h"

#include <fmt/core.h>
#include <gmock/gmock.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <csignal>
#include <cstdlib>
#include <limits>

#include "core/files.h"
#include "core/text.h"
#include "image/read_image.h"
#include "support/waiting.h"

namespace tintype::test {

namespace fs = std::filesystem;

fs::path CommandLine::program_path() {
    if (const char* chosen = std::getenv("TINTYPE_PROGRAM")) return fs::absolute(chosen);
    return fs::read_symlink("/proc/self/exe").parent_path().parent_path() / "tintype";
}

int CommandLine::start_command(const std::string& command, const std::string& preamble) const {
    std::string shell = "sh", flag = "-c";
    std::string script = fmt::format(
        "cd '{}' && unset DISPLAY WAYLAND_DISPLAY && {} && exec </dev/null >'{}' 2>'{}' {}", folder.path().string(),
        preamble, streams_.write("out", "").string(), streams_.write("err", "").string(), command);
    const std::array<char*, 4> words{shell.data(), flag.data(), script.data(), nullptr};
    pid_t process = 0;
    if (posix_spawnp(&process, "sh", nullptr, nullptr, words.data(), environ) != 0) {
        throw Error({script, "cannot be started", ""});
    }
    return process;
}

int CommandLine::start(const std::string& arguments, const std::string& preamble) const {
    return start_command(shell_quote(program_path().string()) + " " + arguments, preamble);
}

Outcome CommandLine::finish(int process) const {
    int status = 0;
    waitpid(process, &status, 0);
    return {.exit_code = WIFEXITED(status) ? WEXITSTATUS(status) : -WTERMSIG(status),
            .out = read_file(streams_ / "out"),
            .err = read_file(streams_ / "err")};
}

void CommandLine::wait_for_words(const std::string& words) const {
    SCOPED_TRACE("waiting for: " + words);
    wait_until([&] { return read_file(streams_ / "err").find(words) != std::string::npos; });
}

Outcome CommandLine::run(const std::string& arguments, const std::string& preamble) const {
    return finish(start(arguments, preamble));
}

Outcome CommandLine::succeed(const std::string& arguments) const {
    Outcome outcome = run(arguments);
    if (outcome.exit_code != 0) throw Error({arguments, outcome.err, ""});
    return outcome;
}

Outcome CommandLine::interrupt(const std::string& arguments, int signal) const {
    const int process = start(arguments + " --checkpoint 0.1");
    wait_for_words("Saving checkpoints");
    kill(process, signal);
    return finish(process);
}

FloatImage CommandLine::render(const std::string& arguments) const {
    succeed("render -o rendered.exr " + arguments);
    return read("rendered.exr");
}

FloatImage CommandLine::read(const std::string& name) const { return to_float(read_image(folder / name), false); }

std::vector<std::string> CommandLine::files() const {
    std::vector<std::string> names;
    for (const fs::path& file : fs::directory_iterator(folder.path())) names.push_back(file.filename().string());
    std::ranges::sort(names);
    return names;
}

void wait_until(const std::function<bool()>& condition) {
    ASSERT_TRUE(eventually(condition)) << "it did not come about";
}

void expect_failure(const Outcome& outcome, int exit_code, const std::string& words) {
    EXPECT_EQ(outcome.exit_code, exit_code) << outcome.err;
    EXPECT_THAT(outcome.err, testing::AllOf(testing::HasSubstr("error: "), testing::HasSubstr(words)));
    EXPECT_EQ(outcome.out, "");
}

double relative_difference(const FloatImage& a, const FloatImage& b) {
    constexpr double worst = std::numeric_limits<double>::infinity();
    if (a.size != b.size) return worst;
    double largest = 0;
    for (size_t i = 0; i < a.pixels.size(); ++i) {
        for (int channel = 0; channel < 4; ++channel) {
            const double x = a.pixels[i][channel], y = b.pixels[i][channel];
            if (!std::isfinite(x - y)) return worst;
            if (x != y) largest = std::max(largest, std::abs(x - y) / std::max(std::abs(x), std::abs(y)));
        }
    }
    return largest;
}

std::string printed_command(const Outcome& outcome) {
    constexpr std::string_view lead = "To continue: ";
    const size_t found = outcome.err.find(lead);
    if (found == std::string::npos) return "";
    const size_t start = found + lead.size();
    return outcome.err.substr(start, outcome.err.find('\n', start) - start);
}

}  // namespace tintype::test
