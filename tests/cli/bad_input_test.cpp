// One of each kind of bad input, through the real program. The formats' own suites have the rest.

#include <gmock/gmock.h>

#include "support/program.h"

namespace tintype::test {
namespace {

struct BadInput {
    std::string kind, file, content, words;
};

class Refusal : public CommandLine, public testing::WithParamInterface<BadInput> {};

/// The system ends a process that runs for longer.
constexpr const char* within_two_seconds = "ulimit -t 2";

const std::string ply_header =
    "ply\nformat binary_little_endian 1.0\nelement vertex 2000000000\nproperty float x\nproperty float y\n"
    "property float z\nelement face 1\nproperty list uchar int vertex_indices\nend_header\n";

INSTANTIATE_TEST_SUITE_P(
    , Refusal,
    testing::Values(BadInput{"truncated", "a.gltf", R"({"asset": {"version": "2.0"}, "nodes": [{)", "a.gltf"},
                    BadInput{"index", "a.obj", "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 9\n", "a.obj:4: "},
                    BadInput{"count", "a.ply", ply_header + "0123456789ab", "a.ply"},
                    BadInput{"nan", "a.obj", "v 0 0 0\nv nan 0 0\nv 0 1 0\nf 1 2 3\n", "a.obj:2: "},
                    BadInput{"node_cycle", "a.gltf",
                             R"({"asset": {"version": "2.0"}, "scenes": [{"nodes": [0]}],
                     "nodes": [{"children": [1]}, {"children": [0]}]})",
                             "a.gltf: nodes["},
                    BadInput{"include_cycle", "a.pbrt", "WorldBegin\nInclude \"a.pbrt\"\n", "a.pbrt:2: "},
                    BadInput{"xml_cycle", "a.xml", "<scene version='3.0.0'>\n<include filename='a.xml'/></scene>",
                             "a.xml:2: "},
                    BadInput{"instance_cycle", "a.toml", "[[model]]\nfile = 'a.toml'\n", "a.toml:2"},
                    BadInput{"singular", "a.toml", "[[box]]\nscale = [1, 0, 1]\n", "a.toml:"},
                    BadInput{"empty", "a.toml", "", "a.toml: the scene is empty"},
                    BadInput{"unknown_format", "a.blend", "BLENDER-v402", ".gltf"}),
    [](const auto& test) { return test.param.kind; });

TEST_P(Refusal, NamesThePlaceAndWritesNothing) {
    const BadInput& input = GetParam();
    folder.write(input.file, input.content);
    expect_failure(run("render --device cpu -o a.png " + input.file, within_two_seconds), 1, input.words);
    expect_failure(run("info --json " + input.file, within_two_seconds), 1, input.words);
    EXPECT_THAT(files(), testing::ElementsAre(input.file));
}

TEST_F(CommandLine, AnAbsurdOptionIsRefusedAsSoon) {
    expect_failure(run("render -o a.png --spp 99999999999", within_two_seconds), 2, "--spp: ");
    expect_failure(run("render -o a.png --resolution 99999x99999", within_two_seconds), 2, "--resolution: ");
}

}  // namespace
}  // namespace tintype::test
