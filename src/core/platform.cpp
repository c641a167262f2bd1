#include "core/platform.h"

#include <sys/ioctl.h>
#include <unistd.h>

#include <atomic>
#include <chrono>
#include <csignal>
#include <cstdlib>
#include <fstream>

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
    } else if (now - std::chrono::milliseconds(250) > first_signal_time.load()) {
        // Any sooner it is the same request: `timeout` signals the process and then its group.
        std::_Exit(128 + number);
    }
}

bool is_set(const char* variable) {
    const char* value = std::getenv(variable);
    return value != nullptr && *value != '\0';
}

}  // namespace

int process_id() { return getpid(); }

bool flush_to_disk(std::FILE* stream) { return std::fflush(stream) == 0 && fsync(fileno(stream)) == 0; }

int terminal_columns() {
    if (isatty(STDERR_FILENO) == 0) return 0;
    winsize size{};
    return ioctl(STDERR_FILENO, TIOCGWINSZ, &size) == 0 && size.ws_col > 0 ? size.ws_col : 80;
}

bool has_display() { return is_set("DISPLAY") || is_set("WAYLAND_DISPLAY"); }

std::string processor_name() {
    std::ifstream info("/proc/cpuinfo");
    for (std::string line; std::getline(info, line);) {
        if (line.starts_with("model name")) return std::string(trim(line.substr(line.find(':') + 1)));
    }
    return "CPU";
}

uint64_t physical_memory_bytes() { return static_cast<uint64_t>(sysconf(_SC_PHYS_PAGES)) * sysconf(_SC_PAGE_SIZE); }

void catch_interrupts() {
    std::signal(SIGINT, on_interrupt);
    std::signal(SIGTERM, on_interrupt);
}

int caught_signal() { return signal_number; }

}  // namespace tintype
