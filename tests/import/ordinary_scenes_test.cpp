#include <fmt/core.h>
#include <gmock/gmock.h>
#include <zlib.h>

#include <algorithm>
#include <functional>
#include <glm/gtc/type_ptr.hpp>
#include <map>
#include <regex>

#include "core/files.h"
#include "core/text.h"
#include "import/import.h"
#include "support/gltf_writer.h"

// A glTF, a pbrt and a Mitsuba scene, each saved in the ways that other people's computers save them.

namespace tintype::test {
namespace {

using testing::AllOf;
using testing::Each;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

using Rewrite = std::function<std::string(const std::string&)>;

std::string replaced(std::string text, std::string_view from, std::string_view to) {
    for (size_t at = 0; (at = text.find(from, at)) != std::string::npos; at += to.size())
        text.replace(at, from.size(), to);
    return text;
}

std::string upper_case(std::string text) {
    for (char& letter : text) letter = letter >= 'a' && letter <= 'z' ? letter - 'a' + 'A' : letter;
    return text;
}

/// For text whose characters take one or two bytes in UTF-8.
std::string as_utf16(const std::string& text, bool big_endian) {
    std::string bytes = big_endian ? "\xfe\xff" : "\xff\xfe";
    for (size_t i = 0; i < text.size(); ++i) {
        unsigned code = static_cast<uint8_t>(text[i]);
        if (code >= 0xc0) code = (code & 0x1f) << 6 | (text[++i] & 0x3f);
        const char high = static_cast<char>(code >> 8), low = static_cast<char>(code);
        bytes += big_endian ? std::string{high, low} : std::string{low, high};
    }
    return bytes;
}

/// Names, geometry, colours, texels, lights and the view, as text.
std::string contents_of(const Scene& scene) {
    std::string text;
    const auto put = [&]<class Numbers>(const Numbers& numbers) {
        const auto* first = glm::value_ptr(numbers);
        for (size_t i = 0; i < sizeof(Numbers) / sizeof(*first); ++i) text += fmt::format(" {}", first[i]);
    };
    for (const Object& object : scene.objects) {
        const Material& material = scene.materials.at(object.material);
        text += "\n" + material.name;
        put(object.to_world);
        put(material.emission.factor);
        for (const Lobe& lobe : material.lobes) put(glm::dvec4(lobe.color.factor, lobe.color.texture));
    }
    for (const Mesh& mesh : scene.meshes) {
        std::ranges::for_each(mesh.positions, put);
        std::ranges::for_each(mesh.triangles, put);
        std::ranges::for_each(mesh.uvs[0], put);
    }
    for (const Texture& texture : scene.textures) {
        const auto& map = std::get<ImageTexture>(texture);
        std::ranges::for_each(to_float(scene.images.at(map.image), map.srgb).pixels, put);
    }
    for (const PointLight& light : scene.point_lights) put(light.intensity);
    if (scene.environment) std::ranges::for_each(scene.environment->image.pixels, put);
    for (const Camera& camera : scene.cameras) put(glm::dvec4(camera.eye, camera.fov_degrees));
    return text;
}

/// In its texts, {NAME} is a reference to the file NAME in the folder `parts`.
struct Sample {
    std::string format, extension, main;
    std::map<std::string, std::string> texts, binaries;
};

void PrintTo(const Sample& sample, std::ostream* out) { *out << sample.format; }

const std::string parts = "my parts";
const std::string texture = png_of(2, {{200, 100, 50, 255}, {0, 128, 255, 255}});
const std::string triangle_ply =
    "ply\nformat ascii 1.0\nelement vertex 3\nproperty float x\nproperty float y\nproperty float z\n"
    "element face 1\nproperty list uchar int vertex_indices\nend_header\n0 0 0\n1.5 0 0\n0 1 0\n3 0 1 2\n";
const std::string spectrum = "# nanometres and values\n400 0.25\n550 0.5\n700 0.75\n";

Sample gltf_sample() {
    GltfWriter file;
    file.add_accessor("VEC3", {0, 0, 0, 1, 0, 0, 0, 1, 0});
    file.add_accessor("VEC2", {0, 0, 1, 0, 0, 1});
    file.add("images", "'uri':'{chêne.png}','mimeType':'image/png'");
    file.add("textures", "'source':0");
    file.add("materials", "'name':'дуб','pbrMetallicRoughness':{'metallicFactor':0.5,'baseColorTexture':{'index':0}}");
    file.add("meshes", "'primitives':[{'attributes':{'POSITION':0,'TEXCOORD_0':1},'material':0}]");
    file.add("nodes", "'mesh':0,'translation':[0.5, 0, 0]");
    return {"gltf", ".gltf", file.json("{a b.bin}") + "\n", {}, {{"a b.bin", file.buffer()}, {"chêne.png", texture}}};
}

Sample pbrt_sample() {
    return {"pbrt",
            ".pbrt",
            R"(LookAt 0 0 5.5  0 0 0  0 1 0
Camera "perspective" "float fov" [ 35.5 ]  # a comment
WorldBegin
Texture "wood" "spectrum" "imagemap" "string filename" "{chêne.png}" "string encoding" "linear"
Include "{more shapes.pbrt}"
LightSource "point" "spectrum I" "{lamp.spd}"
)",
            {{"more shapes.pbrt", R"(MakeNamedMaterial "дуб" "string type" "diffuse" "texture reflectance" "wood"
NamedMaterial "дуб"
Shape "plymesh" "string filename" "{a b.ply}"
Translate 0.5 0 0
Shape "sphere" "float radius" 0.25
)"},
             {"a b.ply", triangle_ply},
             {"lamp.spd", spectrum}},
            {{"chêne.png", texture}}};
}

Sample mitsuba_sample() {
    return {"mitsuba",
            ".xml",
            R"(<?xml version="1.0"?>
<scene version="3.0.0">
<sensor type="perspective"><float name="fov" value="35.5"/></sensor>
<include filename="{more shapes.xml}"/>
<emitter type="point"><spectrum name="intensity" filename="{lamp.spd}"/></emitter>
<emitter type="envmap"><string name="filename" value="{sky.png}"/></emitter>
</scene>
)",
            {{"more shapes.xml", R"(<scene version="3.0.0">
<bsdf type="diffuse" id="дуб">
<texture type="bitmap" name="reflectance"><string name="filename" value="{chêne.png}"/></texture>
</bsdf>
<shape type="ply"><string name="filename" value="{a b.ply}"/><ref id="дуб"/>
<transform name="to_world"><translate value="0.5, 0,
0"/></transform></shape>
</scene>
)"},
             {"a b.ply", triangle_ply},
             {"lamp.spd", spectrum}},
            {{"chêne.png", texture}, {"sky.png", png_of(1, {{10, 20, 30, 255}})}}};
}

/// How a sample is saved. Each member leaves things as they are by default.
struct Form {
    Rewrite text = std::identity();
    Rewrite reference = std::identity();  // of "my parts/NAME"
    Rewrite name = std::identity();       // of each file, and so of the references to it
};

class SavedScene : public testing::Test {
protected:
    std::filesystem::path next_folder() const { return scratch / fmt::format("copy {}", copies_); }

    /// The main file is in a folder of its own, beside `parts`.
    std::filesystem::path save(const Sample& sample, const Form& form) {
        const std::filesystem::path folder = next_folder();
        ++copies_;
        const auto finish = [&](std::string text) {
            for (const auto* files : {&sample.texts, &sample.binaries}) {
                for (const auto& [name, bytes] : *files) {
                    const std::string written = form.reference(parts + "/" + form.name(name));
                    text = replaced(text, fmt::format("{{{}}}", name),
                                    sample.format == "gltf" ? replaced(written, "\\", "\\\\") : written);
                }
            }
            return form.text(text);
        };
        for (const auto& [name, text] : sample.texts) scratch.write(folder / parts / form.name(name), finish(text));
        for (const auto& [name, bytes] : sample.binaries) scratch.write(folder / parts / form.name(name), bytes);
        return scratch.write(folder / form.name("scène" + sample.extension), finish(sample.main));
    }

    std::string load(const std::filesystem::path& file) {
        warnings = {};
        return contents_of(import_scene(file, {}, warnings));
    }

    Scratch scratch;
    Warnings warnings;

private:
    int copies_ = 0;
};

class OrdinaryScene : public SavedScene, public testing::WithParamInterface<Sample> {
protected:
    void SetUp() override {
        clean = load_as({});
        ASSERT_THAT(warnings.lines(), IsEmpty());
        ASSERT_THAT(clean, HasSubstr("дуб"));
    }

    std::string load_as(const Form& form) { return load(save(GetParam(), form)); }

    std::string clean;
};

TEST_P(OrdinaryScene, TheComparisonSeesAChange) {
    EXPECT_NE(load_as({.text = [](const std::string& text) { return replaced(text, "0.5", "0.6"); }}), clean);
    Sample repainted = GetParam();
    repainted.binaries["chêne.png"] = png_of(2, {{200, 100, 50, 255}, {0, 127, 255, 255}});
    EXPECT_NE(load(save(repainted, {})), clean);
}

TEST_P(OrdinaryScene, EncodingsAndBlanksChangeNothing) {
    const auto lines_end_with = [](const char* ending) -> Rewrite {
        return [=](const std::string& text) { return replaced(text, "\n", ending); };
    };
    const std::map<std::string, Rewrite> forms{
        {"byte-order mark", [](const std::string& text) { return "\xef\xbb\xbf" + text; }},
        {"UTF-16", [](const std::string& text) { return as_utf16(replaced(text, "\n", "\r\n"), false); }},
        {"big-endian UTF-16", [](const std::string& text) { return as_utf16(text, true); }},
        {"CRLF", lines_end_with("\r\n")},
        {"CR", lines_end_with("\r")},
        {"blank lines", lines_end_with("\n\n \n")},
        {"trailing blanks", lines_end_with(" \t \n")},
        {"tabs", [](const std::string& text) { return replaced(replaced(text, " 0", "\t0"), "\" ", "\"\t"); }},
        {"no final newline", [](const std::string& text) { return std::string(trim(text)); }},
    };
    for (const auto& [name, text] : forms) {
        EXPECT_EQ(load_as({.text = text}), clean) << name;
        EXPECT_THAT(warnings.lines(), IsEmpty()) << name;
    }
}

TEST_P(OrdinaryScene, ExtensionsMayBeUpperCaseOrWrong) {
    EXPECT_EQ(load_as({.name = upper_case}), clean);
    EXPECT_THAT(warnings.lines(), IsEmpty());
    EXPECT_EQ(load_as({.text = [](const std::string& text) { return replaced(text, "image/png", "image/jpeg"); },
                       .name = [](const std::string& name) { return replaced(name, ".png", ".jpg"); }}),
              clean);
    EXPECT_THAT(warnings.lines(), IsEmpty());
}

TEST_P(OrdinaryScene, BackslashesAndFileUrisNeedNoRepair) {
    EXPECT_EQ(load_as({.reference = [](const std::string& path) { return ".\\" + replaced(path, "/", "\\"); }}), clean);
    EXPECT_THAT(warnings.lines(), IsEmpty());

    const std::string folder = "file://" + next_folder().string() + "/";
    const auto file = save(GetParam(), {.reference = [&](const std::string& path) { return folder + path; }});
    EXPECT_EQ(load(scratch.write("elsewhere" / file.filename(), read_file(file))), clean);
    EXPECT_THAT(warnings.lines(), IsEmpty());
}

TEST_P(OrdinaryScene, EachRepairedNameGetsANote) {
    const auto under = [](const char* folder) -> Rewrite {
        return [=](const std::string& path) { return folder + path; };
    };
    const size_t files = GetParam().texts.size() + GetParam().binaries.size();
    for (const Rewrite& reference : {Rewrite(upper_case), under("/Volumes/modèles/Desktop/"), under("D:\\work\\new\\"),
                                     under("file:///C:/work/")}) {
        SCOPED_TRACE(reference("a"));
        EXPECT_EQ(load_as({.reference = reference}), clean);
        EXPECT_THAT(warnings.lines(), AllOf(testing::SizeIs(files), Each(HasSubstr("is used"))));
    }
}

TEST_P(OrdinaryScene, AMissingTextureIsNamedAndTheRestLoads) {
    const auto file = save(GetParam(), {});
    std::filesystem::remove(file.parent_path() / parts / "chêne.png");
    EXPECT_THAT(load(file), HasSubstr("дуб"));
    EXPECT_THAT(warnings.lines(), ElementsAre(HasSubstr("chêne.png\" is missing")));
}

TEST_P(OrdinaryScene, EachDecimalCommaIsNamedAtItsPlace) {
    const std::regex decimal_point(R"((version\W+[\d.]+)|\d\.\d)");
    int commas = 0;
    const auto try_each_in = [&](Sample& sample, std::string& text) {
        const std::string right = text;
        for (std::sregex_iterator at(right.begin(), right.end(), decimal_point), end; at != end; ++at) {
            if ((*at)[1].matched) continue;
            ++commas;
            text = right;
            text[right.find('.', at->position())] = ',';
            EXPECT_THAT(
                error_from([&] { load(save(sample, {})); }),
                AllOf(testing::ContainsRegex("\\.[a-z]+(:[0-9]|: nodes)"), testing::ContainsRegex("decimal.* point")))
                << text;
        }
        text = right;
    };
    Sample sample = GetParam();
    try_each_in(sample, sample.main);
    for (auto& [name, text] : sample.texts) {
        if (!name.ends_with(".ply")) try_each_in(sample, text);
    }
    EXPECT_GE(commas, 2);
}

TEST_P(OrdinaryScene, AFileCutAnywhereIsAnErrorOrASmallerScene) {
    const auto file = save(GetParam(), {});
    const std::string whole = read_file(file);
    for (size_t size = 0; size < whole.rfind('\n'); size += 3) {
        scratch.write(file, whole.substr(0, size));
        const std::string error = error_from([&] { load(file); });
        if (GetParam().format == "pbrt" && error == "no error") continue;  // nothing marks the end of such a file
        EXPECT_THAT(error, HasSubstr("scène" + GetParam().extension + ":")) << size;
    }
}

INSTANTIATE_TEST_SUITE_P(Formats, OrdinaryScene, testing::Values(gltf_sample(), pbrt_sample(), mitsuba_sample()),
                         [](const testing::TestParamInfo<Sample>& sample) { return sample.param.format; });

TEST_F(SavedScene, GltfUrisMayBeEscaped) {
    const std::string clean = load(save(gltf_sample(), {}));
    const Rewrite escape = [](const std::string& path) { return replaced(replaced(path, " ", "%20"), "ê", "%C3%AA"); };
    EXPECT_EQ(load(save(gltf_sample(), {.reference = escape})), clean);
    EXPECT_THAT(warnings.lines(), IsEmpty());
}

TEST_F(SavedScene, GzippedPbrtMayHaveAnyByteOrderMark) {
    const std::string clean = load(save(pbrt_sample(), {}));
    for (const Rewrite& text : {Rewrite([](const std::string& plain) { return "\xef\xbb\xbf" + plain; }),
                                Rewrite([](const std::string& plain) { return as_utf16(plain, false); })}) {
        const auto file =
            save(pbrt_sample(),
                 {.text = text, .name = [](const std::string& name) { return replaced(name, ".pbrt", ".pbrt.GZ"); }});
        for (const auto& path : {file, file.parent_path() / parts / "more shapes.pbrt.GZ"}) {
            const std::string bytes = read_file(path);
            gzFile packed = gzopen(path.c_str(), "wb");
            gzwrite(packed, bytes.data(), bytes.size());
            ASSERT_EQ(gzclose(packed), Z_OK);
        }
        EXPECT_EQ(load(file), clean);
    }
}

TEST_F(SavedScene, DirectivesTagsAndPluginTypesMayBeInAnyCase) {
    const Rewrite shout = [](std::string text) {
        for (const char* word : {"LookAt", "Include", "Shape ", "\"float ", "\"string ", "\"linear\"", "<translate",
                                 "<include", "\"diffuse\" id", "\"bitmap\""}) {
            text = replaced(text, word, replaced(upper_case(word), " ID", " id"));
        }
        return text;
    };
    for (const Sample& sample : {pbrt_sample(), mitsuba_sample()}) {
        EXPECT_EQ(load(save(sample, {.text = shout})), load(save(sample, {})));
    }
}

TEST_F(SavedScene, AMitsubaSearchPathIsRepairedAsAnyNameIs) {
    const std::string clean = load(save(mitsuba_sample(), {}));
    for (const char* folder : {"my parts", ".\\my parts\\", "My Parts", "C:\\work\\my parts"}) {
        Sample sample = mitsuba_sample();
        sample.main.insert(sample.main.find("<sensor"), fmt::format("<path value='{}'/>", folder));
        EXPECT_EQ(
            load(save(sample, {.reference = [](const std::string& path) { return path.substr(parts.size() + 1); }})),
            clean)
            << folder;
    }
}

TEST_F(SavedScene, MitsubaXmlMayDeclareItselfLatin1) {
    const std::string shape =
        "<scene version='3.0.0'><shape type='cube'><bsdf type='diffuse' id='chêne'/></shape></scene>";
    const std::string latin1 = "<?xml version='1.0' encoding='ISO-8859-1'?>" + replaced(shape, "ê", "\xea");
    EXPECT_EQ(load(scratch.write("a.xml", latin1)), load(scratch.write("b.xml", shape)));
    EXPECT_EQ(load(scratch.write("pasted.xml", replaced(latin1, "\xea", "ê"))), load(scratch / "b.xml"));
}

}  // namespace
}  // namespace tintype::test
