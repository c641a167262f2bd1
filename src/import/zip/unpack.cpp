#include "import/zip/unpack.h"

#include <fmt/core.h>
#include <zip.h>

#include <algorithm>
#include <fstream>
#include <memory>

#include "core/error.h"
#include "core/text.h"

namespace tintype::zip {
namespace {

constexpr uint64_t max_entries = 100'000;
constexpr uint64_t always_allowed_bytes = uint64_t{1} << 30, max_ratio = 100;  // meshes in text shrink by about 5

struct Entry {
    uint64_t index, bytes;
    fs::path name;
};

class Archive {
public:
    explicit Archive(const fs::path& file) : where_(file.string()), bytes_(read_file(file)) {
        zip_error_t failure;
        zip_error_init(&failure);
        zip_source_t* source = zip_source_buffer_create(bytes_.data(), bytes_.size(), 0, &failure);
        if (!bytes_.empty()) zip_.reset(zip_open_from_source(source, ZIP_RDONLY, &failure));
        if (zip_) return;
        zip_source_free(source);
        zip_error_fini(&failure);
        throw Error({where_, "this is not a zip archive, or its end is missing", "download it again"});
    }

    /// All but folders, and what macOS adds.
    std::vector<Entry> list() const {
        const uint64_t count = zip_get_num_entries(zip_.get(), 0);
        if (count > max_entries) throw refusal(fmt::format("it holds more than {} files", format_count(max_entries)));
        std::vector<Entry> entries;
        double total = 0;
        for (uint64_t i = 0; i < count; ++i) {
            zip_stat_t status;
            if (zip_stat_index(zip_.get(), i, 0, &status) != 0) throw damage(zip_strerror(zip_.get()));
            std::string name = status.name;
            std::ranges::replace(name, '\\', '/');
            const fs::path path = fs::path(name).lexically_normal();
            if (path.is_absolute() || std::ranges::count(path, "..") > 0)
                throw Error(
                    {where_, fmt::format("the name \"{:.200}\" leads outside the archive", name), "do not trust it"});
            if (!path.has_filename() || path == "." || std::ranges::count(path, "__MACOSX") > 0) continue;
            if (status.encryption_method != ZIP_EM_NONE) throw refusal("it needs a password");
            entries.push_back({i, status.size, path});
            total += static_cast<double>(status.size);
        }
        if (const uint64_t most = std::max(always_allowed_bytes, max_ratio * bytes_.size()); total > most)
            throw refusal(
                fmt::format("its {} expand to more than {}", format_bytes(bytes_.size()), format_bytes(most)));
        return entries;
    }

    void extract(const Entry& entry, const fs::path& file) const {
        const std::unique_ptr<zip_file_t, int (*)(zip_file_t*)> source(zip_fopen_index(zip_.get(), entry.index, 0),
                                                                       zip_fclose);
        if (!source)
            throw refusal(fmt::format("\"{}\": {}", entry.name.string(), lower_case(zip_strerror(zip_.get()))));
        std::error_code ignored;
        fs::create_directories(file.parent_path(), ignored);
        std::ofstream out(file, std::ios::binary);
        std::string piece(1 << 16, '\0');
        for (uint64_t written = 0; out;) {
            const zip_int64_t count = zip_fread(source.get(), piece.data(), piece.size());
            if (count < 0) throw damage(zip_file_strerror(source.get()));
            if (count == 0) break;
            written += count;
            if (written > entry.bytes) throw damage("a file is longer than it is said to be");
            out.write(piece.data(), count);
        }
        if (out.flush()) return;
        throw Error({where_, fmt::format("\"{:.200}\" cannot be unpacked", entry.name.string()),
                     "set TMPDIR to a folder that has room for it"});
    }

private:
    Error refusal(const std::string& cause) const {
        return Error({where_, cause, "unpack it, and open the scene in it"});
    }

    Error damage(std::string_view detail) const {
        return Error({where_, fmt::format("the archive is damaged ({})", detail), "download it again"});
    }

    std::string where_, bytes_;
    std::unique_ptr<zip_t, void (*)(zip_t*)> zip_{nullptr, zip_discard};
};

}  // namespace

std::vector<fs::path> unpack(const fs::path& archive, const fs::path& folder) {
    const Archive opened(archive);
    std::vector<fs::path> names;
    for (const Entry& entry : opened.list()) {
        opened.extract(entry, folder / entry.name);
        names.push_back(entry.name);
    }
    return names;
}

}  // namespace tintype::zip
