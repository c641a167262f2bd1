#include <cstdlib>

#include "import/model_fixture.h"
#include "support/caps.h"

namespace tintype::test {
namespace {

using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::Not;

const std::string triangle = "v 0 0 0\nv 1 0 0\nv 0 1 0\nvt 0 0\nf 1/1 2/1 3/1\n";
const std::string solid =
    "solid\nfacet normal 0 0 1\nouter loop\nvertex 0 0 0\nvertex 2 0 0\nvertex 0 2 0\nendloop\nendfacet\nendsolid\n";

/// Unpacks in a folder of its own, which has to be empty again at the end.
class Zip : public ModelFile {
protected:
    Zip() { setenv("TMPDIR", temporary.path().c_str(), 1); }
    ~Zip() override {
        unsetenv("TMPDIR");
        EXPECT_TRUE(fs::is_empty(temporary.path()));
    }

    Scratch temporary;
};

TEST_F(Zip, StandsForEveryFileInIt) {
    const Scene scene = load("a.zip", zip_of({{"Chair\\chair.obj", "mtllib chair.mtl\nusemtl wood\n" + triangle},
                                              {"Chair/chair.mtl", "newmtl wood\nmap_Kd maps/wood.png\nmap_d gone.png"},
                                              {"Chair/maps/wood.png", png_of(1, {{1, 2, 3, 255}})},
                                              {"__MACOSX/Chair/._chair.obj", "x"},
                                              {"licence.xml", "<licence/>"}}));
    EXPECT_EQ(texel_at(scene, color_of(scene, 0), {0, 0}), glm::ivec3(1, 2, 3));
    EXPECT_THAT(scene.sources, ElementsAre(scratch / "a.zip"));
    EXPECT_EQ(scene.loading.files.size(), 1);
    EXPECT_TRUE(scene.conventions.is_model);
    EXPECT_THAT(warnings.lines(), ElementsAre(AllOf(HasSubstr("a.zip/Chair/chair.mtl:3"), Not(HasSubstr("unpacked")))));
}

TEST_F(Zip, OpensTheObviousSceneOrListsThem) {
    const auto width = [&](const std::string& name, const std::string& bytes) {
        return bounds_of(load(name, bytes)).upper.x;
    };
    EXPECT_EQ(width("a.zip", zip_of({{"stl/chair.stl", solid}, {"obj/chair.obj", triangle}})), 1);
    EXPECT_THAT(warnings.lines(), IsEmpty());
    EXPECT_EQ(width("a.zip", zip_of({{"parts/leg.obj", triangle}, {"room.toml", "sphere = [{ radius = 3 }]"}})), 3);
    EXPECT_THAT(warnings.lines(), IsEmpty());
    EXPECT_EQ(width("a.zip", zip_of({{"source/inner.zip", zip_of({{"part.stl", solid}})}})), 2);

    const std::string parts = zip_of({{"lid.stl", solid}, {"box.stl", solid}});
    EXPECT_THAT(error_of("a.zip", parts), HasSubstr("several scenes in this archive: \"box.stl\", \"lid.stl\""));
    EXPECT_TRUE(load("Box.zip", parts).conventions.is_z_up);
    EXPECT_THAT(warnings.lines(), ElementsAre(HasSubstr("\"box.stl\" is shown, and not \"lid.stl\"")));
    EXPECT_THAT(error_of("a.zip", zip_of({{"readme.txt", "x"}})), HasSubstr("there is no scene"));
    EXPECT_THAT(error_of("a.zip", zip_of({{"source/a.rar", "x"}, {"a.png", "x"}})),
                HasSubstr("only \"source/a.rar\";"));
    EXPECT_EQ(width("a.zip", zip_of({{"b.obj", triangle}, {"about.xml", "<a><sceneName/></a>"}})), 1);

    const std::string stl = zip_of({{"a.stl", solid}}), obj = zip_of({{"a.obj", triangle}});
    EXPECT_EQ(width("a.zip", zip_of({{"a-STL.zip", stl}, {"a_obj.zip", obj}})), 1);
    EXPECT_THAT(error_of("a.zip", zip_of({{"lid.zip", stl}, {"box.zip", obj}})), HasSubstr("several scenes"));
}

TEST_F(Zip, NamesEveryOtherModelAndPassesOverOtherToml) {
    load("a.zip",
         zip_of({{"chair/model.obj", triangle}, {"table/model.obj", triangle}, {"pyproject.toml", "[project]"}}));
    EXPECT_THAT(warnings.lines(), ElementsAre(HasSubstr("and not \"table/model.obj\"")));
    load("a.zip", zip_of({{"chair.obj", triangle}, {"extras/floor.toml", "[[quad]]"}}));
    EXPECT_THAT(warnings.lines(), ElementsAre(HasSubstr("and not \"chair.obj\"")));
}

TEST_F(Zip, AnObjInAnArchiveOfItsOwnFindsTheTexturesBesideThat) {
    const std::string inner =
        zip_of({{"m.obj", "mtllib m.mtl\nusemtl a\n" + triangle}, {"m.mtl", "newmtl a\nmap_Kd a.png"}});
    const Scene scene =
        load("a.zip", zip_of({{"source/m.zip", inner}, {"textures/a.png", png_of(1, {{1, 2, 3, 255}})}}));
    EXPECT_EQ(texel_at(scene, color_of(scene, 0), {0, 0}), glm::ivec3(1, 2, 3));
}

TEST_F(Zip, ANameThatLeadsOutsideIsRefusedAndNothingIsWritten) {
    for (const std::string& name :
         {std::string("../x"), std::string("a/../../x"), std::string("..\\x"), (temporary / "x").string()})
        EXPECT_THAT(error_of("a.zip", zip_of({{"a.obj", triangle}, {name, "x"}})), HasSubstr("leads outside")) << name;
}

TEST_F(Zip, FalseSizesAndDamageAreRefusedQuickly) {
    const std::string whole = zip_of({{"a.obj", triangle + std::string(1 << 20, '\n')}});
    const auto claiming = [&](uint32_t size) {
        std::string bytes = whole;
        for (const size_t at : {size_t{22}, whole.rfind("PK\1\2") + 24})
            bytes.replace(at, 4, bytes_of<uint32_t>({size}));
        return refusal_under_caps([&] { load("a.zip", bytes); });
    };
    EXPECT_THAT(claiming(3'000'000'000), HasSubstr("expand to more than 1.0 GiB"));
    EXPECT_THAT(claiming(100), HasSubstr("damaged"));
    EXPECT_THAT(error_of("a.zip", whole.substr(0, whole.size() / 2)), HasSubstr("its end is missing"));
    EXPECT_THAT(error_of("a.zip", std::string(whole).replace(50, 4, "oops")), HasSubstr("damaged"));
    EXPECT_THAT(error_of("a.zip", zip_of({{"a.obj", "v 0,5 1 1"}})), HasSubstr("a.zip/a.obj:1"));
}

TEST_F(Zip, WhatAKilledProcessLeftIsClearedAway) {
    const fs::path left = temporary.write("tintype-unpacked-abcdef/a.obj", triangle).parent_path();
    fs::last_write_time(left, fs::file_time_type::clock::now() - std::chrono::hours(1));
    load("a.zip", zip_of({{"a.obj", triangle}}));
    EXPECT_FALSE(is_present(left));
}

}  // namespace
}  // namespace tintype::test
