#include "core/platform/file_system.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <sys/xattr.h>
#include <unistd.h>

#include <array>
#include <cerrno>

namespace tintype {
namespace {

const char* or_working_folder(const fs::path& folder) { return folder.empty() ? "." : folder.c_str(); }

std::string path_of_descriptor(int descriptor) { return "/proc/self/fd/" + std::to_string(descriptor); }

}  // namespace

FileStamp stamp_of(const fs::path& file) {
    struct stat status{};
    if (stat(file.c_str(), &status) != 0 || !S_ISREG(status.st_mode)) return {};
    const auto changed = std::chrono::seconds(status.st_ctim.tv_sec) + std::chrono::nanoseconds(status.st_ctim.tv_nsec);
    return {status.st_ino, static_cast<uint64_t>(status.st_size), std::chrono::system_clock::time_point(changed)};
}

bool flush_to_disk(std::FILE* stream) { return std::fflush(stream) == 0 && fsync(fileno(stream)) == 0; }

void flush_folder(const fs::path& folder) {
    const int descriptor = open(or_working_folder(folder), O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    if (descriptor < 0) return;
    fsync(descriptor);
    close(descriptor);
}

std::FILE* open_unnamed_file(const fs::path& folder) {
    const int descriptor = open(or_working_folder(folder), O_TMPFILE | O_WRONLY | O_CLOEXEC, 0666);
    if (descriptor < 0) return nullptr;
    const bool can_be_named = access(path_of_descriptor(descriptor).c_str(), F_OK) == 0;
    std::FILE* stream = can_be_named ? fdopen(descriptor, "wb") : nullptr;
    if (stream == nullptr) close(descriptor);
    return stream;
}

bool name_file(std::FILE* stream, const fs::path& name) {
    return linkat(AT_FDCWD, path_of_descriptor(fileno(stream)).c_str(), AT_FDCWD, name.c_str(), AT_SYMLINK_FOLLOW) == 0;
}

void copy_permissions(const fs::path& from, std::FILE* stream) {
    struct stat old{};
    if (stat(from.c_str(), &old) != 0) return;
    const int descriptor = fileno(stream);
    const bool has_its_group =
        fchown(descriptor, old.st_uid, old.st_gid) == 0 || fchown(descriptor, static_cast<uid_t>(-1), old.st_gid) == 0;
    // Another group gets no more than everyone had.
    fchmod(descriptor, has_its_group ? old.st_mode & 0777 : (old.st_mode & 0707) | (old.st_mode & 07) << 3);

    constexpr const char* access_list = "system.posix_acl_access";
    std::array<char, 4096> entries{};
    const ssize_t size = getxattr(from.c_str(), access_list, entries.data(), entries.size());
    if (size > 0) {
        fsetxattr(descriptor, access_list, entries.data(), size, 0);
    } else {
        fremovexattr(descriptor, access_list);  // the folder may have given it one
    }
}

std::error_code rename_to_free_name(const fs::path& from, const fs::path& to) {
    if (renameat2(AT_FDCWD, from.c_str(), AT_FDCWD, to.c_str(), RENAME_NOREPLACE) == 0) return {};
    std::error_code reason(errno, std::generic_category());
    if (reason != std::errc::invalid_argument && reason != std::errc::function_not_supported) return reason;
    // NFS lacks that flag, and can only be asked first.
    if (fs::exists(fs::symlink_status(to, reason))) return std::make_error_code(std::errc::file_exists);
    fs::rename(from, to, reason);
    return reason;
}

FileLock::FileLock(const fs::path& file) : descriptor_(open(file.c_str(), O_WRONLY | O_CLOEXEC)) {
    if (descriptor_ < 0) {
        is_stale_ = errno == ENOENT;
        return;
    }
    struct flock whole{};
    whole.l_type = F_WRLCK;
    fcntl(descriptor_, F_OFD_SETLKW, &whole);
    struct stat locked{}, named{};
    is_stale_ = fstat(descriptor_, &locked) == 0 && (stat(file.c_str(), &named) != 0 || named.st_ino != locked.st_ino);
}

FileLock::~FileLock() {
    if (descriptor_ >= 0) close(descriptor_);
}

bool is_out_of_room(std::error_code reason) {
    return reason.value() == ENOSPC || reason.value() == EDQUOT || reason.value() == EFBIG;
}

}  // namespace tintype
