#include "viewer/desktop.h"

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/file.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <csignal>
#include <cstdlib>
#include <fstream>
#include <iterator>
#include <sstream>

#include "core/files.h"
#include "core/stopwatch.h"
#include "core/text.h"
#include "viewer/drop.h"
#include "viewer/fixtures.h"

namespace tintype::test {
namespace {

namespace fs = std::filesystem;

Words operator+(Words a, const Words& b) {
    a.insert(a.end(), b.begin(), b.end());
    return a;
}

/// What a tool printed; nothing if it failed.
std::string output_of(const Words& command) {
    Process tool(command);
    return tool.wait_for_exit() == 0 ? tool.output() : "";
}

void xdotool(const Words& arguments) {
    Process tool(Words{"xdotool"} + arguments);
    if (tool.wait_for_exit() != 0) throw Error({"xdotool " + arguments.front(), tool.errors(), ""});
}

/// Counted from 1, as in proc(5).
double stat_field(int process, int number) {
    std::ifstream stat(fmt::format("/proc/{}/stat", process));
    const Words fields(std::istream_iterator<std::string>(stat), {});
    return std::stod(fields.at(number - 1));
}

bool inherits_display() {
    const char* choice = std::getenv("TINTYPE_TEST_DISPLAY");
    return choice != nullptr && std::string_view(choice) == "inherit";
}

/// Of an X window dump, whose header is big-endian words.
uint32_t header_word(const std::string& dump, int index) {
    uint32_t word = 0;
    for (int i = 0; i < 4; ++i) word = word << 8 | static_cast<uint8_t>(dump.at(4 * index + i));
    return word;
}

}  // namespace

Process::Process(const Words& command, const Words& environment, const fs::path& folder) {
    Words words = Words{"env", "--chdir=" + folder.string()} + environment;
    const auto sets_state = [](const std::string& word) { return word.starts_with("XDG_STATE_HOME="); };
    if (std::ranges::none_of(environment, sets_state)) words.push_back("XDG_STATE_HOME=" + streams_.path().string());
    words = words + command;
    std::vector<char*> arguments;
    for (std::string& word : words) arguments.push_back(word.data());
    arguments.push_back(nullptr);
    const fs::path output = streams_.write("output", ""), errors = streams_.write("errors", "");

    id_ = fork();
    if (id_ < 0) throw Error({command.front(), "cannot be started", ""});
    if (id_ > 0) return;
    prctl(PR_SET_PDEATHSIG, SIGTERM);
    dup2(open(output.c_str(), O_WRONLY), STDOUT_FILENO);
    dup2(open(errors.c_str(), O_WRONLY), STDERR_FILENO);
    execvp(arguments[0], arguments.data());
    _exit(127);
}

Process::~Process() {
    if (exit_code()) return;
    signal(SIGKILL);
    waitpid(id_, nullptr, 0);
}

void Process::signal(int number) const {
    if (!exit_code_) kill(id_, number);
}

std::optional<int> Process::exit_code() {
    if (int status = 0; !exit_code_ && waitpid(id_, &status, WNOHANG) == id_) {
        exit_code_ = WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status);
    }
    return exit_code_;
}

std::optional<int> Process::wait_for_exit() {
    eventually([&] { return exit_code().has_value(); });
    return exit_code_;
}

std::string Process::output() const { return read_file(streams_ / "output"); }
std::string Process::errors() const { return read_file(streams_ / "errors"); }
double Process::cpu_seconds() const { return (stat_field(id_, 14) + stat_field(id_, 15)) / sysconf(_SC_CLK_TCK); }
double Process::resident_megabytes() const { return stat_field(id_, 24) * sysconf(_SC_PAGE_SIZE) / 1e6; }

bool Process::becomes_idle() const {
    Stopwatch quiet;
    double spent = cpu_seconds();
    return eventually([&] {
        if (cpu_seconds() - spent > 0.025) {
            quiet = {};
            spent = cpu_seconds();
        }
        return quiet.seconds() > 0.5;
    });
}

bool is_installed(const std::string& tool) { return !output_of({"sh", "-c", "command -v " + tool}).empty(); }

std::string program_path() {
    const char* chosen = std::getenv("TINTYPE_PROGRAM");
    return chosen != nullptr ? fs::absolute(chosen) : fs::canonical("/proc/self/exe").parent_path() / "../tintype";
}

Desktop::Desktop() {
    if (inherits_display()) {
        const fs::path lock_file = fs::temp_directory_path() / fmt::format("tintype-display-{}.lock", getuid());
        lock_ = open(lock_file.c_str(), O_CREAT | O_RDWR | O_CLOEXEC, 0600);
        flock(lock_, LOCK_EX);
        return;
    }
    server_.emplace(Words{"Xvfb", "-displayfd", "1", "-screen", "0", "1280x720x24", "-nolisten", "tcp", "-noreset"});
    eventually([&] { return server_->output().ends_with('\n') || server_->exit_code(); });
    if (server_->output().empty()) throw Error({"Xvfb", "did not start: " + server_->errors(), ""});
    setenv("DISPLAY", fmt::format(":{}", trim(server_->output())).c_str(), 1);
    unsetenv("WAYLAND_DISPLAY");
}

Desktop::~Desktop() {
    if (lock_ >= 0) close(lock_);
    if (!server_) return;
    server_->signal(SIGTERM);  // so that it removes its socket
    server_->wait_for_exit();
}

std::string Desktop::missing_tool() {
    for (const std::string& tool : inherits_display() ? Words{"xdotool", "xwd"} : Words{"xdotool", "xwd", "Xvfb"}) {
        if (!is_installed(tool)) return tool;
    }
    return "";
}

RemoteWindow::RemoteWindow(Process& owner) : owner_(owner) {
    eventually([&] {
        id_ = trim(
            output_of({"xdotool", "search", "--onlyvisible", "--limit", "1", "--pid", std::to_string(owner.id())}));
        return !id_.empty() || owner.exit_code();
    });
    if (id_.empty() || !wait_for_title(" - Tintype")) throw Error({"", "no window appeared: " + owner.errors(), ""});
    xdotool(Words{"windowfocus", id_} + move_to({2, 2}));
}

std::string RemoteWindow::title() const { return std::string(trim(output_of({"xdotool", "getwindowname", id_}))); }

bool RemoteWindow::wait_for_title(const std::string& part) const {
    return eventually([&] { return owner_.exit_code() || title().find(part) != std::string::npos; }) &&
           !owner_.exit_code();
}

void RemoteWindow::key(const std::string& name) const { xdotool({"key", name}); }
void RemoteWindow::type(const std::string& text) const { xdotool({"type", text}); }
void RemoteWindow::click(glm::ivec2 at) const { xdotool(move_to(at) + Words{"click", "1"}); }

void RemoteWindow::drag(glm::ivec2 from, glm::ivec2 to) const {
    xdotool(move_to(from) + Words{"mousedown", "1"} + move_to((from + to) / 2) + move_to(to) + Words{"mouseup", "1"});
}

void RemoteWindow::drop(const fs::path& file) const {
    if (!drop_file(std::stoul(id_), file)) throw Error({file.string(), "the window did not take it", ""});
}

void RemoteWindow::resize(glm::ivec2 size) const {
    xdotool({"windowsize", id_, std::to_string(size.x), std::to_string(size.y)});
}

Words RemoteWindow::move_to(glm::ivec2 at) const {
    return {"mousemove", "--window", id_, std::to_string(at.x), std::to_string(at.y)};
}

ByteImage RemoteWindow::screenshot(const viewer::Rect& part) const {
    const std::string dump = output_of({"xwd", "-silent", "-nobdrs", "-id", id_});
    constexpr int header_size = 0, width = 4, height = 5, bits_per_pixel = 11, bytes_per_line = 12, colors = 19;
    constexpr size_t color_bytes = 12;
    const glm::uvec2 end(part.origin + part.size);
    if (dump.empty() || end.x > header_word(dump, width) || end.y > header_word(dump, height)) {
        throw Error({"xwd", "the window is gone, or smaller than expected", ""});
    }
    const size_t first = header_word(dump, header_size) + color_bytes * header_word(dump, colors);
    const size_t row_bytes = header_word(dump, bytes_per_line), pixel_bytes = header_word(dump, bits_per_pixel) / 8;
    ByteImage picture(part.size);
    for (int y = 0; y < part.size.y; ++y) {
        for (int x = 0; x < part.size.x; ++x) {
            const size_t blue = first + (part.origin.y + y) * row_bytes + (part.origin.x + x) * pixel_bytes;
            picture.at(x, y) = glm::u8vec4(dump.at(blue + 2), dump.at(blue + 1), dump.at(blue), 255);
        }
    }
    return picture;
}

}  // namespace tintype::test
