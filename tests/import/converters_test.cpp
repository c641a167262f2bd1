// What becomes of a converter that misbehaves.

#include <cstdlib>

#include "core/platform/supervised.h"
#include "core/scope_exit.h"
#include "import/converted/converted.h"
#include "import/converter_fixture.h"

namespace tintype::test {
namespace {

using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;

using Converters = ModelFile;

TEST_F(Converters, OneThatIsMissingCrashesOrWritesNonsenseIsAnError) {
    const ScopeExit restore([] { unsetenv("TINTYPE_USD_PYTHON"); });
    const auto error_with = [&](const std::string& script) {
        fs::permissions(scratch.write("python", "#!/bin/sh\n" + script), fs::perms::owner_all);
        setenv("TINTYPE_USD_PYTHON", (scratch / "python").c_str(), 1);
        return error_of("a.usda", "#usda 1.0");
    };
    EXPECT_THAT(error_with("exit 127"), AllOf(HasSubstr("need OpenUSD"), HasSubstr("pip install usd-core")));
    EXPECT_THAT(error_with("kill -SEGV $$"), HasSubstr("a.usda: OpenUSD crashed on it"));
    EXPECT_THAT(error_with("echo one; echo two >&2; exit 1"), HasSubstr("cannot read it: two;"));
    EXPECT_THAT(error_with(R"(printf '\n{"meshes":[{"shape":0}],"shapes":[{"positions":[0,12]}]}' >"$3")"),
                HasSubstr("ends early"));
}

TEST(Supervision, AProgramThatHangsOrGrowsIsKilled) {
    EXPECT_EQ(run_supervised({"sleep", "600"}, {}, {1 << 30, 0.2}).kind, Ending::Kind::hung);
    EXPECT_EQ(run_supervised({"sh", "-c", "while :; do :; done"}, {}, {1 << 30, 0.2}).kind, Ending::Kind::hung);
    EXPECT_EQ(run_supervised({"sh", "-c", "a=x; while :; do a=$a$a; done"}, {}, {64 << 20, 60}).kind,
              Ending::Kind::too_large);
    EXPECT_EQ(run_supervised({"yes"}, {}, {64 << 20, 60}).kind, Ending::Kind::too_large);
}

TEST(Supervision, AProgramThatGoesOnWritingMayOutlastItsPatience) {
    const std::string shrinks_and_works = "a=$(seq 999999); unset a; for i in $(seq 30); do printf .; sleep 0.1; done";
    EXPECT_EQ(run_supervised({"bash", "-c", shrinks_and_works}, {}, {1 << 30, 2}).kind, Ending::Kind::succeeded);
}

TEST_F(Converters, AHandoversFaultsCostOnlyTheirOwnParts) {
    const std::string bytes =
        bytes_of<float>({0, 0, 0, 1, 0, 0, 0, 1, 0}) + bytes_of<uint32_t>({3}) +
        bytes_of<glm::dmat4>({glm::dmat4(1), glm::dmat4(0)}) +
        R"(
{"shapes":[{"name":"a","positions":[0,36],"sizes":[36,4],"normals":{"values":[0,12]}},{"kind":"points","positions":[0,36]}],)"
        R"("meshes":[{"shape":0},{"shape":1}],"materials":[{"color":{"value":[2,0.5,-1]}}],"objects":[{"mesh":0,"material":0,"matrices":[40,256]}]})";
    scratch.write("a.handover", bytes);  // for the fuzzer to start from
    const Scene scene = read_converted(bytes, "a.fbx", {}, warnings);
    ASSERT_EQ(scene.objects.size(), 1);
    EXPECT_TRUE(near(color_of(scene, 0).factor, {1, 0.5, 0}));
    EXPECT_THAT(warnings.lines(), ElementsAre(HasSubstr("too few normals"), HasSubstr("objects are left out")));
}

}  // namespace
}  // namespace tintype::test
