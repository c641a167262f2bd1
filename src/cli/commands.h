#pragma once

#include <functional>

#include "cli/options.h"

namespace tintype::cli {

inline constexpr int exit_done = 0;
inline constexpr int exit_failure = 1;
inline constexpr int exit_usage = 2;
inline constexpr int exit_beyond_limit = 3;  // of compare's --fail-above or --fail-below

/// As a shell reports it: 130 for SIGINT and 143 for SIGTERM.
constexpr int exit_interrupted(int signal) { return 128 + signal; }

/// What `command` returns; if it throws, that is printed and the code says what kind of failure it was.
int exit_code_of(const std::function<int()>& command);

// Each returns the exit code, or throws Error.
int view_command(const Options& options);
int render_command(const Options& options);
int merge_command(const Options& options);
int compare_command(const Options& options);
int info_command(const Options& options);
int doctor_command(const Options& options);

}  // namespace tintype::cli
