#include "core/platform/temporary_folder.h"

#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <cstdlib>
#include <ctime>

#include "core/error.h"
#include "core/platform/process.h"
#include "core/text.h"

namespace tintype {
namespace {

constexpr std::string_view prefix = "tintype-unpacked-";

int open_folder(const fs::path& folder) {
    return open(folder.c_str(), O_RDONLY | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC);
}

void remove_abandoned_folders(const fs::path& parent) {
    constexpr time_t seconds_to_lock = 60;  // a folder is made before it is locked
    std::error_code ignored;
    for (const fs::path& folder : fs::directory_iterator(parent, ignored)) {
        if (!folder.filename().string().starts_with(prefix)) continue;
        const int descriptor = open_folder(folder);
        if (descriptor < 0) continue;
        struct stat status{};
        if (fstat(descriptor, &status) == 0 && status.st_uid == geteuid() &&
            status.st_mtime + seconds_to_lock < std::time(nullptr) && flock(descriptor, LOCK_EX | LOCK_NB) == 0) {
            fs::remove_all(folder, ignored);
        }
        close(descriptor);
    }
}

}  // namespace

TemporaryFolder::TemporaryFolder() {
    const fs::path parent = full_path(environment_variable("TMPDIR").value_or("/tmp"));
    remove_abandoned_folders(parent);
    std::string name = (parent / prefix).string() + "XXXXXX";
    if (mkdtemp(name.data()) == nullptr) {
        throw Error({parent.string(),
                     "cannot make a folder here: " + lower_case(std::generic_category().message(errno)),
                     "set TMPDIR to a folder that you may write to"});
    }
    path_ = name;
    lock_ = open_folder(path_);
    flock(lock_, LOCK_EX);
}

TemporaryFolder::~TemporaryFolder() {
    std::error_code ignored;
    fs::remove_all(path_, ignored);
    close(lock_);
}

}  // namespace tintype
