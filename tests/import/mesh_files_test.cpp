#include <gmock/gmock.h>

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <cstdlib>
#include <glm/geometric.hpp>

#include "import/formats.h"
#include "support/files.h"

namespace tintype {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;

template <class Number>
std::string bytes_of(std::initializer_list<Number> numbers, bool big_endian = false) {
    std::string bytes;
    for (const Number number : numbers) {
        auto digits = std::bit_cast<std::array<char, sizeof(Number)>>(number);
        if (big_endian) std::ranges::reverse(digits);
        bytes.append(digits.data(), digits.size());
    }
    return bytes;
}

/// Twice the area, along the normal.
glm::vec3 area_vector(const Mesh& mesh) {
    glm::vec3 sum(0);
    for (const glm::uvec3 t : mesh.triangles) {
        sum += glm::cross(mesh.positions[t.y] - mesh.positions[t.x], mesh.positions[t.z] - mesh.positions[t.x]);
    }
    return sum;
}

class MeshFile : public ::testing::Test {
protected:
    Scene load(const std::string& name, const std::string& bytes) {
        return import_scene(scratch.write(name, bytes), {}, warnings);
    }
    Mesh mesh_of(const std::string& name, const std::string& bytes) { return load(name, bytes).meshes.at(0); }
    std::string error_of(const std::string& name, const std::string& bytes) {
        return test::error_from([&] { load(name, bytes); });
    }

    test::Scratch scratch;
    Warnings warnings;
};

using Ply = MeshFile;
using Stl = MeshFile;

const std::string xyz = "property float x\nproperty float y\nproperty float z\n";
const std::string index_list = "property list uchar int vertex_indices\n";

std::string ascii_triangle(const std::string& body) {
    return "ply\nformat ascii 1.0\nelement vertex 3\n" + xyz + "element face 1\n" + index_list + "end_header\n" + body;
}

TEST_F(Ply, ReadsAnyTypesInAnyOrderInEveryFormat) {
    const std::string header =
        " 1.0\ncomment faces first\nelement face 1\nproperty short flags\nproperty list ushort uint vertex_index\n"
        "element edge 1\nproperty list uchar float weights\n"
        "element vertex 3\nproperty double z\nproperty char x\nproperty float32 y\nend_header\n";
    const auto binary = [](bool big) {
        std::string body =
            bytes_of<uint16_t>({10, 3}, big) + bytes_of<uint32_t>({2, 0, 1}, big) + "\1" + bytes_of({9.0f}, big);
        for (const int i : {0, 1, 2}) {
            body += bytes_of({i * 0.25}, big) + bytes_of({static_cast<int8_t>(-i)}) + bytes_of({i * 1.5f * i}, big);
        }
        return body;
    };
    for (const std::string& file : {"ply\nformat ascii" + header + "10 3 2 0 1\n1 9\n0 0 0\n.25 -1 1.5\n5e-1 -2 +6",
                                    "ply\nformat binary_little_endian" + header + binary(false),
                                    "ply\nformat binary_big_endian" + header + binary(true)}) {
        const Mesh mesh = mesh_of("a.ply", file);
        EXPECT_THAT(mesh.positions, ElementsAre(glm::vec3(0), glm::vec3(-1, 1.5, 0.25), glm::vec3(-2, 6, 0.5)));
        EXPECT_THAT(mesh.triangles, ElementsAre(glm::uvec3(2, 0, 1)));
    }
    EXPECT_TRUE(warnings.empty());
}

TEST_F(Ply, TakesAByteOrderMarkWindowsLineEndsAndGzip) {
    std::string file = "\xef\xbb\xbf";
    for (const char letter : ascii_triangle("0 0 0\n1\t0 0 \n\n0 1 0\n3 0 1 2")) {
        file += letter == '\n' ? "\r\n" : std::string(1, letter);
    }
    EXPECT_EQ(area_vector(mesh_of("A.PLY", file)), glm::vec3(0, 0, 1));
    ASSERT_EQ(std::system(("gzip '" + (scratch / "A.PLY").string() + "'").c_str()), 0);
    EXPECT_EQ(area_vector(read_ply_mesh(scratch / "A.PLY.gz", warnings)), glm::vec3(0, 0, 1));

    std::filesystem::resize_file(scratch / "A.PLY.gz", 40);
    EXPECT_THAT(test::error_from([&] { read_ply_mesh(scratch / "A.PLY.gz", warnings); }), HasSubstr("cut short"));
}

TEST_F(Ply, FindsABinaryBodyWhateverEndsTheLinesOfItsHeader) {
    const float starts_with_line_feed = std::bit_cast<float>(0x3f80000aU);
    const std::string body =
        bytes_of({starts_with_line_feed, 0.0f, 0.0f, 2.0f, 0.0f, 0.0f, 1.0f, 1.0f, 0.0f}) + "\3" + bytes_of({0, 1, 2});
    const std::string header =
        "ply\nformat binary_little_endian 1.0\nelement vertex 3\n" + xyz + "element face 1\n" + index_list;
    for (const auto& [usual, last] : {std::pair("\n", "\r\n"),
                                      {"\r\n", "\n"},
                                      {"\r\n", "\r\n"},
                                      {"\r", "\r"},
                                      {"\n", "\r"},
                                      {"\r", "\r\n"},
                                      {"\r\r\n", "\r\r\n"}}) {
        std::string file;
        for (const char letter : header) {
            file += letter == '\n' ? usual : std::string(1, letter);
        }
        EXPECT_EQ(mesh_of("a.ply", file.append("end_header").append(last).append(body)).positions.at(0).x,
                  starts_with_line_feed);
    }
    EXPECT_TRUE(warnings.empty());
}

TEST_F(Ply, SkipsValuesThatTheHeaderDoesNotDeclare) {
    EXPECT_EQ(area_vector(mesh_of("a.ply", ascii_triangle("0 0 0 9\n1 0 0 9\n0 1 0 9\n3 0 1 2 9 9"))),
              glm::vec3(0, 0, 1));
    EXPECT_THAT(warnings.lines(), ElementsAre(HasSubstr("does not declare")));
}

TEST_F(Ply, TriangulatesConcaveFacesAndStrips) {
    const std::string vertices = "ply\nformat ascii 1.0\nelement vertex 6\n" + xyz;
    const Mesh corner = mesh_of("l.ply", vertices + "element face 1\n" + index_list +
                                             "end_header\n2 1 0\n1 1 0\n1 2 0\n0 2 0\n0 0 0\n2 0 0\n6 0 1 2 3 4 5\n");
    for (const glm::uvec3 t : corner.triangles) EXPECT_GE(area_vector({corner.positions, {t}}).z, 0);
    EXPECT_EQ(area_vector(corner), glm::vec3(0, 0, 6));

    const Mesh strips =
        mesh_of("s.ply", vertices + "element tristrips 1\nproperty list int int vertex_indices\n" +
                             "end_header\n0 1 0\n0 0 0\n1 1 0\n1 0 0\n2 1 0\n2 0 0\n9 0 1 2 3 -1 2 3 4 5\n");
    EXPECT_EQ(strips.triangles.size(), 4);
    EXPECT_EQ(area_vector(strips), glm::vec3(0, 0, 4));
}

TEST_F(Ply, KeepsAttributesAndDecodesByteColours) {
    const std::string row = " 0 0 2 0.25 0.75 255 128 0\n";
    const Scene scene =
        load("a.ply", "ply\nformat ascii 1.0\nelement vertex 3\n" + xyz +
                          "property float nx\nproperty float ny\nproperty float nz\nproperty float s\n"
                          "property float t\nproperty uchar red\nproperty uchar green\nproperty uchar blue\n"
                          "element face 1\n" +
                          index_list + "end_header\n0 0 0" + row + "1 0 0" + row + "0 1 0" + row + "3 0 1 2");
    const Mesh& mesh = scene.meshes.at(0);
    EXPECT_EQ(mesh.normals.at(2), glm::vec3(0, 0, 2));
    EXPECT_EQ(mesh.uvs[0].at(2), glm::vec2(0.25, 0.75));
    EXPECT_LT(glm::distance(mesh.colors.at(2), glm::vec4(1, 0.2159, 0, 1)), 1e-4);
    EXPECT_TRUE(
        std::holds_alternative<VertexColorTexture>(scene.textures.at(scene.materials.at(0).lobes.at(0).color.texture)));
}

TEST_F(Ply, FacesKeepTheirOwnColoursAndUvs) {
    const Mesh mesh =
        mesh_of("a.ply", "ply\nformat ascii 1.0\nelement vertex 4\n" + xyz + "element face 2\n" + index_list +
                             "property list uchar float texcoord\nproperty float red\nproperty float green\n"
                             "property float blue\nend_header\n0 0 0\n1 0 0\n1 1 0\n0 1 0\n"
                             "3 0 1 2 6 0 0 1 0 1 1 0.5 0 0\n3 0 2 3 6 7 8 1 1 0 1 0 0 0.25\n");
    EXPECT_EQ(mesh.colors.at(mesh.triangles.at(0).x), glm::vec4(0.5, 0, 0, 1));
    EXPECT_EQ(mesh.colors.at(mesh.triangles.at(1).x), glm::vec4(0, 0, 0.25, 1));
    EXPECT_EQ(mesh.uvs[0].at(mesh.triangles.at(1).x), glm::vec2(7, 8));
}

TEST_F(Ply, FacesThatFollowStripsKeepTheirColours) {
    const Mesh mesh = mesh_of("a.ply", "ply\nformat ascii 1.0\nelement vertex 3\n" + xyz + "element tristrips 1\n" +
                                           index_list + "element face 1\n" + index_list +
                                           "property float r\nproperty float g\nproperty float b\nend_header\n0 0 0\n1 "
                                           "0 0\n1 1 0\n3 0 1 2\n3 0 1 2 1 0 0\n");
    EXPECT_EQ(mesh.colors.at(mesh.triangles.at(0).x), glm::vec4(1));
    EXPECT_EQ(mesh.colors.at(mesh.triangles.at(1).x), glm::vec4(1, 0, 0, 1));
}

TEST_F(Ply, ASurveyFarFromTheOriginKeepsItsMillimetres) {
    const Scene scene = load("a.ply", ascii_triangle("5000000 0 0\n5000000.001 0 0\n5000000 0.001 0\n3 0 1 2"));
    EXPECT_NEAR(area_vector(scene.meshes.at(0)).z, 1e-6, 1e-9);
    EXPECT_NEAR(scene.objects.at(0).to_world[3].x, 5e6, 1);
}

TEST_F(Ply, BadFilesNameThePlaceAndTheCause) {
    const std::string points = "0 0 0\n1 0 0\n0 1 0\n";
    const std::string binary = "ply\nformat binary_little_endian 1.0\nelement vertex ";
    const std::pair<std::string, std::string> cases[] = {
        {"<html>", "not a PLY file"},
        {"ply\nformat ascii 1.0\nelement vertex 1\n", "no end_header"},
        {"ply\nformat ascii 1.0\nelement vertex 1\nproperty real x\n", "a.ply:4: \"real\" is not a PLY type"},
        {"ply\nformat ascii 1.0\nelement vertex 0\n" + xyz + "end_header\n", "the file is empty"},
        {ascii_triangle(points + "3 0 1 3"), "face 0: there is no vertex 3"},
        {ascii_triangle(points + "3 0 1 -1"), "a.ply:13: -1 is not a vertex index"},
        {ascii_triangle(points + "3 0 1"), "ends too soon"},
        {ascii_triangle("0 0 0\nnan 0 0\n0 1 0\n3 0 1 2"), "a.ply:11: a position is not finite"},
        {ascii_triangle("0 0 0\n1,5 0 0\n0 1 0\n3 0 1 2"), "decimal comma"},
        {binary + "2000000000\n" + xyz + "end_header\n0123", "too short for \"element vertex 2000000000\""},
        {binary + "0\n" + xyz + "element face 1\nproperty list uint int vertex_indices\nend_header\n\xff\xff\xff\xff",
         "face 0: the file ends too soon"},
    };
    for (const auto& [file, message] : cases) EXPECT_THAT(error_of("a.ply", file), HasSubstr(message));
}

std::string binary_stl(std::string title, uint32_t count, uint16_t word = 0, float x = 2) {
    title.resize(80, ' ');
    return title + bytes_of({count}) + bytes_of<float>({0, 0, 0, 0, 0, 0, x, 0, 0, 0, 1, 0}) + bytes_of({word});
}

const std::string facet =
    "facet normal nan 0 0\nouter loop\nvertex 0 0 0\nVERTEX 2e0 0 0\nvertex 0 1 0\nendloop\nendfacet\n";

TEST_F(Stl, TellsBinaryFromTextWhateverTheTitle) {
    for (const std::string& file : {binary_stl("made by hand", 1), binary_stl("solid part", 1), binary_stl("solid", 0),
                                    "solid my vertex part\r\n" + facet + "endsolid my vertex part"}) {
        const Mesh mesh = mesh_of("a.STL", file);
        EXPECT_EQ(area_vector(mesh), glm::vec3(0, 0, 2));
        EXPECT_TRUE(mesh.colors.empty());
    }
    EXPECT_EQ(mesh_of("a.stl", "solid a\n" + facet + "endsolid\nsolid b\n" + facet + "endsolid\n").triangles.size(), 2);
    EXPECT_TRUE(warnings.empty());
}

TEST_F(Stl, ReadsBothConventionsForColour) {
    const std::string magics = std::string("COLOR=") + bytes_of<uint8_t>({0, 255, 0, 255});
    EXPECT_EQ(mesh_of("a.stl", binary_stl("VisCAM", 1, 0x8000 | 31)).colors.at(0), glm::vec4(0, 0, 1, 1));
    EXPECT_EQ(mesh_of("a.stl", binary_stl(magics, 1, 31)).colors.at(0), glm::vec4(1, 0, 0, 1));
    EXPECT_EQ(mesh_of("a.stl", binary_stl(magics, 1, 0x8000)).colors.at(0), glm::vec4(0, 1, 0, 1));
}

TEST_F(Stl, WarnsOfAGuessAndOfHalfATriangle) {
    load("a.stl",
         "solid\nouter loop vertex 0 0 0 vertex 4 3 0 vertex 4 0 0 vertex 0 1 0 vertex -1 .5 0 endloop endsolid");
    load("a.stl", binary_stl("streamed", 0) + "half");
    EXPECT_THAT(warnings.lines(), ElementsAre(HasSubstr("crosses itself"), HasSubstr("may be cut short")));
}

TEST_F(Stl, BadFilesNameThePlaceAndTheCause) {
    const std::pair<std::string, std::string> cases[] = {
        {"solid\nendsolid", "no triangles"},
        {binary_stl("solid", 1000), "promises 1000 triangles but the file holds 1"},
        {binary_stl("", 1, 0, NAN), "triangle 0: a position is not finite"},
        {"solid\nfacet normal 0 0 1\nouter loop\nvertex 0 0 0\nvertex 1", "ends inside a facet"},
        {"solid\nfacet normal 0 0 1\nouter loop\nvertex 0,5 0 0\n", "a.stl:4: \"0,5\" is not a coordinate"},
        {"<html>", "is not a word of STL"},
    };
    for (const auto& [file, message] : cases) EXPECT_THAT(error_of("a.stl", file), HasSubstr(message));
}

TEST(MeshCorpus, EveryPlyAndStlHasItsTriangles) {
    const auto folder = test::corpus_path("meshes");
    if (!folder) GTEST_SKIP() << "no sample data";
    const std::pair<const char*, size_t> files[] = {
        {"ply/assimp/Wuson.ply", 3732},
        {"ply/assimp/cube.ply", 12},
        {"ply/assimp/cube_binary.ply", 12},
        {"ply/assimp/float-color.ply", 1},
        {"ply/blender/cube_blender_uv.ply", 12},
        {"ply/blender/suzanne.ply", 968},
        {"ply/bunny/bunny.ply", 69451},
        {"ply/bunny_color/bunny_attribute_color.ply", 12000},
        {"ply/fuze/fuze.ply", 1000},
        {"ply/fuze/fuze_ascii.ply", 1000},
        {"ply/platonic_shelf/platonic_shelf.ply", 80},
        {"ply/platonic_shelf/platonic_shelf_ascii.ply", 80},
        {"ply/platonic_shelf/platonic_shelf_big_endian.ply", 80},
        {"stl/assimp/3DSMaxExport.STL", 2000},
        {"stl/assimp/Spider_ascii.stl", 1368},
        {"stl/assimp/Spider_binary.stl", 1368},
        {"stl/assimp/triangle_with_two_solids.stl", 2},
        {"stl/cad/20mm-xyz-cube.stl", 260},
        {"stl/cad/angle_block.STL", 704},
        {"stl/cad/featuretype.STL", 3476},
        {"stl/cad/teapot.stl", 894},
    };
    for (const auto& [name, triangles] : files) {
        Warnings warnings;
        EXPECT_EQ(import_scene(*folder / name, {}, warnings).meshes.at(0).triangles.size(), triangles) << name;
        EXPECT_EQ(warnings.lines().size(), std::string_view(name).ends_with("fuze_ascii.ply") ? 1 : 0) << name;
    }
}

}  // namespace
}  // namespace tintype
