#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include <vector>
#include "core/files.h"

// This process and what surrounds it.

namespace tintype {

int process_id();

/// Whether a process of this computer has that id.
bool process_exists(int64_t id);

/// Unset if the variable is absent or empty.
std::optional<std::string> environment_variable(const char* name);

/// Loads a shared library for the rest of the process's life. Throws Error.
void* load_library(const fs::path& file);

/// Null if `library` has no such function.
void* find_function(void* library, const char* name);

struct ProgramResult {
    bool succeeded = false;
    std::string output;  // standard output and standard error together
};

/// Runs a program that is on the PATH, with no input, and waits for it. Unset if it cannot be started.
std::optional<ProgramResult> run_program(std::vector<std::string> words);

/// The width of the terminal behind standard error, or 0 if it is not a terminal.
int terminal_columns();

/// Whether the environment names an X11 or Wayland display.
bool has_display();

/// Whether this process can see NVIDIA's driver, be it only its kernel module or only its CUDA library.
bool has_nvidia_driver();

std::string processor_name();

}  // namespace tintype
