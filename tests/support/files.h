#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <string_view>

#include "core/error.h"

namespace tintype::test {

/// A new, empty folder that is removed with everything in it.
class Scratch {
public:
    Scratch();
    Scratch(const Scratch&) = delete;
    Scratch& operator=(const Scratch&) = delete;
    ~Scratch();

    const std::filesystem::path& path() const { return path_; }
    std::filesystem::path operator/(const std::filesystem::path& name) const { return path_ / name; }

    /// Creates the file and its folders, and returns its path.
    std::filesystem::path write(const std::filesystem::path& name, std::string_view bytes) const;

private:
    std::filesystem::path path_;
};

/// A file of the checkout, which $TINTYPE_SOURCE_DIR locates if the tests have been moved to another computer.
std::filesystem::path source_path(const std::filesystem::path& relative);

/// A file or folder of the sample data in $TINTYPE_DATA_DIR, else in ../shared/data. Unset if it is not there.
std::optional<std::filesystem::path> corpus_path(const std::filesystem::path& relative);

/// The folder that the sample data's scenes/NAME.tar.xz holds, unpacked into `scratch`. Unset if it is not there.
std::optional<std::filesystem::path> unpack_corpus_scene(const std::string& name, const Scratch& scratch);

/// The message of the Error that `action` throws, or "no error".
template <class Action>
std::string error_from(const Action& action) {
    try {
        action();
    } catch (const Error& error) {
        return error.what();
    }
    return "no error";
}

}  // namespace tintype::test
