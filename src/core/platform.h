#pragma once

#include <cstdint>
#include <cstdio>
#include <string>

// Every call to the operating system that the standard library does not cover.

namespace tintype {

int process_id();

/// Returns once what was written to `stream` would survive a power cut. On failure errno says why.
bool flush_to_disk(std::FILE* stream);

/// The width of the terminal behind standard error, or 0 if it is not a terminal.
int terminal_columns();

/// Whether the environment names an X11 or Wayland display.
bool has_display();

std::string processor_name();
uint64_t physical_memory_bytes();

/// Makes the first SIGINT or SIGTERM set `caught_signal`, and a second one end the process at once.
void catch_interrupts();

/// The number of the signal caught, or 0.
int caught_signal();

}  // namespace tintype
