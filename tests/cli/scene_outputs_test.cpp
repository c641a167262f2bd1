#include <fmt/core.h>
#include <gmock/gmock.h>

#include "core/files.h"
#include "support/program.h"

namespace tintype::test {
namespace {

using SceneOutputs = CommandLine;

TEST_F(SceneOutputs, TheFilesThatAPbrtOrMitsubaSceneNamesAreNeverWritten) {
    const std::string kept = folder.write("kept.exr", "precious").string();
    folder.write("a.pbrt", fmt::format(R"(Option "string msereferenceout" "errors.txt"
        Film "rgb" "string filename" "{}" "integer xresolution" 4 "integer yresolution" 4
        WorldBegin LightSource "infinite")",
                                       kept));
    folder.write("b.xml", R"(<scene version='3.0.0'><emitter type='constant'/><sensor type='perspective'>
        <film type='hdrfilm'><string name='filename' value='film.exr'/><string name='file_format' value='pfm'/>
        <integer name='width' value='4'/><integer name='height' value='4'/></film></sensor></scene>)");

    for (const std::string scene : {"a.pbrt", "b.xml"}) {
        EXPECT_EQ(run("render --spp 1 " + scene).exit_code, 2);  // the scene's name does not stand in for -o
        succeed("render --spp 1 -o asked.png " + scene);
        EXPECT_THAT(files(), testing::ElementsAre("a.pbrt", "asked.png", "b.xml", "kept.exr"));
        EXPECT_EQ(read_file(kept), "precious");
    }
}

}  // namespace
}  // namespace tintype::test
