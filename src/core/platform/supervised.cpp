#include "core/platform/supervised.h"

#include <fcntl.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <csignal>
#include <fstream>
#include <thread>

#include "core/error.h"
#include "core/stopwatch.h"
#include "core/text.h"

namespace tintype {
namespace {

constexpr int not_found = 127;

Error system_failure(const std::string& action) {
    return Error({"", "cannot " + action + ": " + lower_case(std::generic_category().message(errno)), ""});
}

/// Not posix_spawn, which cannot tie the child's life to ours.
pid_t start(char* const* arguments, std::span<const MemoryFile* const> shared, int log) {
    const pid_t child = vfork();  // NOLINT(bugprone-unsafe-functions)
    if (child != 0) return child;
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    dup2(open("/dev/null", O_RDONLY), STDIN_FILENO);
    dup2(log, STDOUT_FILENO);
    dup2(log, STDERR_FILENO);
    for (const MemoryFile* file : shared) fcntl(file->descriptor(), F_SETFD, 0);
    execvp(arguments[0], arguments);
    _exit(not_found);
}

uint64_t resident_bytes(pid_t process) {
    uint64_t mapped = 0, resident = 0;
    std::ifstream("/proc/" + std::to_string(process) + "/statm") >> mapped >> resident;
    return resident * sysconf(_SC_PAGESIZE);
}

Ending::Kind kind_of(int status) {
    using enum Ending::Kind;
    if (!WIFEXITED(status)) return crashed;
    return WEXITSTATUS(status) == 0 ? succeeded : WEXITSTATUS(status) == not_found ? absent : failed;
}

}  // namespace

MemoryFile::MemoryFile(std::string_view contents) : descriptor_(memfd_create("tintype", MFD_CLOEXEC)) {
    if (descriptor_ >= 0 && write(descriptor_, contents.data(), contents.size()) == std::ssize(contents)) return;
    if (descriptor_ >= 0) close(descriptor_);
    throw system_failure("make a file in memory");
}

MemoryFile::~MemoryFile() { close(descriptor_); }

fs::path MemoryFile::path() const { return "/proc/self/fd/" + std::to_string(descriptor_); }

uint64_t MemoryFile::size() const {
    struct stat status{};
    fstat(descriptor_, &status);
    return status.st_size;
}

std::string MemoryFile::read() const { return read_start_of_file(path(), UINTMAX_MAX); }

Ending run_supervised(std::vector<std::string> words, std::span<const MemoryFile* const> shared, ProgramLimits limits) {
    std::vector<char*> arguments(words.size() + 1);
    std::ranges::transform(words, arguments.begin(), [](std::string& word) { return word.data(); });
    const MemoryFile log;
    const pid_t child = start(arguments.data(), shared, log.descriptor());
    if (child < 0) throw system_failure("start a program");

    int status = 0;
    uint64_t most_resident = 0, most_written = 0;
    Stopwatch idle;
    while (waitpid(child, &status, WNOHANG) == 0) {
        const uint64_t resident = resident_bytes(child);
        uint64_t written = log.size();
        for (const MemoryFile* file : shared) written += file->size();
        if (resident > most_resident || written > most_written) idle = {};
        most_resident = std::max(most_resident, resident);
        most_written = std::max(most_written, written);
        const bool is_too_large = resident + written > limits.memory_bytes;
        if (is_too_large || idle.seconds() > limits.idle_seconds) {
            kill(child, SIGKILL);
            TEMP_FAILURE_RETRY(waitpid(child, &status, 0));
            return {is_too_large ? Ending::Kind::too_large : Ending::Kind::hung};
        }
        std::this_thread::sleep_for(std::chrono::milliseconds(4));
    }
    const std::string printed = log.read();
    const std::string_view text = trim(printed);
    return {kind_of(status), std::string(text.substr(text.rfind('\n') + 1, 400))};
}

}  // namespace tintype
