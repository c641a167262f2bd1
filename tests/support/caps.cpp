#include "support/caps.h"

#include <gtest/gtest.h>
#include <sys/resource.h>

#include <algorithm>
#include <atomic>
#include <cstdint>
#include <ctime>
#include <fstream>
#include <new>

#ifdef TINTYPE_SANITIZE
#include <sanitizer/allocator_interface.h>
#endif

#include "core/scope_exit.h"
#include "support/files.h"

namespace tintype::test {
namespace {

constexpr uint64_t most_bytes = uint64_t{1} << 30;

#ifdef TINTYPE_SANITIZE

constexpr double most_seconds = 10;

std::atomic<size_t> peak_bytes = 0;

void note_allocation(const volatile void* /*memory*/, size_t bytes) {
    constexpr size_t worth_a_look = 1 << 16;
    if (bytes >= worth_a_look) peak_bytes = std::max(peak_bytes.load(), __sanitizer_get_current_allocated_bytes());
}

/// AddressSanitizer cannot live under a limit on memory, so its allocator is watched instead.
void run_under_memory_cap(const std::function<void()>& action) {
    [[maybe_unused]] static const int installed =
        __sanitizer_install_malloc_and_free_hooks(note_allocation, [](const volatile void*) {});
    const size_t before = peak_bytes = __sanitizer_get_current_allocated_bytes();
    action();
    if (peak_bytes - before > most_bytes) throw std::bad_alloc();
}

#else

constexpr double most_seconds = 2;

uint64_t data_bytes() {
    std::ifstream status("/proc/self/status");
    for (std::string word; status >> word && word != "VmData:";) continue;
    uint64_t kibibytes = 0;
    status >> kibibytes;
    return kibibytes << 10;
}

void run_under_memory_cap(const std::function<void()>& action) {
    rlimit usual{};
    ASSERT_EQ(getrlimit(RLIMIT_DATA, &usual), 0);
    const rlimit capped{.rlim_cur = std::min<rlim_t>(data_bytes() + most_bytes, usual.rlim_cur),
                        .rlim_max = usual.rlim_max};
    ASSERT_EQ(setrlimit(RLIMIT_DATA, &capped), 0);
    const ScopeExit lift{[&] { setrlimit(RLIMIT_DATA, &usual); }};
    action();
}

#endif

}  // namespace

std::string refusal_under_caps(const std::function<void()>& action) {
    std::string message;
    const std::clock_t start = std::clock();
    try {
        run_under_memory_cap([&] { message = error_from(action); });
    } catch (const std::bad_alloc&) {
        ADD_FAILURE() << "it wanted more than 1 GiB of memory";
    }
    EXPECT_LT(static_cast<double>(std::clock() - start) / CLOCKS_PER_SEC, most_seconds) << message;
    return message;
}

}  // namespace tintype::test
