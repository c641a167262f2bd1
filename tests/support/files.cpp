#include "support/files.h"

#include <fmt/core.h>

#include <cstdlib>
#include <fstream>

namespace tintype::test {

namespace fs = std::filesystem;

Scratch::Scratch() {
    std::string name = (fs::temp_directory_path() / "tintype-test-XXXXXX").string();
    if (mkdtemp(name.data()) == nullptr) throw Error({name, "cannot create a scratch folder", ""});
    path_ = name;
}

Scratch::~Scratch() {
    std::error_code ignored;
    fs::remove_all(path_, ignored);
}

fs::path Scratch::write(const fs::path& name, std::string_view bytes) const {
    fs::path file = path_ / name;
    fs::create_directories(file.parent_path());
    std::ofstream(file, std::ios::binary) << bytes;
    return file;
}

fs::path source_path(const fs::path& relative) {
    const char* moved = std::getenv("TINTYPE_SOURCE_DIR");
    return fs::path(moved != nullptr ? moved : TINTYPE_SOURCE_DIR) / relative;
}

std::optional<fs::path> corpus_path(const fs::path& relative) {
    const char* chosen = std::getenv("TINTYPE_DATA_DIR");
    const fs::path path = (chosen != nullptr ? fs::path(chosen) : source_path("../shared/data")) / relative;
    return fs::exists(path) ? std::optional(path) : std::nullopt;
}

std::optional<fs::path> unpack_corpus_scene(const std::string& name, const Scratch& scratch) {
    const std::optional<fs::path> archive = corpus_path("scenes/" + name + ".tar.xz");
    if (!archive) return std::nullopt;
    const std::string command = fmt::format("tar -xf '{}' -C '{}'", archive->string(), scratch.path().string());
    if (std::system(command.c_str()) != 0) throw Error({archive->string(), "cannot be unpacked", ""});
    return scratch / name;
}

}  // namespace tintype::test
