#include "core/platform/memory.h"

#include <malloc.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/sysinfo.h>
#include <unistd.h>

#include <algorithm>
#include <fstream>
#include <memory>
#include <string>

#include "core/files.h"

namespace tintype {
namespace {

/// The lowest limit of this process's control group (version 2) and those above it, or `most` if that is lower.
uint64_t control_group_limit(uint64_t most) {
    std::ifstream groups("/proc/self/cgroup");
    for (std::string line; std::getline(groups, line);) {
        if (!line.starts_with("0::")) continue;
        fs::path group;
        for (const fs::path& name : fs::path(line.substr(3))) {
            group /= name;
            uint64_t limit = 0;  // the file holds "max" if there is none
            if (std::ifstream("/sys/fs/cgroup" / group.relative_path() / "memory.max") >> limit) {
                most = std::min(most, limit);
            }
        }
    }
    return most;
}

}  // namespace

uint64_t memory_limit_bytes() {
    struct sysinfo computer{};
    if (sysinfo(&computer) != 0) return UINT64_MAX;
    const uint64_t unit = computer.mem_unit;
    uint64_t most = control_group_limit(computer.totalram * unit) + computer.totalswap * unit;
    for (const auto resource : {RLIMIT_AS, RLIMIT_DATA}) {
        if (rlimit limit{}; getrlimit(resource, &limit) == 0) most = std::min<uint64_t>(most, limit.rlim_cur);
    }
    return most;
}

uint64_t physical_memory_bytes() { return static_cast<uint64_t>(sysconf(_SC_PHYS_PAGES)) * sysconf(_SC_PAGE_SIZE); }

void prefer_huge_pages(void* block, size_t bytes) {
    constexpr size_t huge_page = size_t{2} << 20;
    if (std::align(huge_page, huge_page, block, bytes) != nullptr)
        madvise(block, bytes / huge_page * huge_page, MADV_HUGEPAGE);
}

void release_free_memory() {
#ifdef __GLIBC__
    malloc_trim(0);
#endif
}

void return_large_blocks_when_freed() {
#ifdef __GLIBC__
    mallopt(M_MMAP_THRESHOLD, 128 << 10);  // its first value; setting it stops it from rising
#endif
}

}  // namespace tintype
