#include "core/platform.h"

#include <dlfcn.h>
#include <fcntl.h>
#include <malloc.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include <atomic>
#include <cerrno>
#include <chrono>
#include <csignal>
#include <cstdlib>
#include <fstream>

#include "core/error.h"
#include "core/text.h"

namespace tintype {
namespace {

std::atomic<int> signal_number = 0;

std::atomic<std::chrono::steady_clock::time_point> first_signal_time{std::chrono::steady_clock::time_point::max()};

void on_interrupt(int number) {
    const auto now = std::chrono::steady_clock::now();
    int nothing = 0;
    if (signal_number.compare_exchange_strong(nothing, number)) {
        first_signal_time = now;
    } else if (number != SIGHUP && now - std::chrono::milliseconds(250) > first_signal_time.load()) {
        // Any sooner it is the same request: `timeout` signals the process and then its group.
        std::_Exit(128 + number);
    }
}

const char* or_working_folder(const std::filesystem::path& folder) { return folder.empty() ? "." : folder.c_str(); }

std::string path_of_descriptor(int descriptor) { return "/proc/self/fd/" + std::to_string(descriptor); }

}  // namespace

int process_id() { return getpid(); }

bool process_exists(int64_t id) {
    std::error_code ignored;
    return std::filesystem::exists("/proc/" + std::to_string(id), ignored);
}

bool flush_to_disk(std::FILE* stream) { return std::fflush(stream) == 0 && fsync(fileno(stream)) == 0; }

void flush_folder(const std::filesystem::path& folder) {
    const int descriptor = open(or_working_folder(folder), O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    if (descriptor < 0) return;
    fsync(descriptor);
    close(descriptor);
}

std::FILE* open_unnamed_file(const std::filesystem::path& folder) {
    const int descriptor = open(or_working_folder(folder), O_TMPFILE | O_WRONLY | O_CLOEXEC, 0666);
    if (descriptor < 0) return nullptr;
    const bool can_be_named = access(path_of_descriptor(descriptor).c_str(), F_OK) == 0;
    std::FILE* stream = can_be_named ? fdopen(descriptor, "wb") : nullptr;
    if (stream == nullptr) close(descriptor);
    return stream;
}

bool name_file(std::FILE* stream, const std::filesystem::path& name) {
    return linkat(AT_FDCWD, path_of_descriptor(fileno(stream)).c_str(), AT_FDCWD, name.c_str(), AT_SYMLINK_FOLLOW) == 0;
}

bool is_out_of_room(std::error_code reason) {
    return reason.value() == ENOSPC || reason.value() == EDQUOT || reason.value() == EFBIG;
}

std::optional<std::string> environment_variable(const char* name) {
    const char* value = std::getenv(name);
    if (value == nullptr || *value == '\0') return std::nullopt;
    return value;
}

void* load_library(const std::filesystem::path& file) {
    void* library = dlopen(file.c_str(), RTLD_NOW | RTLD_LOCAL);
    if (library == nullptr) throw Error({"", dlerror(), ""});
    return library;
}

void* find_function(void* library, const char* name) { return dlsym(library, name); }

int terminal_columns() {
    if (isatty(STDERR_FILENO) == 0) return 0;
    winsize size{};
    return ioctl(STDERR_FILENO, TIOCGWINSZ, &size) == 0 && size.ws_col > 0 ? size.ws_col : 80;
}

bool has_display() { return environment_variable("DISPLAY") || environment_variable("WAYLAND_DISPLAY"); }

std::string processor_name() {
    std::ifstream info("/proc/cpuinfo");
    for (std::string line; std::getline(info, line);) {
        if (line.starts_with("model name")) return std::string(trim(line.substr(line.find(':') + 1)));
    }
    return "CPU";
}

uint64_t physical_memory_bytes() { return static_cast<uint64_t>(sysconf(_SC_PHYS_PAGES)) * sysconf(_SC_PAGE_SIZE); }

void release_free_memory() {
#ifdef __GLIBC__
    malloc_trim(0);
#endif
}

void stop_hoarding_memory() {
#ifdef __GLIBC__
    mallopt(M_MMAP_THRESHOLD, 128 << 10);  // its first value; setting it stops it from rising
#endif
}

void catch_interrupts() {
    std::signal(SIGINT, on_interrupt);
    std::signal(SIGTERM, on_interrupt);
    if (std::signal(SIGHUP, on_interrupt) == SIG_IGN) std::signal(SIGHUP, SIG_IGN);  // a closed terminal, but for nohup
    std::signal(SIGXFSZ, SIG_IGN);
}

int caught_signal() { return signal_number; }

}  // namespace tintype
