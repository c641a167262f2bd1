// The order of the layers in docs/architecture.md.

#include <gmock/gmock.h>

#include <array>
#include <set>

#include "core/files.h"
#include "support/files.h"

namespace tintype::test {
namespace {

constexpr auto layers = std::to_array<std::string_view>(
    {"kernel",  "converters", "core",   "image",   "scene",      "import",  "device",  "trace",
     "backend", "film",       "render", "denoise", "checkpoint", "compare", "session", "api",
     "live",    "viewer",     "cli",    "mpi",     "manual",     "python"});

/// The files of `layer` that include a header of `other`.
std::set<std::string> includers(std::string_view layer, std::string_view other) {
    const fs::path folder = source_path(layer == "kernel" || layer == "backend" ? "cuda" : "src") / layer;
    const std::string line = "#include \"" + std::string(other) + "/";
    std::set<std::string> found;
    for (const fs::path& file : fs::recursive_directory_iterator(folder)) {
        if (is_file(file) && read_file(file).find(line) != std::string::npos) found.insert(file.filename());
    }
    return found;
}

TEST(Layers, IncludeNothingFromThoseAbove) {
    for (size_t low = 0; low < layers.size(); ++low) {
        for (size_t high = low + 1; high < layers.size(); ++high) {
            EXPECT_THAT(includers(layers[low], layers[high]), testing::IsEmpty())
                << layers[low] << ", " << layers[high];
        }
    }
    for (const fs::directory_entry& entry : fs::directory_iterator(source_path("src"))) {
        EXPECT_THAT(layers, testing::Contains(entry.path().filename().string()));
    }
}

TEST(Layers, OnlyViewAndDoctorKnowTheViewer) {
    EXPECT_THAT(includers("cli", "viewer"), testing::ElementsAre("doctor.cpp", "view.cpp"));
    EXPECT_THAT(includers("mpi", "viewer"), testing::IsEmpty());
    EXPECT_THAT(includers("manual", "viewer"), testing::IsEmpty());
}

}  // namespace
}  // namespace tintype::test
