#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "core/files.h"

// Running a program that may crash, hang or take all the memory.

namespace tintype {

/// A file that is in no folder, and so vanishes with the process. It may be a program.
class MemoryFile {
public:
    /// Throws Error.
    explicit MemoryFile(std::string_view contents = {});
    MemoryFile(const MemoryFile&) = delete;
    MemoryFile& operator=(const MemoryFile&) = delete;
    ~MemoryFile();

    int descriptor() const { return descriptor_; }

    /// Good in this process, and in one that shares the file.
    fs::path path() const;

    uint64_t size() const;
    std::string read() const;

private:
    int descriptor_;
};

struct ProgramLimits {
    uint64_t memory_bytes = 0;  // with the files that it shares
    double idle_seconds = 0;    // in which it writes nothing, and its memory reaches no new peak
};

struct Ending {
    enum class Kind : uint8_t { succeeded, failed, absent, crashed, hung, too_large };

    Kind kind = Kind::succeeded;  // `absent` is the shell's exit code 127: it, or a library of it, is not there
    std::string last_line;        // that it printed
};

/// Runs `words` with no input, and kills it if it goes beyond `limits` or outlives this process. Throws Error.
Ending run_supervised(std::vector<std::string> words, std::span<const MemoryFile* const> shared, ProgramLimits limits);

}  // namespace tintype
