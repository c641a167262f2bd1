#include "support/zips.h"

#include <zip.h>

#include "core/files.h"
#include "support/files.h"

namespace tintype::test {

std::string zip_of(const std::vector<std::pair<std::string, std::string>>& files, Packing packing) {
    const Scratch scratch;
    zip_t* archive = zip_open((scratch / "a.zip").c_str(), ZIP_CREATE, nullptr);
    for (const auto& [name, bytes] : files) {
        const zip_int64_t index =
            zip_file_add(archive, name.c_str(), zip_source_buffer(archive, bytes.data(), bytes.size(), 0), 0);
        if (packing == Packing::stored) zip_set_file_compression(archive, index, ZIP_CM_STORE, 0);
    }
    zip_close(archive);
    return read_file(scratch / "a.zip");
}

}  // namespace tintype::test
