// Forms that the newest nvcc accepts for a new card, and that break the build with an older Toolkit or card.

#include <gmock/gmock.h>

#include <regex>

#include "core/files.h"
#include "support/files.h"

namespace tintype::test {
namespace {

namespace fs = std::filesystem;

/// Those files under `folder` whose name matches `names` and whose text has a match for `form`.
std::vector<std::string> files_with(const std::regex& form, const char* folder, const char* names) {
    const std::regex wanted(names);
    std::vector<std::string> found;
    for (const fs::path& file : fs::recursive_directory_iterator(source_path(folder))) {
        const std::string name = file.filename().string();
        if (std::regex_match(name, wanted) && std::regex_search(read_file(file), form)) found.push_back(name);
    }
    return found;
}

// In a template, nvcc 12.0 turns it into text that the host's compiler cannot parse.
TEST(CudaSources, ADesignatedListThatIsAnArgumentNamesItsType) {
    const std::regex untyped(R"([(,]\s*\{\s*\.[a-z])");
    EXPECT_TRUE(std::regex_search("add(record, {.kind = 1})", untyped));
    EXPECT_FALSE(std::regex_search("add(record, Header{.model = {.kind = 1}})", untyped));
    EXPECT_THAT(files_with(untyped, "cuda", R"(.*\.(h|cu|cuh))"), testing::IsEmpty());
}

// In host code, nvcc 12.0 silently drops whatever follows a skipped member. Text cannot tell whether one is skipped.
TEST(CudaSources, LaunchesDesignateOneMemberAtMost) {
    const std::regex second(R"(,\s*\.[a-z]\w* ?[={])");
    EXPECT_TRUE(std::regex_search("Stage{.job = job, .target = target}", second));
    EXPECT_FALSE(std::regex_search("Counters{.end_slot = 1}", second));
    EXPECT_THAT(files_with(second, "cuda", R"(.*\.cuh?)"), testing::IsEmpty());
    EXPECT_THAT(files_with(second, "tests", R"(.*\.cuh?)"), testing::IsEmpty());
}

TEST(CudaSources, GridConstantIsAskedForOnlyWhereTheCardHasIt) {
    EXPECT_THAT(files_with(std::regex("__grid_constant__"), "cuda", R"(.*\.(h|cu|cuh))"),
                testing::ElementsAre("portable.h"));
}

}  // namespace
}  // namespace tintype::test
