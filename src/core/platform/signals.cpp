#include "core/platform/signals.h"

#include <atomic>
#include <chrono>
#include <csignal>
#include <cstdlib>

namespace tintype {
namespace {

std::atomic<int> signal_number = 0;

using Clock = std::chrono::steady_clock;

std::atomic<Clock::time_point> first_request_time{Clock::time_point::max()};

/// For the signals that a system sends unasked, and may repeat: SIGXCPU comes every second.
void on_notice(int number) {
    int nothing = 0;
    signal_number.compare_exchange_strong(nothing, number);
}

void on_request(int number) {
    on_notice(number);
    const Clock::time_point now = Clock::now();
    Clock::time_point first = Clock::time_point::max();
    if (first_request_time.compare_exchange_strong(first, now)) return;
    // Any sooner it is the same request: `timeout` signals the process and then its group.
    if (now - first > std::chrono::milliseconds(250)) std::_Exit(128 + number);
}

}  // namespace

void catch_interrupts() {
    std::signal(SIGINT, on_request);
    std::signal(SIGTERM, on_request);
    for (const int number : {SIGHUP, SIGXCPU, SIGUSR1, SIGUSR2, SIGALRM}) {
        if (std::signal(number, on_notice) == SIG_IGN) std::signal(number, SIG_IGN);  // as under nohup
    }
    let_writes_fail();
}

void let_writes_fail() {
    std::signal(SIGPIPE, SIG_IGN);
    std::signal(SIGXFSZ, SIG_IGN);
}

int caught_signal() { return signal_number; }

}  // namespace tintype
