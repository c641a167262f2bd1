#include "import/import.h"

#include <fmt/core.h>

#include <string_view>
#include <vector>

#include "core/files.h"
#include "core/text.h"
#include "import/gltf/gltf.h"
#include "import/ply/ply.h"
#include "import/stl/stl.h"

namespace tintype {
namespace {

struct Format {
    std::string_view extension;
    Scene (*import)(const std::filesystem::path&, const ImportOptions&, Warnings&);
};

const std::vector<Format> formats{
    {".gltf", import_gltf}, {".glb", import_gltf}, {".ply", import_ply}, {".ply.gz", import_ply}, {".stl", import_stl},
};

}  // namespace

Scene import_scene(const std::filesystem::path& file, const ImportOptions& options, Warnings& warnings) {
    const std::string name = lower_case(file.filename().string());
    std::string supported;
    for (const Format& format : formats) {
        if (name.ends_with(format.extension)) return format.import(file, options, warnings);
        supported += fmt::format("{}{}", supported.empty() ? "" : ", ", format.extension);
    }
    throw Error({file.string(), "this is not a scene format that Tintype reads", "use one of " + supported});
}

}  // namespace tintype
