#include "core/atomic_file.h"

#include <fmt/core.h>

#include <cerrno>
#include <random>

#include "core/error.h"
#include "core/files.h"
#include "core/platform/file_system.h"
#include "core/text.h"

namespace tintype {
namespace {

Error write_failure(const fs::path& file, std::error_code reason) {
    std::string cause = "cannot write: " + lower_case(reason.message()), fix = "choose another name or folder";
    if (reason == std::errc::no_such_file_or_directory) fix = "create its folder first";
    if (is_out_of_room(reason)) {
        cause = fmt::format("cannot write: the disk is full ({})", lower_case(reason.message()));
        fix = "free some space";
    }
    if (is_file(file)) cause += ", so the previous file is kept";
    return Error({file.string(), cause, fix});
}

/// Random, since processes on several computers may have one id and share the folder.
fs::path temporary_beside(const fs::path& file) {
    std::random_device random;
    return file.parent_path() / fmt::format(".tintype-{:08x}{:08x}.part", random(), random());
}

}  // namespace

AtomicFile::AtomicFile(fs::path file)
    : file_(std::move(file)), target_(follow_links(file_)), temporary_(temporary_beside(target_)) {
    std::error_code reason;  // asking by the link's name lets the system refuse to follow a stranger's link
    const fs::file_status status = fs::status(file_, reason);
    if (reason && status.type() != fs::file_type::not_found) throw write_failure(file_, reason);
    if (fs::is_directory(status)) throw write_failure(file_, std::make_error_code(std::errc::is_a_directory));
    if (fs::is_other(status)) {
        throw Error({file_.string(), "cannot write: it is a pipe or a device", "choose another name"});
    }

    stream_ = open_unnamed_file(target_.parent_path());
    if (stream_ == nullptr) {
        stream_ = std::fopen(temporary_.c_str(), "wbx");
        named_ = stream_ != nullptr;
        check(named_);
    }
    if (failure_) throw write_failure(file_, failure_);
    copy_permissions(target_, stream_);
}

AtomicFile::~AtomicFile() {
    std::fclose(stream_);
    if (named_) try_to_remove(temporary_);
}

void AtomicFile::check(bool succeeded) noexcept {
    if (!succeeded) failure_ = {errno != 0 ? errno : EIO, std::generic_category()};
}

void AtomicFile::write(std::string_view bytes) noexcept {
    position_ += bytes.size();
    if (!failure_ && !bytes.empty()) check(std::fwrite(bytes.data(), 1, bytes.size(), stream_) == bytes.size());
}

void AtomicFile::seek(uint64_t position) noexcept {
    position_ = position;
    if (!failure_) check(std::fseek(stream_, static_cast<long>(position), SEEK_SET) == 0);
}

void AtomicFile::take_name(const Guard& guard) {
    while (guard) {
        failure_ = rename_to_free_name(temporary_, target_);
        if (failure_ != std::errc::file_exists) return;
        const FileLock lock(target_);
        if (lock.is_stale() && !fs::is_symlink(fs::symlink_status(target_, failure_))) continue;
        if (!guard(target_)) return fs::rename(temporary_, target_, failure_);
    }
    fs::rename(temporary_, target_, failure_);
}

void AtomicFile::commit(const Guard& guard) {
    if (!failure_) check(flush_to_disk(stream_));
    if (!failure_ && !named_) {
        named_ = name_file(stream_, temporary_);  // a link cannot replace a file, as a renaming can
        check(named_);
    }
    if (!failure_) take_name(guard);
    if (failure_) throw write_failure(file_, failure_);
    named_ = false;
    flush_folder(target_.parent_path());
}

}  // namespace tintype
