#include <fmt/core.h>

#include <algorithm>
#include <functional>
#include <locale>

#include "core/scope_exit.h"
#include "core/text.h"
#include "native_support.h"

// OBJ, MTL, PLY, STL and TOML files as people save them. Each must give the scene that the clean file does.

namespace tintype::test {
namespace {

using namespace std::string_literals;
using testing::AllOf;
using testing::HasSubstr;

/// All that these formats can say, but for the names of materials.
std::string contents_of(const Scene& scene) {
    std::string text;
    const auto put = [&](const auto& vector) {
        for (int i = 0; i < vector.length(); ++i) text += fmt::format("{} ", vector[i]);
    };
    const auto put_all = [&](std::string_view title, const auto& vectors) {
        text += fmt::format("\n{}: ", title);
        std::ranges::for_each(vectors, put);
    };
    for (const Mesh& mesh : scene.meshes) {
        put_all("positions", mesh.positions);
        put_all("triangles", mesh.triangles);
        put_all("normals", mesh.normals);
        put_all("uvs", mesh.uvs[0]);
        put_all("colours", mesh.colors);
    }
    for (const Object& object : scene.objects) {
        text += fmt::format("\n{} of mesh {} and material {}: ", object.name, object.mesh, object.material);
        for (int column = 0; column < 4; ++column) put(object.to_world[column]);
    }
    for (const Material& material : scene.materials) {
        std::vector<Input> inputs{material.emission, material.opacity};
        for (const Lobe& lobe : material.lobes) inputs.insert(inputs.end(), {lobe.weight, lobe.color, lobe.roughness});
        for (const Input& input : inputs) put(glm::vec4(input.factor, input.texture));
    }
    for (const Texture& texture : scene.textures) {
        if (const auto* image = std::get_if<ImageTexture>(&texture)) put(image->mapping.transform * glm::vec3(1));
    }
    for (const Image& image : scene.images) put_all("texels", to_float(image, false).pixels);
    for (const Camera& camera : scene.cameras) put_all(camera.name, std::array{camera.eye, camera.target});
    return text;
}

/// The samples hold nothing beyond U+00FF.
std::string as_utf16(const std::string& text, bool big_endian) {
    std::string wide = big_endian ? "\xfe\xff" : "\xff\xfe";
    for (const char letter : replace_all(text, "é", "\xe9")) {
        wide += big_endian ? std::string{'\0', letter} : std::string{letter, '\0'};
    }
    return wide;
}

std::string upper_case(std::string text) {
    for (char& letter : text) letter = letter >= 'a' && letter <= 'z' ? static_cast<char>(letter - 'a' + 'A') : letter;
    return text;
}

struct Sample {
    const char* format;
    std::string text;
    std::string opened_as{};  // if not itself
};

void PrintTo(const Sample& sample, std::ostream* stream) { *stream << sample.format; }

const std::string textured_square =
    "v 0 0 0\nv 1.5 0 0\nv 1.5 1 0\nv 0 1 -0.25\nvt 0.5 1\nvn 0 0 1\nusemtl café\nf 1/1/1 2/1/1 3/1/1 4/1/1\n";

const std::array samples{
    Sample{"obj", "# 9\nmtllib 1.mtl\no 2\n" + textured_square},
    Sample{"mtl", "# 9\nnewmtl café\nKd 0.5 0.25 1\nKs 0.25 0 0\nNs 30\nd 0.75\nKe 1.5 1 1\nmap_Kd -s 2 1.5 1.png\n",
           "user.obj"},
    Sample{"ply",
           "ply\nformat ascii 1.0\ncomment café\ncomment TextureFile 1.png\nelement vertex 3\nproperty float x\n"
           "property float y\nproperty float z\nproperty float s\nproperty float t\nelement face 1\n"
           "property list uchar int vertex_indices\nend_header\n0 0 0 0 0\n1.5 0 0 1 0\n0 1 -0.25 0 1\n3 0 1 2\n"},
    Sample{"stl",
           "solid café\nfacet normal 0 0 1\nouter loop\nvertex 0 0 0\nvertex 1.5 0 0\nvertex 0 1 -0.25\nendloop\n"
           "endfacet\nendsolid café\n"},
    Sample{"toml",
           "# 9\n[camera]\nname = 'café'\neye = [0, 2.5, 7]\n[[box]]\nsize = 1.5\n"
           "material = { type = 'matte', color = '1.png' }\n[[model]]\nfile = 'user.obj'\n"},
};

class EveryTextFormat : public TextScenes, public testing::WithParamInterface<Sample> {
protected:
    EveryTextFormat() {
        write_texture("1.png", {200, 100, 50, 255});
        write_texture("1.PNG", {200, 100, 50, 255});
        for (const char* library : {"1.mtl", "1.MTL", "a.mtl"}) folder.write(library, samples[1].text);
        folder.write("user.obj", "mtllib a.mtl\n" + textured_square);
    }

    bool is(std::string_view name) const { return format == name; }

    std::string contents(const std::string& text, const std::string& extension) {
        warnings = {};
        const auto file = folder.write("a." + extension, text);
        return contents_of(import_scene(is("mtl") ? folder / GetParam().opened_as : file, {}, warnings));
    }

    void expect_same(const std::vector<std::string>& variants) {
        const std::string expected = contents(clean, format);
        for (const std::string& text : variants) {
            EXPECT_EQ(contents(text, format), expected) << printable(text);
            EXPECT_EQ(warned(), "") << printable(text);
        }
    }

    std::string clean = GetParam().text, format = GetParam().format;
};

TEST_P(EveryTextFormat, TakesAnyMarkLineEndingAndSpacing) {
    const std::string windows = replace_all(clean, "\n", "\r\n");
    expect_same({"\xef\xbb\xbf" + clean, as_utf16(windows, false), as_utf16(clean, true), windows,
                 replace_all(clean, " ", "\t"), replace_all(clean, " ", "  "), replace_all(clean, "\n", "\n\n"),
                 "\n" + clean, replace_all(clean, "\n", " \t\n"), replace_all(clean, "\n", "\n  "),
                 clean.substr(0, clean.size() - 1), replace_all(clean, "1.5", "+15E-1")});
    EXPECT_NE(contents(replace_all(clean, "1.5", "1.25"), format), contents(clean, format));
}

TEST_P(EveryTextFormat, TakesWhatItsOwnWritersDo) {
    if (is("toml")) {
        expect_same({replace_all(clean, "matte", "MATTE"), replace_all(clean, "2.5, ", "2.5, # up\n"),
                     replace_all(clean, "'café'", "\"\"\"ca\\\r\n  fé\"\"\"")});
        return;
    }
    expect_same({upper_case(clean), replace_all(clean, "\n", "\r"), replace_all(clean, "é", "\xe9"),
                 replace_all(clean, "é", "e\u0301"), clean + "\x1a"});
    if (is("obj") || is("mtl")) {
        expect_same({replace_all(clean, " 1", " \\\r\n1"), replace_all(clean, "5 1", "5\\\n1"),
                     replace_all(clean, "1 0\n", "1 0 #C:\\models\\\n")});
    }
    if (is("stl")) {
        expect_same({replace_all(clean, "end", "end "), replace_all(clean, "endloop\n", ""),
                     replace_all(clean, "café\nfacet", "café\0\0\0\nfacet"s)});
    }
}

TEST_P(EveryTextFormat, TakesAnUpperCaseExtension) {
    const std::string expected = contents(clean, format);
    std::filesystem::remove(folder / ("a." + format));
    EXPECT_EQ(contents(clean, upper_case(format)), expected);
}

TEST_P(EveryTextFormat, IgnoresTheLocale) {
    struct German : std::numpunct<char> {
        char do_decimal_point() const override { return ','; }
        char do_thousands_sep() const override { return '.'; }
        std::string do_grouping() const override { return "\1"; }
    };
    const std::string expected = contents(clean, format);
    const std::locale usual = std::locale::global(std::locale(std::locale::classic(), new German));
    const ScopeExit restore{[&] { std::locale::global(usual); }};
    EXPECT_EQ(contents(clean, format), expected);
}

TEST_P(EveryTextFormat, NamesADecimalCommaAndItsLine) {
    const auto line = 1 + std::ranges::count(clean.substr(0, clean.find("1.5")), '\n');
    EXPECT_THAT(error_from([&] { contents(replace_all(clean, "1.5", "1,5"), format); }),
                AllOf(HasSubstr(fmt::format("a.{}:{}: ", format, line)), HasSubstr("decimal comma")));
}

TEST_P(EveryTextFormat, NamesTheLineOfANumberThatAFloatCannotHold) {
    const auto line = 1 + std::ranges::count(clean.substr(0, clean.find("1.5")), '\n');
    for (const char* number : {"nan", "inf", "1e39", "-1e300", "1e999"}) {
        EXPECT_THAT(error_from([&] { contents(replace_all(clean, "1.5", number), format); }),
                    HasSubstr(fmt::format("a.{}:{}: ", format, line)))
            << number;
    }
}

INSTANTIATE_TEST_SUITE_P(OrdinaryFiles, EveryTextFormat, testing::ValuesIn(samples),
                         [](const auto& sample) { return std::string(sample.param.format); });

using OrdinaryFiles = TextScenes;

TEST_F(OrdinaryFiles, EveryFormatFindsATextureHoweverItsPathIsWritten) {
    write_texture("maps/thé noir.png", {200, 100, 50, 255});
    folder.write("a.obj", "mtllib a.mtl\n" + textured_square);
    const auto in_each_format = [&](const std::string& path) {
        folder.write("a.mtl", "newmtl café\nmap_Kd " + path);
        std::string all = contents_of(import_scene(folder / "a.obj", {}, warnings));
        all += contents_of(read("a.ply", replace_all(samples[2].text, "1.png", path)));
        return all + contents_of(read("a.toml", "box.material.color = '" + replace_all(path, "\xe9", "é") + "'"));
    };
    const std::string expected = in_each_format("maps/thé noir.png");
    EXPECT_THAT(expected, HasSubstr("texels"));
    for (const char* path :
         {"maps\\thé noir.png", ".\\maps\\\\thé noir.png", "MAPS/THÉ NOIR.PNG", "maps/the\u0301 noir.png",
          "maps/th\xe9 noir.png", R"(C:\Projets\Modèles\maps\thé noir.png)", "/Volumes/work/maps/thé noir.png",
          R"(\\server\share\maps\thé noir.png)", "file:///D:/maps/thé noir.png"}) {
        EXPECT_EQ(in_each_format(path), expected) << path;
    }
}

TEST_F(OrdinaryFiles, ABackslashThatTomlTookForAnEscapeIsStillAFolder) {
    write_texture("maps/tile.png", {200, 100, 50, 255});
    const std::string expected = contents_of(read("a.toml", "box.material.color = 'maps/tile.png'"));
    EXPECT_EQ(contents_of(read("a.toml", R"(box.material.color = "maps\tile.png")")), expected);
    EXPECT_THAT(warned(), HasSubstr("maps/tile.png\" is used"));
}

TEST_F(OrdinaryFiles, AMapThatNamesOnlyAFolderDoesNotSwallowTheNextLine) {
    for (const std::string path : {"C:\\maps\\", ".\\"}) {
        folder.write("a.mtl", "newmtl café\nmap_Ka " + path + "\nKd 0.25");
        const Scene scene = read("a.obj", "mtllib a.mtl\n" + textured_square);
        EXPECT_EQ(scene.materials.at(0).lobes.at(0).color.factor.r, 0.25) << path;
    }
}

TEST_F(OrdinaryFiles, TomlMayHaveThousandsOfPointsOnALine) {
    const std::string spheres = repeat("{ name = 'a.b', position = [0.5, 0.5, 0.5] }, ", 600);
    EXPECT_EQ(read("a.toml", "# " + repeat(".[", 3000) + "\nsphere = [" + spheres + "]").objects.size(), 600);
}

TEST_F(OrdinaryFiles, EveryTomlTableSuggestsTheNearestKey) {
    const std::string base = "base = 'built-in'\n";
    for (const auto& [text, meant] : std::vector<std::pair<std::string, std::string>>{
             {"[camra]", "camera"},
             {"camera = { eey = [0, 0, 1] }", "eye"},
             {"camera = { eye = [0, 0, 1], aperature = 1 }", "aperture"},
             {"render.Samples = 1", "samples"},
             {"environment.strenght = 1", "strength"},
             {"environment = { type = 'sky', sun_elevaton = 1 }", "sun_elevation"},
             {"light.typ = 'sun'", "type"},
             {"light = { type = 'sun', azimut = 1 }", "azimuth"},
             {"light = { type = 'point', postion = [0, 1, 0] }", "position"},
             {"light = { type = 'spot', position = [0, 1, 0], angel = 1 }", "angle"},
             {"sphere.center = [0, 0, 0]", "position"},
             {"box.sise = 1", "size"},
             {"quad.normals = [0, 0, 1]", "normal"},
             {"disk.radious = 1", "radius"},
             {"cylinder.heigth = 1", "height"},
             {"model.path = 'a.obj'", "file"},
             {"model = { file = 'a.obj', rotate = [0, 0, 0] }", "rotation"},
             {"material.a.colour = 1", "color"},
             {"material.a = { type = 'glass', IOR = 1 }", "ior"},
             {"material.a.color.chekcer = [0, 1]", "checker"},
             {"material.a.color = { checker = [0, 1], repeats = 2 }", "repeat"},
             {"material.a.color = { file = 'a.png', chanel = 'red' }", "channel"},
             {"medium.a.absorbtion = 1", "absorption"},
             {"base.flie = 'a.obj'", "file"},
             {"base = { file = 'a.obj', varient = '' }", "variant"},
             {base + "[edits]", "edit"},
             {base + "[[edit.objects]]", "object"},
             {base + "edit.object = { name = '', visable = false }", "visible"},
             {base + "edit.material = { name = '', metalic = 1 }", "metallic"},
             {base + "edit.light = { name = '', intensity = 1 }", "strength"},
             {base + "edit.environment.rotate = 1", "rotation"},
         }) {
        EXPECT_THAT(error_in("a.toml", text), HasSubstr("did you mean \"" + meant + "\"?")) << text;
    }
}

}  // namespace
}  // namespace tintype::test
