#pragma once

#include <algorithm>
#include <chrono>
#include <functional>
#include <thread>

namespace tintype::test {

/// Whether `condition` comes true before a deadline that only a fault should reach.
inline bool eventually(const std::function<bool()>& condition,
                       std::chrono::seconds patience = std::chrono::seconds(120)) {
    const auto deadline = std::chrono::steady_clock::now() + patience;
    std::chrono::microseconds pause(500);
    while (!condition()) {
        if (std::chrono::steady_clock::now() > deadline) return false;
        std::this_thread::sleep_for(pause);
        pause = std::min(pause * 3 / 2, std::chrono::microseconds(100'000));
    }
    return true;
}

}  // namespace tintype::test
