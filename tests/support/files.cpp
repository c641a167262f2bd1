#include "support/files.h"

#include <fmt/core.h>

#include <cstdlib>
#include <fstream>

#include "core/digest.h"
#include "core/files.h"

namespace tintype::test {

namespace fs = std::filesystem;

namespace {

/// The tests write every feature of every format, so their small files are where the fuzzers start.
void keep_as_seeds(const fs::path& folder, const fs::path& seeds) {
    constexpr uintmax_t most_bytes = 16 << 10;
    std::error_code ignored;
    for (const fs::directory_entry& entry : fs::recursive_directory_iterator(folder, ignored)) {
        if (!entry.is_regular_file(ignored) || entry.file_size(ignored) > most_bytes) continue;
        error_from([&] {
            const fs::path seed = seeds / (digest_of(read_file(entry)) + lower_extension(entry));
            fs::copy_file(entry, seed, fs::copy_options::skip_existing, ignored);
        });
    }
}

}  // namespace

Scratch::Scratch() {
    std::string name = (fs::temp_directory_path() / "tintype-test-XXXXXX").string();
    if (mkdtemp(name.data()) == nullptr) throw Error({name, "cannot create a scratch folder", ""});
    path_ = name;
}

Scratch::~Scratch() {
    if (const char* seeds = std::getenv("TINTYPE_SEEDS")) keep_as_seeds(path_, seeds);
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
