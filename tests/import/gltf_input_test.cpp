#include <fmt/core.h>

#include <limits>
#include <random>

#include "gltf_fixture.h"
#include "scene/geometry/measure.h"

namespace tintype::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

/// What the renderer takes on trust.
void expect_sound(const Scene& scene) {
    for (const Mesh& mesh : scene.meshes) {
        const size_t count = mesh.positions.size();
        EXPECT_TRUE(
            std::ranges::all_of(mesh.triangles, [&](glm::uvec3 t) { return std::max({t.x, t.y, t.z}) < count; }));
        EXPECT_TRUE(std::ranges::all_of(mesh.positions, [](glm::vec3 p) { return std::isfinite(p.x + p.y + p.z); }));
        EXPECT_THAT((std::array{mesh.normals.size(), mesh.tangents.size(), mesh.colors.size(), mesh.uvs[0].size()}),
                    testing::Each(testing::AnyOf(0, count)));
    }
    for (const Object& object : scene.objects) {
        EXPECT_LT(object.mesh, scene.meshes.size());
        EXPECT_LT(object.material, scene.materials.size());
        EXPECT_TRUE(std::isnormal(glm::determinant(object.to_world)));
    }
}

class GltfMeshopt : public GltfTest {
protected:
    /// Shows the triangle, morphed by the three vectors of `stream`, and by nothing in the fallback.
    void show_compressed(const std::string& stream) {
        const size_t offset = file.buffer().size();
        file.add_view(stream);
        const size_t view = file.add_view(
            std::string(36, '\0'),
            fmt::format("'extensions':{{'KHR_meshopt_compression':{{'buffer':0,'byteOffset':{},'byteLength':{},"
                        "'mode':'ATTRIBUTES','byteStride':12,'count':3}}}}",
                        offset, stream.size()));
        file.add("accessors", fmt::format("'bufferView':{},'type':'VEC3','componentType':5126,'count':3", view));
        show("'attributes':{'POSITION':0},'targets':[{'POSITION':1}]", "'weights':[1]");
        file.set("extensionsUsed", "['KHR_meshopt_compression']");
    }
    void require() { file.set("extensionsRequired", "['KHR_meshopt_compression']"); }
};

TEST_F(GltfMeshopt, TheKhrFormIsDecoded) {
    // Each of the 12 byte channels has a header that says "no change", and the tail ends with the first vertex.
    show_compressed('\xa0' + std::string(12 + 20, '\0') + bytes_of<float>({1, 2, 3}));
    require();
    EXPECT_THAT(world_position(load(), 0, 1), is_at(2, 2, 3));
    EXPECT_THAT(warnings.lines(), testing::IsEmpty());
}

TEST_F(GltfMeshopt, Version1IsDecoded) {
    // Only the top byte of x changes: literally, by a zigzag 2 in the second vertex, which makes 1.0 into 4.0.
    const std::string block("\xea\xaa\xaa\0\2\0", 6), modes(3, '\0');
    show_compressed('\xa1' + block + std::string(9, '\0') + bytes_of<float>({1, 2, 3}) + modes);
    const Scene scene = load();
    EXPECT_THAT(world_position(scene, 0, 0), is_at(1, 2, 3));
    EXPECT_THAT(world_position(scene, 0, 1), is_at(5, 2, 3));
}

TEST_F(GltfMeshopt, Version1WithBytesLeftOverIsDamaged) {
    show_compressed("\xa1\xaa\xaa\xaa" + std::string(25, '\0'));
    EXPECT_THAT(error(), HasSubstr("the compressed data is damaged"));
}

using GltfBadInput = GltfTest;

TEST_F(GltfBadInput, EachFaultIsNamedAtItsPlace) {
    file.add_accessor<uint8_t>("SCALAR", {0, 1, 2});
    file.add_accessor("VEC3", {0, 0, 1, 0, 0, 1, 0, 0, 1});
    show("'attributes':{'POSITION':0,'NORMAL':2},'indices':1,'mode':4");
    file.add("nodes", "'children':[0],'scale':[1,1,1],'camera':0");
    file.add("cameras", "'type':'perspective','perspective':{'yfov':1}");
    scratch.write("a.bin", file.buffer());
    const std::string good = file.json("a.bin");
    ASSERT_EQ(load("a.gltf", good).objects.size(), 1);

    struct Fault {
        std::string right, wrong, message;
    };
    const std::vector<Fault> faults{
        {"'2.0'", "'1.0'", "a.gltf: asset.version: glTF 1.0 is not supported"},
        {"'asset'", "'other'", "this is not glTF"},
        {"'mesh':0", "'mesh':7", "nodes[0].mesh: index 7 is out of range: the file has 1 meshes"},
        {"'mesh':0", "'mesh':-1", "nodes[0].mesh: -1 is not a count or an index"},
        {"'mesh':0", "'mesh':'0'", "nodes[0].mesh: expected a number, found a JSON string"},
        {"'children':[0]", "'children':[0,1]", "nodes[1]: the node is its own ancestor"},
        {"'children':[0]", "'children':[0,0]", "children[1]: node 0 is already a child of node 1"},
        {"[1,1,1]", "[1,1]", "nodes[1].scale: expected 3 numbers, found 2"},
        {"[1,1,1]", "[1,1,1e300]", "nodes[1]: the transform reaches beyond"},
        {"[1,1,1]", "[1,1,1e999]", "a.gltf:7: this is not valid JSON: number overflow"},
        {"[1,1,1]", "[1,1,NaN]", "a.gltf:7: this is not valid JSON at column 61"},
        {"[1,1,1]", "[1,1,-Infinity]", "replace NaN and Infinity with finite numbers"},
        {"'scale':[1,1,1]", "'matrix':[1,0,0,5,0,1,0,0,0,0,1,0,0,0,0,1]", "column by column"},
        {"'yfov':1", "'yfov':45", "perspective.yfov: a field of view of 45 is out of range; use radians"},
        {"'yfov':1", "'yfov':1e-300", "a field of view of 1e-300 is out of range"},
        {"'yfov':1", "'yfov':1,'aspectRatio':1e300", "perspective: an aspect ratio of 1e+300 is out of range"},
        {"'mode':4", "'mode':9", "there is no primitive mode 9"},
        {"'NORMAL':2", "'NORMAL':1", "accessors[1].type: expected VEC3"},
        {"'componentType':5121", "'componentType':5126", "component type 5126 is not allowed here"},
        {"'count':3", "'count':2", "indices: index 2 is out of range: there are 2 vertices"},
        {"'count':3}]", "'count':2}]", "attributes.NORMAL: there are 2 values for 3 vertices"},
        {"'count':3", "'count':4000000000000",
         "accessors[0]: the count is 4000000000000, but the buffer view has room for 3"},
        {"'bufferView':0,'type':'VEC3','componentType':5126,'count':3", "'type':'VEC3','count':4000000000",
         "the limit"},
        {"'byteLength':36", "'byteLength':36,'byteStride':4", "a stride of 4 cannot hold elements of 12 bytes"},
        {"'byteOffset':0", "'byteOffset':70", "bufferViews[0]: the view ends at byte 106, but buffers[0] has only 76"},
        {"a.bin", "lost.bin", "buffers[0].uri: the buffer \"lost.bin\" is missing"},
        {"a.bin", "data:;base64,AA*A", "not valid base64"},
        {"'asset'", "'extensionsRequired':['EXT_new_codec'],'asset'", "cannot be read without EXT_new_codec"},
        {"'mode':4", "'extensions':{'KHR_draco_mesh_compression':{'bufferView':0}}", "the Draco data is damaged"},
        {"'byteLength':36",
         "'extensions':{'EXT_meshopt_compression':{'buffer':0,'byteLength':36,'mode':'ATTRIBUTES','byteStride':12,'"
         "count':3}}",
         "the compressed data is damaged"},
        {"'byteLength':36",
         "'extensions':{'EXT_meshopt_compression':{'buffer':0,'byteLength':36,'mode':'INDICES','byteStride':4,'count':"
         "1e9}}",
         "36 compressed bytes cannot expand to 4000000000"},
    };
    for (Fault fault : faults) {
        std::ranges::replace(fault.right, '\'', '"');
        std::ranges::replace(fault.wrong, '\'', '"');
        std::string text = good;
        text.replace(text.find(fault.right), fault.right.size(), fault.wrong);
        EXPECT_THAT(error_from([&] { load("a.gltf", text); }), HasSubstr(fault.message));
    }
}

TEST_F(GltfBadInput, DecimalCommasThatLeaveAValidArrayAreNamed) {
    file.add("materials", "'emissiveFactor':[1,0,5,0]");
    show("'attributes':{'POSITION':0},'targets':[{'POSITION':0}],'material':0", "'weights':[0,5]");
    load();
    EXPECT_THAT(warnings.lines(), ElementsAre(HasSubstr("emissiveFactor: a colour has a fourth number"),
                                              HasSubstr("more weights than morph targets")));
    EXPECT_THAT(warnings.lines(), testing::Each(HasSubstr("write decimals with a point")));
}

TEST_F(GltfBadInput, AFileCutAnywhereIsAnError) {
    show();
    const std::string whole = file.glb();
    for (size_t size = 0; size < whole.size(); ++size) {
        EXPECT_THAT(error_from([&] { load("cut.glb", whole.substr(0, size)); }),
                    HasSubstr(size < 4 ? "not valid JSON" : "cut short"));
    }
}

TEST_F(GltfBadInput, AnEmptyFileIsAnErrorAndNoTrianglesAWarning) {
    EXPECT_THAT(error(), HasSubstr("the file has no meshes"));
    show("'attributes':{}");
    EXPECT_TRUE(load().objects.empty());
    EXPECT_THAT(warnings.lines(), ElementsAre(HasSubstr("no POSITION"), HasSubstr("no triangles")));
}

TEST_F(GltfBadInput, NumbersThatAreNotFiniteCostOnlyTheirTriangles) {
    constexpr float nan = std::numeric_limits<float>::quiet_NaN();
    file.add_accessor("VEC3", {0, 0, 0, 1, 0, 0, 0, 1, 0, nan, 0, 0});
    file.add_accessor("VEC3", {nan, nan, nan, 0, 0, 1, 0, 0, 1, 0, 0, 1});
    show("'attributes':{'POSITION':1,'NORMAL':2},'mode':5");
    const Scene scene = load();
    expect_sound(scene);
    EXPECT_EQ(count_triangles(scene), 1);
    EXPECT_EQ(scene.meshes.at(0).normals.at(0), glm::vec3(0));
    EXPECT_THAT(warnings.lines(), ElementsAre(HasSubstr("NORMAL"), HasSubstr("position that is not finite")));
}

TEST_F(GltfBadInput, DepthNeedsNoStack) {
    constexpr int depth = 50'000;
    show();
    for (int i = 0; i < depth; ++i) file.add("nodes", fmt::format("'children':[{}],'translation':[1,0,0]", i));
    file.set("extras", std::string(10 * depth, '[') + std::string(10 * depth, ']'));
    EXPECT_THAT(world_position(load(), 0, 0), is_at(depth, 0, 0));
}

TEST_F(GltfBadInput, ChangedDigitsAndDataGiveASoundSceneOrAnError) {
    file.add_accessor("VEC4", {0, 0, 0, 1, 0, 1, 0, 0, 1, 0, 0, 0});
    file.add_accessor<uint16_t>("SCALAR", {0, 1, 2});
    file.add_accessor("VEC2", {0, 0, 1, 0, 0, 1});
    file.add_texture(png_of(1, {{128, 128, 255, 255}}));
    file.add("materials", "'normalTexture':{'index':0,'texCoord':0}");
    file.add("skins", "'joints':[1,0]");
    file.add("animations",
             "'samplers':[{'input':2,'output':1}],'channels':[{'sampler':0,'target':{'node':1,'path':'rotation'}}]");
    show(
        "'attributes':{'POSITION':0,'NORMAL':0,'TEXCOORD_0':3,'JOINTS_0':1,'WEIGHTS_0':1},'indices':2,'material':0,"
        "'mode':4,'targets':[{'POSITION':0}]",
        "'skin':0,'weights':[1]");
    file.add("nodes", "'children':[0],'mesh':0,'scale':[1,1,1]");
    const std::string good = file.glb();

    std::mt19937 random(7);
    int loaded = 0, refused = 0;
    while (loaded + refused < 1000) {
        std::string bytes = good;
        const size_t at = random() % bytes.size();
        const bool in_data = at >= bytes.size() - file.buffer().size();
        if (!in_data && (bytes[at] < '0' || bytes[at] > '9')) continue;
        bytes[at] = static_cast<char>(in_data ? random() : '0' + random() % 10);
        const auto attempt = [&] { expect_sound(load("a.glb", bytes, {.frame_time = 0.5})); };
        ++(error_from(attempt) == "no error" ? loaded : refused);
    }
    EXPECT_GT(loaded, 100);
    EXPECT_GT(refused, 100);
}

TEST_F(GltfTest, ANullWhereANumberBelongsIsNamed) {
    show("'attributes':{'POSITION':0},'material':0");
    for (const std::string members :
         {"'baseColorFactor':[1,null,0,1]", "'baseColorFactor':[1,1,0,null]", "'baseColorFactor':null",
          "'roughnessFactor':null", "'extensions':{'a':{'b':null}}"}) {
        GltfWriter with_null = file;
        with_null.add("materials", "'pbrMetallicRoughness':{" + members + "}");
        load("model.glb", with_null.glb());
        EXPECT_THAT(warnings.lines(), testing::ElementsAre(testing::HasSubstr("null is not a"))) << members;
    }
    file.add("materials", "'name':null,'normalTexture':null,'extras':{'a':null}");
    load("model.glb", file.glb());
    EXPECT_THAT(warnings.lines(), testing::IsEmpty());
}

TEST_F(GltfTest, AFileThatNeedsALaterVersionIsNamed) {
    show();
    file.set("asset", "{'version':'2.1','minVersion':'2.0'}");
    load();
    EXPECT_TRUE(warnings.empty());
    file.set("asset", "{'version':'2.1','minVersion':'2.1'}");
    load();
    EXPECT_THAT(warnings.lines(),
                testing::ElementsAre(testing::HasSubstr("asset.minVersion: the file needs glTF 2.1")));
}

TEST_F(GltfTest, CesiumsCentreMovesTheWholeModel) {
    show();
    file.set("extensionsRequired", "['CESIUM_RTC']");
    file.set("extensions", "{'CESIUM_RTC':{'center':[412000.25,5310000.5,30]}}");
    EXPECT_THAT(world_position(load(), 0, 1), is_at(412001.25, 30, -5310000.5));
    EXPECT_TRUE(warnings.empty());
}

class GltfCorpus : public testing::Test {
protected:
    void SetUp() override {
        if (!corpus_path("gltf")) GTEST_SKIP() << "the sample data is not there";
    }

    static Scene load(const std::filesystem::path& name, const ImportOptions& options = {}) {
        Warnings warnings;
        return import_scene(*corpus_path("gltf") / name, options, warnings);
    }
};

TEST_F(GltfCorpus, EveryModelLoadsWithOnlyTheWarningsItShouldHave) {
    int models = 0;
    for (const auto& entry : std::filesystem::recursive_directory_iterator(*corpus_path("gltf"))) {
        if (entry.path().extension() != ".gltf" && entry.path().extension() != ".glb") continue;
        SCOPED_TRACE(entry.path().string());
        Warnings warnings;
        const Scene scene = import_scene(entry.path(), {.frame_time = 0.5}, warnings);
        expect_sound(scene);
        EXPECT_THAT(warnings.lines(), testing::Each(testing::ContainsRegex("is not played")));
        ++models;
    }
    EXPECT_GT(models, 0);
}

TEST_F(GltfCorpus, CompressedModelsMatchTheirOriginals) {
    for (const auto& [original, compressed] :
         {std::pair("IridescenceSuzanne/glTF-Binary/IridescenceSuzanne.glb",
                    "IridescenceSuzanne/derived-draco/IridescenceSuzanne.glb"),
          {"IridescenceSuzanne/glTF-Binary/IridescenceSuzanne.glb",
           "IridescenceSuzanne/derived-meshopt/IridescenceSuzanne.glb"},
          {"RiggedFigure/glTF-Binary/RiggedFigure.glb", "RiggedFigure/glTF-Draco/RiggedFigure.gltf"},
          {"AnimatedMorphCube/glTF-Binary/AnimatedMorphCube.glb",
           "AnimatedMorphCube/glTF-Quantized/AnimatedMorphCube.gltf"}}) {
        SCOPED_TRACE(compressed);
        const Scene a = load(original, {.frame_time = 1}), b = load(compressed, {.frame_time = 1});
        EXPECT_EQ(count_triangles(a), count_triangles(b));
        const Bounds expected = bounds_of(a), found = bounds_of(b);
        EXPECT_LT(glm::distance(expected.lower, found.lower), 0.01 * expected.radius());
        EXPECT_LT(glm::distance(expected.upper, found.upper), 0.01 * expected.radius());
    }
}

TEST_F(GltfCorpus, WebpTexturesHaveTheColoursOfTheirOriginals) {
    const auto mean_base_color = [](const Scene& scene) {
        const FloatImage image = to_float(scene.images.at(0), false);
        glm::dvec4 sum(0);
        for (const glm::vec4 texel : image.pixels) sum += texel;
        return sum / static_cast<double>(image.pixels.size());
    };
    EXPECT_LT(glm::distance(mean_base_color(load("Suzanne/glTF/Suzanne.gltf")),
                            mean_base_color(load("Suzanne/derived-webp/Suzanne.glb"))),
              0.01);
}

}  // namespace
}  // namespace tintype::test
