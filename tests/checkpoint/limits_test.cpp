// Saved renders that claim more than is real.

#include <fmt/core.h>
#include <gmock/gmock.h>

#include "checkpoint/merge.h"
#include "checkpoint/project.h"
#include "core/digest.h"
#include "core/files.h"
#include "film/channels.h"
#include "image/write_image.h"
#include "support/caps.h"

namespace tintype::test {
namespace {

namespace fs = std::filesystem;
using namespace std::string_literals;
using testing::AllOf;
using testing::HasSubstr;

class Claims : public testing::Test {
protected:
    Claims() { save(file, saved.accumulation, saved.recipe); }

    fs::path with_attributes(const ExrAttributes& changes) const {
        ExrFile exr(file);
        ExrExtras extras{.channels = read_film_channels(exr), .attributes = exr.attributes()};
        for (const auto& [name, value] : changes) extras.attributes["tintype:" + name] = value;
        write_image(scratch / "b.exr", average(saved.accumulation), {}, extras);
        return scratch / "b.exr";
    }

    static std::string refusal_of(const fs::path& exr) {
        return refusal_under_caps([&] { read_checkpoint(exr); });
    }

    const Scratch scratch;
    const fs::path file = scratch / "a.exr";
    const Checkpoint saved = load_job(copy_project(scratch / "project")).render(2);
};

TEST_F(Claims, OfTimeSamplesOrLengthAreNamed) {
    const ExrAttributes absurd{{"seconds", 1e300},
                               {"target:seconds", 1e300},
                               {"target:samples", -1},
                               {"exposure", 1e9},
                               {"extraSamples", "seed 9 most 2147483647 paths 824633720448"},
                               {"fingerprint:files", std::string(1'000'001, '\n')},
                               {"scene", std::string(1'000'000, '/')}};
    for (const auto& [name, value] : absurd) {
        EXPECT_THAT(refusal_of(with_attributes({{name, value}})),
                    AllOf(HasSubstr("b.exr: "), HasSubstr("tintype:" + name)));
    }
}

TEST_F(Claims, OfAWindowThatTheFileCannotFillCostNoMemory) {
    const std::string key = "Window\0box2i\0"s;
    for (const std::string& corner :
         {"\xff\x3f\0\0\xff\x3f\0\0"s, "\xff\xff\0\0\x0f\0\0\0"s, "\xff\xff\xff\x7f\0\0\0\0"s}) {
        std::string bytes = read_file(file);
        for (size_t at = bytes.find(key); at != std::string::npos; at = bytes.find(key, at + 1)) {
            bytes.replace(at + key.size() + 12, corner.size(), corner);
        }
        EXPECT_THAT(refusal_of(scratch.write("b.exr", bytes)), HasSubstr("b.exr: "));
    }
}

TEST_F(Claims, OfAHundredThousandRunsAreMergedInTime) {
    constexpr uint64_t runs = 100'000;
    Checkpoint first = saved, second = saved;
    second.accumulation.held.ranges[0].seed = 1;
    for (uint64_t i = 0; i < runs; ++i) {
        first.accumulation.held.extras.push_back({.seed = 2 + i});
        second.accumulation.held.extras.push_back({.seed = 2 + runs + i});
    }
    Merger merger;
    merger.add(first, "a.exr");
    EXPECT_EQ(refusal_under_caps([&] { merger.add(second, "b.exr"); }), "no error");
    EXPECT_EQ(merger.result().accumulation.samples, 4);
}

TEST_F(Claims, ANameThatIsNotUtf8KeepsItsBytesInTheFingerprint) {
    const Fingerprint& own = saved.recipe.fingerprint;
    const std::string line = digest_of("") + "  caf\xe9.png";
    const std::string whole = digest_of(own.scene + "\n" + own.environment + "\n" + digest_of("") + " caf\xe9.png\n");
    const Checkpoint read = read_checkpoint(with_attributes({{"fingerprint:files", line}, {"fingerprint", whole}}));
    EXPECT_EQ(read.recipe.fingerprint.files.at(0).name, "caf\xe9.png");
}

}  // namespace
}  // namespace tintype::test
