#pragma once

#include <cstdlib>
#include <filesystem>
#include <string>
#include <vector>

#include "core/text.h"

namespace tintype::test {

/// The variables, as NAME=value, under which a program finds the libcuda.so.1 of tests/cuda/mock_driver. It supports
/// that version of CUDA (11040 for 11.4), and fails to start with that CUresult.
inline std::vector<std::string> mock_driver(int version, int failure = 0) {
    const auto folder = std::filesystem::read_symlink("/proc/self/exe").parent_path() / "mock-driver";
    const char* others = std::getenv("LD_LIBRARY_PATH");
    return {"LD_LIBRARY_PATH=" + folder.string() + (others == nullptr ? "" : std::string(":") + others),
            "MOCK_CUDA_VERSION=" + std::to_string(version), "MOCK_CUDA_FAILURE=" + std::to_string(failure)};
}

/// The same as a shell's command.
inline std::string export_mock_driver(int version, int failure = 0) {
    std::string command = "export";
    for (const std::string& variable : mock_driver(version, failure)) command += " " + shell_quote(variable);
    return command;
}

}  // namespace tintype::test
