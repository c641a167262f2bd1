#pragma once

#include <cstdint>
#include <cstdio>
#include <filesystem>
#include <optional>
#include <string>

// Every call to the operating system that the standard library does not cover.

namespace tintype {

int process_id();

/// Whether a process of this computer has that id.
bool process_exists(int64_t id);

/// Returns once what was written to `stream` would survive a power cut. On failure errno says why.
bool flush_to_disk(std::FILE* stream);

/// Makes a renaming in `folder` survive a power cut, where the file system can.
void flush_folder(const std::filesystem::path& folder);

/// A file in `folder` that has no name, and so vanishes with the process. Null if the file system has no such files.
std::FILE* open_unnamed_file(const std::filesystem::path& folder);

/// Gives such a file a name that nothing else has. On failure errno says why.
bool name_file(std::FILE* stream, const std::filesystem::path& name);

/// Whether `reason` is a full disk, an exhausted quota or a limit on the size of files.
bool is_out_of_room(std::error_code reason);

/// Unset if the variable is absent or empty.
std::optional<std::string> environment_variable(const char* name);

/// Loads a shared library for the rest of the process's life. Throws Error.
void* load_library(const std::filesystem::path& file);

/// Null if `library` has no such function.
void* find_function(void* library, const char* name);

/// The width of the terminal behind standard error, or 0 if it is not a terminal.
int terminal_columns();

/// Whether the environment names an X11 or Wayland display.
bool has_display();

std::string processor_name();
uint64_t physical_memory_bytes();

/// Hands memory that has been freed back to the system. The allocator would keep it, in a pool for each thread.
void release_free_memory();

/// From now on, a large block goes back to the system as soon as it is freed. Otherwise glibc learns to keep ever
/// larger ones, up to 64 MiB a thread, where release_free_memory cannot reach them.
void stop_hoarding_memory();

/// Makes the first SIGINT or SIGTERM set `caught_signal`, and a second one end the process at once. A write beyond
/// `ulimit -f` then fails as on a full disk, instead of ending the process.
void catch_interrupts();

/// The number of the signal caught, or 0.
int caught_signal();

}  // namespace tintype
