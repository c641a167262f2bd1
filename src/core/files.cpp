#include "core/files.h"

#include <fmt/core.h>

#include <algorithm>
#include <cerrno>
#include <cstdio>
#include <memory>
#include <utility>

#include "core/atomic_file.h"
#include "core/decode_text.h"
#include "core/error.h"
#include "core/platform/memory.h"
#include "core/read_log.h"
#include "core/text.h"

namespace tintype {
namespace {

struct CloseFile {
    void operator()(std::FILE* stream) const { std::fclose(stream); }
};
using Stream = std::unique_ptr<std::FILE, CloseFile>;

std::error_code last_error() { return {errno, std::generic_category()}; }

Error read_failure(const fs::path& file, std::error_code reason, std::string fix) {
    return Error({file.string(), fmt::format("cannot read: {}", lower_case(reason.message())), std::move(fix)});
}

fs::file_status status_of(const fs::path& path) {
    std::error_code ignored;
    return fs::status(path, ignored);
}

/// Of a regular file. Opening a pipe would wait for ever, and a device may have no end.
uintmax_t size_of_file(const fs::path& file) {
    std::error_code reason;
    if (fs::is_other(fs::status(file, reason))) {
        throw Error({file.string(), "cannot read: it is a pipe or a device", "save its contents to a file first"});
    }
    const uintmax_t size = fs::file_size(file, reason);
    if (reason) throw read_failure(file, reason, "check the name");
    return size;
}

}  // namespace

std::string read_start_of_file(const fs::path& file, uintmax_t most) {
    const uintmax_t size = std::min(size_of_file(file), most);
    if (!fits_in_memory(size)) {
        throw Error({file.string(), fmt::format("cannot read: its {} do not fit in memory", format_bytes(size)), ""});
    }
    const Stream stream(std::fopen(file.c_str(), "rb"));
    if (!stream) throw read_failure(file, last_error(), "");
    std::string bytes(size, '\0');
    bytes.resize(std::fread(bytes.data(), 1, bytes.size(), stream.get()));
    if (std::ferror(stream.get()) != 0) throw read_failure(file, last_error(), "");
    return bytes;
}

std::string read_file(const fs::path& file) {
    std::string bytes = read_start_of_file(file, UINTMAX_MAX);
    ReadLog::note(file, bytes);
    if (bytes.starts_with("version https://git-lfs")) {
        throw Error({file.string(), "this is a Git LFS pointer in place of the file", "run `git lfs pull`"});
    }
    return bytes;
}

std::string read_text_file(const fs::path& file) { return decode_text(read_file(file)); }

void write_file(const fs::path& file, std::string_view bytes) {
    AtomicFile replacement(file);
    replacement.write(bytes);
    replacement.commit();
}

void check_writable(const fs::path& file) { const AtomicFile trial(file); }

bool is_present(const fs::path& path) { return fs::exists(status_of(path)); }
bool is_file(const fs::path& path) { return fs::is_regular_file(status_of(path)); }
bool is_folder(const fs::path& path) { return fs::is_directory(status_of(path)); }

bool try_to_remove(const fs::path& file) {
    std::error_code ignored;
    return fs::remove(file, ignored);
}

fs::path full_path(const fs::path& file) {
    std::error_code ignored;
    return fs::absolute(file, ignored).lexically_normal();
}

bool same_file(const fs::path& a, const fs::path& b) {
    std::error_code ignored;
    return fs::equivalent(a, b, ignored);
}

fs::path follow_links(fs::path file) {
    constexpr int most_links = 40;  // as on Linux
    for (int i = 0; i < most_links; ++i) {
        std::error_code no_link;
        const fs::path target = fs::read_symlink(file, no_link);
        if (no_link) break;
        file = file.parent_path() / target;
    }
    return file;
}

std::string lower_extension(const fs::path& file) { return lower_case(file.extension().string()); }

}  // namespace tintype
