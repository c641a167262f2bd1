#include "core/files.h"

#include <fmt/core.h>

#include <algorithm>
#include <cerrno>
#include <cstdio>
#include <memory>
#include <span>
#include <vector>

#include "core/atomic_file.h"
#include "core/error.h"
#include "core/read_log.h"
#include "core/text.h"

namespace tintype {
namespace {

namespace fs = std::filesystem;

struct CloseFile {
    void operator()(std::FILE* stream) const { std::fclose(stream); }
};
using Stream = std::unique_ptr<std::FILE, CloseFile>;

std::error_code last_error() { return {errno, std::generic_category()}; }

Error read_failure(const fs::path& file, std::error_code reason, std::string fix) {
    return Error({file.string(), fmt::format("cannot read: {}", lower_case(reason.message())), std::move(fix)});
}

void append_utf8(std::string& text, char32_t code) {
    const int continuations = code < 0x80 ? 0 : code < 0x800 ? 1 : code < 0x10000 ? 2 : 3;
    const unsigned lead = continuations == 0 ? 0 : 0xff80U >> continuations;
    text += static_cast<char>(lead | code >> (6 * continuations));
    for (int i = continuations - 1; i >= 0; --i) text += static_cast<char>(0x80 | (code >> (6 * i) & 0x3f));
}

std::string utf16_to_utf8(std::string_view bytes, bool big_endian) {
    const auto unit = [&](size_t at) -> char32_t {
        return static_cast<uint8_t>(bytes[at + (big_endian ? 0 : 1)]) << 8 |
               static_cast<uint8_t>(bytes[at + (big_endian ? 1 : 0)]);
    };
    std::string text;
    for (size_t at = 0; at + 1 < bytes.size(); at += 2) {
        char32_t code = unit(at);
        if ((code & 0xfc00) == 0xd800 && at + 3 < bytes.size()) {
            at += 2;
            code = 0x10000 + ((code & 0x3ff) << 10) + (unit(at) & 0x3ff);
        }
        append_utf8(text, code);
    }
    return text;
}

bool is_file(const fs::path& path) {
    std::error_code ignored;
    return fs::is_regular_file(path, ignored);
}

/// Walks down from `at`, matching each name in any case.
std::optional<fs::path> follow_in_any_case(fs::path at, std::span<const fs::path> names) {
    std::error_code ignored;
    for (const fs::path& name : names) {
        if (fs::exists(at / name, ignored)) {
            at /= name;
            continue;
        }
        const std::string wanted = lower_case(name.string());
        std::optional<fs::path> match;
        for (const fs::directory_entry& entry : fs::directory_iterator(at.empty() ? "." : at, ignored)) {
            const fs::path found = entry.path().filename();
            if (lower_case(found.string()) == wanted && (!match || found < *match)) match = found;
        }
        if (!match) return std::nullopt;
        at /= *match;
    }
    return is_file(at) ? std::optional(at) : std::nullopt;
}

}  // namespace

std::string read_start_of_file(const fs::path& file, uintmax_t most) {
    std::error_code reason;
    const uintmax_t size = fs::file_size(file, reason);
    if (reason) throw read_failure(file, reason, "check the name");
    const Stream stream(std::fopen(file.c_str(), "rb"));
    if (!stream) throw read_failure(file, last_error(), "");
    std::string bytes(std::min(size, most), '\0');
    bytes.resize(std::fread(bytes.data(), 1, bytes.size(), stream.get()));
    if (std::ferror(stream.get()) != 0) throw read_failure(file, last_error(), "");
    return bytes;
}

std::string read_file(const fs::path& file) {
    std::string bytes = read_start_of_file(file, UINTMAX_MAX);
    ReadLog::note(file, bytes);
    return bytes;
}

std::string read_text_file(const fs::path& file) {
    std::string text = read_file(file);
    if (text.starts_with("\xff\xfe") || text.starts_with("\xfe\xff")) {
        return utf16_to_utf8(std::string_view(text).substr(2), text[0] == '\xfe');
    }
    if (text.starts_with("\xef\xbb\xbf")) text.erase(0, 3);
    return text;
}

void write_file(const fs::path& file, std::string_view bytes) {
    AtomicFile replacement(file);
    replacement.write(bytes);
    replacement.commit();
}

void check_writable(const fs::path& file) { const AtomicFile trial(file); }

bool same_file(const fs::path& a, const fs::path& b) {
    std::error_code ignored;
    return fs::equivalent(a, b, ignored);
}

std::string lower_extension(const fs::path& file) { return lower_case(file.extension().string()); }

std::optional<FoundFile> find_file(const fs::path& folder, std::string_view name) {
    if (is_file(folder / name)) return FoundFile{folder / name};

    std::string forward(name);
    std::ranges::replace(forward, '\\', '/');
    if (is_file(folder / forward)) return FoundFile{folder / forward};

    const fs::path relative = fs::path(forward).relative_path();
    const std::vector<fs::path> names(relative.begin(), relative.end());
    for (size_t skipped = 0; skipped < names.size(); ++skipped) {
        if (const auto found = follow_in_any_case(folder, std::span(names).subspan(skipped))) {
            return FoundFile{*found, false};
        }
    }
    return std::nullopt;
}

}  // namespace tintype
