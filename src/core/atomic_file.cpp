#include "core/atomic_file.h"

#include <fmt/core.h>

#include <cerrno>
#include <random>

#include "core/error.h"
#include "core/platform.h"
#include "core/text.h"

namespace tintype {
namespace {

namespace fs = std::filesystem;

Error write_failure(const fs::path& file, std::error_code reason) {
    std::string cause = "cannot write: " + lower_case(reason.message()), fix = "choose another name or folder";
    if (reason == std::errc::no_such_file_or_directory) fix = "create its folder first";
    if (is_out_of_room(reason)) {
        cause = fmt::format("cannot write: the disk is full ({})", lower_case(reason.message()));
        fix = "free some space";
    }
    if (std::error_code ignored; fs::is_regular_file(file, ignored)) cause += ", so the previous file is kept";
    return Error({file.string(), cause, fix});
}

/// Random, since processes on several computers may have one id and share the folder.
fs::path temporary_beside(const fs::path& file) {
    std::random_device random;
    return file.parent_path() / fmt::format(".tintype-{:08x}{:08x}.part", random(), random());
}

}  // namespace

AtomicFile::AtomicFile(fs::path file) : file_(std::move(file)), temporary_(temporary_beside(file_)) {
    std::error_code reason;
    const fs::file_status status = fs::status(file_, reason);
    if (reason == std::errc::filename_too_long) throw write_failure(file_, reason);
    if (fs::is_directory(status)) throw write_failure(file_, std::make_error_code(std::errc::is_a_directory));

    stream_ = open_unnamed_file(file_.parent_path());
    if (stream_ != nullptr) return;
    stream_ = std::fopen(temporary_.c_str(), "wbx");
    named_ = stream_ != nullptr;
    check(named_);
    if (failure_) throw write_failure(file_, failure_);
}

AtomicFile::~AtomicFile() {
    std::fclose(stream_);
    if (std::error_code ignored; named_) fs::remove(temporary_, ignored);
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

void AtomicFile::commit() {
    if (!failure_) check(flush_to_disk(stream_));
    if (!failure_ && !named_) {
        named_ = name_file(stream_, temporary_);  // a link cannot replace a file, as a renaming can
        check(named_);
    }
    if (!failure_) fs::rename(temporary_, file_, failure_);
    if (failure_) throw write_failure(file_, failure_);
    named_ = false;
    flush_folder(file_.parent_path());
}

}  // namespace tintype
