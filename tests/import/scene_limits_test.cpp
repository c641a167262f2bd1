#include <fmt/core.h>

#include <algorithm>
#include <numeric>

#include "gltf_fixture.h"
#include "mitsuba_fixture.h"
#include "pbrt_fixture.h"
#include "scene/geometry/measure.h"
#include "support/caps.h"

// Small glTF, pbrt and Mitsuba files that ask for a great deal. Each is refused, or loads, within the caps.

namespace tintype::test {
namespace {

using testing::AllOf;
using testing::HasSubstr;

/// In `pattern`, # stands for the number of the repeat and @ for the next.
std::string repeated(int count, std::string_view pattern) {
    std::string text;
    for (int i = 0; i < count; ++i) {
        for (const char letter : pattern)
            text += letter == '#' ? std::to_string(i) : letter == '@' ? std::to_string(i + 1) : std::string{letter};
    }
    return text;
}

const auto too_many_triangles = HasSubstr("the scene's meshes come to more than 268,435,456 triangles");

const std::string huge_name(1 << 20, 'n');
const auto says_names_are_cut = testing::ElementsAre(HasSubstr("names are cut to 1024 bytes"));

class GltfLimits : public GltfTest {
protected:
    std::string outcome(const ImportOptions& options = {}) {
        const auto path = scratch.write("model.glb", file.glb());
        return refusal_under_caps([&] { scene = import_scene(path, options, warnings); });
    }

    /// Accessor 1 is then a strip of a million triangles.
    void add_strip() {
        std::vector<uint8_t> indices(1'000'000);
        for (size_t i = 0; i < indices.size(); ++i) indices[i] = i % 3;
        file.add_accessor("SCALAR", indices);
    }

    static constexpr const char* strip = "'attributes':{'POSITION':0},'indices':1,'mode':5";
    Scene scene;
};

TEST_F(GltfLimits, EachMorphedCopyCounts) {
    add_strip();
    show(std::string(strip) + ",'targets':[{'POSITION':0}]");
    for (int i = 1; i < 300; ++i) file.add("nodes", fmt::format("'mesh':0,'weights':[{}]", i));
    EXPECT_THAT(outcome(), AllOf(HasSubstr("model.glb: nodes[134]: "), too_many_triangles));
}

TEST_F(GltfLimits, EachSkinnedCopyCounts) {
    add_strip();
    show(strip);
    for (int i = 0; i < 300; ++i) {
        file.add("skins", "'joints':[0]");
        file.add("nodes", fmt::format("'mesh':0,'skin':{}", i));
    }
    EXPECT_THAT(outcome(), too_many_triangles);
}

TEST_F(GltfLimits, FlattenedCopiesCountButInstancesDoNot) {
    add_strip();
    show(strip);
    for (int i = 1; i < 300; ++i) file.add("nodes", "'mesh':0");
    EXPECT_EQ(outcome(), "no error");
    EXPECT_GT(count_triangles(scene), 299'000'000);

    for (int i = 0; i < 300; ++i) file.add("nodes", "'mesh':0,'scale':[1,1,0]");
    EXPECT_THAT(outcome(), too_many_triangles);
}

TEST_F(GltfLimits, InstancesAreCountedBeforeAnyIsMade) {
    file.add_accessor("VEC3", std::vector<float>(3 * 10'000));
    show();
    for (int i = 0; i < 2000; ++i)
        file.add("nodes", "'mesh':0,'extensions':{'EXT_mesh_gpu_instancing':{'attributes':{'TRANSLATION':1}}}");
    EXPECT_THAT(outcome(), HasSubstr("nodes[1678]: the scene has more than 16777216 objects"));
}

TEST_F(GltfLimits, AHugeNameIsNotCopiedToEveryInstance) {
    file.add_accessor("VEC3", std::vector<float>(3 * 2000));
    show("'attributes':{'POSITION':0}",
         "'name':'" + huge_name + "','extensions':{'EXT_mesh_gpu_instancing':{'attributes':{'TRANSLATION':1}}}");
    EXPECT_EQ(outcome(), "no error");
    EXPECT_THAT(warnings.lines(), says_names_are_cut);
}

TEST_F(GltfLimits, ZerosThatAreNotStoredMakeFewCornersOrInstances) {
    file.add("accessors", "'type':'VEC3','componentType':5126,'count':16000000");
    const GltfWriter start = file;
    const auto refusal = HasSubstr("accessors[1]: the count is 16000000, and the limit without a buffer view is 65536");
    show("'attributes':{'POSITION':1}");
    EXPECT_THAT(outcome(), refusal);

    file = start;
    show("'attributes':{'POSITION':0}", "'extensions':{'EXT_mesh_gpu_instancing':{'attributes':{'SCALE':1}}}");
    EXPECT_THAT(outcome(), refusal);
}

TEST_F(GltfLimits, ZerosThatAreNotStoredMakeNoVastArray) {
    file.add("accessors", "'type':'VEC3','componentType':5126,'count':2000000000");
    show("'attributes':{'POSITION':1},'indices':2");
    file.add_accessor("SCALAR", std::vector<uint8_t>{0, 1, 2});
    EXPECT_THAT(outcome(), HasSubstr("the count is 2000000000, and the limit without a buffer view is 16777216"));
}

TEST_F(GltfLimits, PrimitivesReadOnlyTheirOwnPartOfASharedArray) {
    constexpr uint32_t vertices = 1'000'000, primitives = 2000;
    std::vector<float> positions(3 * vertices);
    std::iota(positions.begin(), positions.end(), 0.0f);
    file.add_accessor("VEC3", positions);
    const size_t places = file.add_view(bytes_of<uint32_t>({5, 7})),
                 offsets = file.add_view(bytes_of<float>({9, 9, 9, 0, 0, 0.5}));
    file.add("accessors",
             fmt::format("'type':'VEC3','componentType':5126,'count':{},'sparse':{{'count':2,"
                         "'indices':{{'bufferView':{},'componentType':5125}},'values':{{'bufferView':{}}}}}",
                         vertices, places, offsets));
    std::string list;
    for (uint32_t i = 0; i < primitives; ++i) {
        file.add_accessor<uint32_t>("SCALAR", {vertices - 1 - i, i, vertices / 2});
        list += fmt::format("{}'attributes':{{'POSITION':1}},'targets':[{{'POSITION':2}}],'indices':{}",
                            i > 0 ? "},{" : "", 3 + i);
    }
    show(list, "'weights':[1]");
    ASSERT_EQ(outcome(), "no error");
    const Mesh& mesh = scene.meshes.at(7);
    EXPECT_THAT(mesh.positions, testing::ElementsAre(is_at(21, 22, 23.5), is_at(1500000, 1500001, 1500002),
                                                     is_at(2999976, 2999977, 2999978)));
    EXPECT_THAT(mesh.triangles, testing::ElementsAre(glm::uvec3(2, 0, 1)));
}

TEST_F(GltfLimits, ChannelsReadOnlyTheKeysThatTheyNeed) {
    constexpr int keys = 500'000, channels = 2000;
    std::vector<float> numbers(3 * keys);
    std::iota(numbers.begin(), numbers.end(), 0.0f);
    file.add_accessor("SCALAR", std::vector(numbers.begin(), numbers.begin() + keys));
    file.add_accessor("VEC3", numbers);
    for (int i = 0; i < channels; ++i) {
        show();
        file.add("animations", fmt::format("'samplers':[{{'input':1,'output':2}}],'channels':[{{'sampler':0,'target':{{"
                                           "'node':{},'path':'translation'}}}}]",
                                           i));
    }
    ASSERT_EQ(outcome({.frame_time = 10.5}), "no error");
    EXPECT_THAT(world_position(scene, channels - 1, 0), is_at(31.5, 32.5, 33.5));
    EXPECT_EQ(scene.animation_seconds, keys - 1);
}

TEST_F(GltfLimits, OneKeyCannotHoldMillionsOfWeights) {
    show();
    file.add_accessor("SCALAR", {0});
    file.add("accessors", "'type':'SCALAR','componentType':5126,'count':16000000");
    file.add("animations",
             "'samplers':[{'input':1,'output':2}],'channels':[{'sampler':0,'target':{'node':0,'path':'weights'}}]");
    EXPECT_THAT(outcome({.frame_time = 0}), HasSubstr("samplers[0].output: 16000000 values do not fit 1 keys"));
}

TEST_F(GltfLimits, AnInstanceAndItsNodeTogetherStayInRange) {
    file.add_accessor("VEC3", {1e17f, 0, 0});
    show("'attributes':{'POSITION':0}",
         "'scale':[1e9,1e9,1e9],'extensions':{'EXT_mesh_gpu_instancing':{'attributes':{'TRANSLATION':1}}}");
    EXPECT_THAT(outcome(), HasSubstr("nodes[0]: an instance lies beyond 1e+18"));
}

TEST_F(GltfLimits, DracoIsHeldToItsSizeBeforeItIsDecoded) {
    using namespace std::string_literals;
    const std::string many = "\x80\x80\x80\x40", start = "DRACO\2\2\1";  // 2^27, seven bits to a byte
    const std::pair<std::string, std::string> cases[] = {
        {start + "\0\0\0"s + many + "\3", "16 bytes of Draco data cannot hold 134217728 triangles and 3 vertices"},
        {start + "\0\0\0\1"s + many, "cannot hold 1 triangles and 134217728 vertices"},
        {start + "\1\0\0\2\3"s + many, "cannot hold 134217728 triangles and 3 vertices"},
        {start + "\1\0\0\2\3\1"s, "the Draco data is damaged"},
    };
    const GltfWriter empty = file;
    for (const auto& [bytes, message] : cases) {
        file = empty;
        file.add_view(bytes);
        show("'attributes':{'POSITION':0},'extensions':{'KHR_draco_mesh_compression':{'bufferView':1}}");
        EXPECT_THAT(outcome(),
                    AllOf(HasSubstr("primitives[0].extensions.KHR_draco_mesh_compression: "), HasSubstr(message)));
    }
}

TEST_F(GltfLimits, MeshoptViewsAreAddedUpBeforeAnyIsDecoded) {
    file.add_view(std::string(1 << 20, '\0'));
    for (int i = 0; i < 200; ++i) {
        file.add_view("",
                      "'extensions':{'EXT_meshopt_compression':{'buffer':0,'byteOffset':36,'byteLength':1048576,'mode':"
                      "'ATTRIBUTES','byteStride':12,'count':5000000}}");
    }
    file.add("accessors", "'bufferView':2,'type':'VEC3','componentType':5126,'count':3");
    show("'attributes':{'POSITION':1}");
    EXPECT_THAT(
        outcome(),
        HasSubstr(
            "bufferViews[145].extensions.EXT_meshopt_compression: the buffer views decompress to more than 8.0 GiB"));
}

class PbrtLimits : public PbrtFile {
protected:
    std::string outcome(const std::string& text) {
        return refusal_under_caps([&] { scene = world(text); });
    }

    Scene scene;
};

TEST_F(PbrtLimits, IncludesThatMultiplyAreRefusedUnread) {
    scratch.write("0.pbrt", R"(Shape "sphere")");
    for (int i = 0; i < 70; ++i) {
        scratch.write(fmt::format("{}.pbrt", i + 1), fmt::format(R"(Include "{0}.pbrt" Import "./{0}.pbrt")", i));
    }
    EXPECT_EQ(outcome(R"(Include "5.pbrt")"), "no error");
    EXPECT_EQ(scene.objects.size(), 32);
    EXPECT_THAT(outcome(R"(Include "40.pbrt")"),
                HasSubstr("16.pbrt:1: repeated includes come to more than 100,000 files"));
    EXPECT_THAT(outcome(R"(Include "70.pbrt")"), HasSubstr("7.pbrt:1: includes are nested more than 64 deep"));

    scratch.write("0.pbrt", repeated(10'000, R"(Shape "sphere" )"));
    EXPECT_THAT(outcome(R"(Include "15.pbrt")"),
                HasSubstr("11.pbrt:1: repeated includes come to more than 16,777,216 shapes"));
    scratch.write("0.pbrt", repeated(10'000, "Scale 1 1 1.00 "));
    EXPECT_THAT(outcome(R"(Include "15.pbrt")"),
                HasSubstr("13.pbrt:1: repeated includes come to more than 1.0 GiB of text"));
}

TEST_F(PbrtLimits, AHugeNameIsNotCopiedToEveryInstance) {
    const std::string text = fmt::format(R"(ObjectBegin "{0}" {1} ObjectEnd ObjectInstance "{0}")", huge_name,
                                         repeated(2000, R"(Shape "sphere" )"));
    EXPECT_EQ(refusal_under_caps([&] { world(text); }), "no error");
    EXPECT_THAT(warnings.lines(), says_names_are_cut);
}

TEST_F(PbrtLimits, ALongerCycleOfIncludesIsNamedWhereItCloses) {
    scratch.write("a.pbrt", R"(Include "b.pbrt")");
    scratch.write("b.pbrt", "\nImport \"a.pbrt\"");
    EXPECT_THAT(outcome(R"(Include "a.pbrt")"), HasSubstr("b.pbrt:2: \"a.pbrt\" includes itself"));
}

TEST_F(PbrtLimits, GeneratedTrianglesAreAddedUpBeforeAnyIsMade) {
    const std::string twisted = R"(Shape "bilinearmesh" "point3 P" [0 0 0 1 0 0 0 1 0 1 1 1] "integer indices" [)" +
                                repeated(256, "0 1 2 3 ") + "]\n";
    EXPECT_THAT(outcome(repeated(20, "Shape \"loopsubdiv\" \"point3 P\" [0 0 0 1 0 0 0 1 0] \"integer levels\" 12\n")),
                AllOf(HasSubstr("scene.pbrt:17: "), too_many_triangles));
    EXPECT_THAT(outcome(repeated(5000, R"(Shape "sphere" "float phimax" 359.#1 )")), too_many_triangles);
    EXPECT_THAT(outcome(repeated(600, twisted)), too_many_triangles);
}

TEST_F(PbrtLimits, WhatPilesUpIsRefusedAtItsLine) {
    scratch.write("a.png", png_of(1, {{9, 9, 9, 255}}));
    const std::pair<std::string, std::string> cases[] = {
        {repeated(20'000, "AttributeBegin\n"), "scene.pbrt:10001: blocks are nested more than 10,000 deep"},
        {repeated(20'000, "Attribute \"shape\" \"float a#\" 1\n"), "scene.pbrt:257: Attribute sets more than 256"},
        {repeated(1000, "LightSource \"infinite\" \"string filename\" \"a.png\"\n"),
         "scene.pbrt:17: LightSource \"infinite\" is one of more than 16"},
        {repeated(5000, "Texture \"#\" \"float\" \"scale\" \"texture tex\" \"@\"\n") +
             R"(Shape "sphere" "texture alpha" "0")",
         "scene.pbrt:32: the texture \"32\" uses itself, or lies more than 32 deep"},
        {repeated(5000, "MakeNamedMaterial \"#\" \"string type\" \"mix\" \"string materials\" [\"@\" \"@\"]\n") +
             R"(NamedMaterial "0" Shape "sphere")",
         "scene.pbrt:17: Material \"mix\" mixes itself, or lies more than 16 deep"},
        {R"(ObjectBegin "a" )" + repeated(5000, R"(Shape "sphere" )") + "ObjectEnd " +
             repeated(5000, "ObjectInstance \"a\"\n"),
         "scene.pbrt:3356: the instances hold more than 2^24 shapes"},
    };
    for (const auto& [text, message] : cases) EXPECT_THAT(outcome(text), HasSubstr(message));
}

TEST_F(PbrtLimits, EqualCopiesOfAnImageAreSharedAndOthersCounted) {
    scratch.write("a.pfm", "Pf\n1024 1024\n-1\n" + std::string(4 << 20, '\0'));
    const auto scaled_by = [](const std::string& scale) {
        return repeated(3000, R"(Texture "#" "spectrum" "imagemap" "string filename" "a.pfm" "float scale" )" + scale +
                                  R"( Material "diffuse" "texture reflectance" "#" Shape "sphere")"
                                  "\n");
    };
    EXPECT_EQ(outcome(scaled_by("2")), "no error");
    EXPECT_EQ(scene.images.size(), 2);
    EXPECT_THAT(outcome(scaled_by("@.5")),
                AllOf(HasSubstr("scene.pbrt:2049: "), HasSubstr("copies of images come to more than 32.0 GiB")));
}

TEST_F(PbrtLimits, WhatIsWithinThemMustStillFitInMemory) {
#ifdef TINTYPE_SANITIZE
    GTEST_SKIP() << "with AddressSanitizer, the cap on memory is not one that the importer can see";
#endif
    scratch.write("a.pfm", "Pf\n1024 1024\n-1\n" + std::string(4 << 20, '\0'));
    EXPECT_THAT(outcome(repeated(1000, R"(Texture "#" "spectrum" "imagemap" "string filename" "a.pfm" "float scale" @.5
                                          Material "diffuse" "texture reflectance" "#" Shape "sphere" )")),
                HasSubstr("copies of images would take 15.6 GiB, and there is"));
    EXPECT_THAT(outcome(repeated(15, "Shape \"loopsubdiv\" \"point3 P\" [0 0 0 1 0 0 0 1 0] \"integer levels\" 12\n")),
                HasSubstr("scene.pbrt:15: the scene's meshes would take 5.6 GiB or more"));
}

class MitsubaLimits : public MitsubaTest {
protected:
    std::string outcome(const std::string& body) {
        return refusal_under_caps([&] { import(body); });
    }
};

TEST_F(MitsubaLimits, WhatPilesUpIsRefusedAtItsLine) {
    scratch.write("long.xml", "<scene><!--" + std::string(1 << 20, ' ') + "--></scene>");
    scratch.write("short.xml", "<scene/>");
    for (int i = 0; i < 70; ++i) {
        scratch.write(fmt::format("{}.xml", i), fmt::format("<scene><include filename='{}.xml'/></scene>", i + 1));
    }
    const std::pair<std::string, std::string> cases[] = {
        {repeated(5000, "<include filename='long.xml'/>\n"),
         "scene.xml:18: repeated includes come to more than 16.0 MiB"},
        {repeated(20'000, "<include filename='short.xml'/>\n"),
         "scene.xml:10002: the scene has more than 10000 includes"},
        {"<include filename='0.xml'/>", "nested more than 64 deep"},
        {repeated(5000, "<path value='#'/>\n"), "scene.xml:257: the search path has more than 256 folders"},
        {"<default name='a' value='" + std::string(65'000, 'x') + "'/>" +
             repeated(20'000, "<string name='b' value='$a'/>\n"),
         "scene.xml:4131: the parameters expand to more than 256.0 MiB in all"},
    };
    for (const auto& [body, message] : cases) EXPECT_THAT(outcome(body), HasSubstr(message));
}

TEST_F(MitsubaLimits, AHugeNameIsNotCopiedToEveryInstance) {
    const std::string body = "<shape type='shapegroup' id='g'><shape type='sphere' id='" + huge_name + "'/></shape>" +
                             repeated(2000, "<shape type='instance'><ref id='g'/></shape>");
    EXPECT_EQ(refusal_under_caps([&] { import(body); }), "no error");
    EXPECT_THAT(warnings.lines(), says_names_are_cut);
}

TEST_F(MitsubaLimits, BlendsUnderManyMapsDoNotMultiplyWithoutEnd) {
    // A tree of blends over 64 leaves, each of which is made of `leaf`.
    const auto tree = [](const std::string& id, const std::string& leaf) {
        std::string text = leaf;
        for (int level = 0; level < 6; ++level) text = fmt::format("<bsdf type='blendbsdf'>{0}{0}</bsdf>", text);
        return fmt::format("<bsdf type='twosided' id='{}'>{}</bsdf>", id, text);
    };
    const std::string body = tree("plain", "<bsdf type='diffuse'/>") +
                             tree("bumped", "<bsdf type='bumpmap'><texture type='uniform'/><ref id='plain'/></bsdf>") +
                             tree("mapped", "<bsdf type='normalmap'><ref id='bumped'/></bsdf>") +
                             "<shape type='cube'><ref id='mapped'/></shape>";
    EXPECT_THAT(outcome(body), HasSubstr("scene.xml:2: blended BSDFs expand to more than 100000 materials"));
}

TEST_F(MitsubaLimits, StretchedCopiesOfAMeshAreAddedUpBeforeAnyIsMade) {
    scratch.write("a.obj", "v 0 0 0\nv 1 0 0\nv 0 1 0\n" + repeated(100'000, "f 1 2 3\n"));
    const std::string shape =
        "<shape type='obj'><string name='filename' value='a.obj'/><transform name='to_world'><scale "
        "y='@.5'/></transform></shape>\n";
    EXPECT_THAT(outcome(repeated(3000, shape)), AllOf(HasSubstr("scene.xml:2686: "), too_many_triangles));
}

}  // namespace
}  // namespace tintype::test
