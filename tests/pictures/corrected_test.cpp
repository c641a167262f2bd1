#include <ImfRgbaFile.h>
#include <ImfStandardAttributes.h>
#include <fmt/core.h>
#include <gmock/gmock.h>

#include "compare/picture.h"
#include "comparisons.h"
#include "core/files.h"
#include "import/fingerprint.h"

// Valid files that are easy to misread, each with its exact value. Where an earlier release drew one wrongly, loading
// must say so, and must not for its harmless twin.

namespace tintype::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

constexpr const char* square_obj = "v -1 -1 0\nv 1 -1 0\nv 1 1 0\nv -1 1 0\nvt 0 0\nvt 1 0\nvt 1 1\nvt 0 1\n";
constexpr const char* square_face = "f 1/1 2/2 3/3 4/4\n";
constexpr const char* pbrt_square = R"( Shape "bilinearmesh" "point3 P" [-1 -1 0 1 -1 0 -1 1 0 1 1 0] )";
constexpr const char* white_sky = "<emitter type='constant'><rgb name='radiance' value='1'/></emitter>";

auto is_color(glm::dvec3 expected, double tolerance = 0.004) {
    return testing::ResultOf(
        "its distance from the right colour", [=](glm::dvec3 found) { return glm::distance(found, expected); },
        testing::Le(tolerance));
}

auto is_grey(double expected, double tolerance = 0.004) { return is_color(glm::dvec3(expected), tolerance); }

class Corrected : public testing::Test {
protected:
    void load(const std::string& name, const std::string& text, SceneSource source = {}) {
        warnings = {};
        source.file = scratch.write(name, text);
        scene = load_source(source, warnings);
    }
    void pbrt(const std::string& world) { load("scene.pbrt", "WorldBegin " + world); }
    void obj(const std::string& text) { load("model.obj", text, {.environment = "1"}); }
    void mitsuba(const std::string& body, const std::string& version = "3.0.0") {
        load("scene.xml", fmt::format("<scene version='{}'>{}</scene>", version, body));
    }

    /// Of a small patch about (x, y), seen along -z from `height`, or along +z if that is negative.
    glm::dvec3 color_at(double x = 0, double y = 0, double height = 5, uint32_t samples = 256) const {
        const Camera camera{.eye = {x, y, height},
                            .target = {x, y, 0},
                            .projection = Projection::orthographic,
                            .orthographic_extent = 0.002};
        RenderSettings settings = *scene.hints;
        settings.camera = camera;
        settings.resolution = {8, 8};
        glm::dvec3 sum(0);
        const FloatImage image = average(render(scene, settings, samples, choose_device("auto")));
        for (const glm::vec4 pixel : image.pixels) sum += glm::dvec3(pixel) / 64.0;
        return sum;
    }

    std::set<std::string> corrections() const { return drawing_of(scene).corrections; }

    /// Of one colour, which a half float holds to 0.05%.
    void write_exr(const std::string& name, glm::vec3 color, const Imf::Chromaticities& primaries = {}) const {
        Imf::Header header(2, 2);
        Imf::addChromaticities(header, primaries);
        const std::vector pixels(4, Imf::Rgba(color.r, color.g, color.b));
        Imf::RgbaOutputFile file((scratch / name).c_str(), header, Imf::WRITE_RGB);
        file.setFrameBuffer(pixels.data(), 1, 2);
        file.writePixels(2);
    }

    const Imf::Chromaticities rec2020{{0.708f, 0.292f}, {0.17f, 0.797f}, {0.131f, 0.046f}, {0.3127f, 0.329f}};
    Scratch scratch;
    Warnings warnings;
    Scene scene;
};

TEST_F(Corrected, AnExrsPrimariesAreHonouredWhereverItIsAColour) {
    const glm::dvec3 in_rec709(0.6467, 0.2768, 0.0725);  // by the matrix of ITU-R BT.2407
    scratch.write("a.mtl", "newmtl a\nKd 1 1 1\nmap_Kd a.exr\n");
    const std::vector<std::function<void()>> uses{
        [&] { obj(fmt::format("mtllib a.mtl\n{}usemtl a\n{}", square_obj, square_face)); },
        [&] {
            pbrt(std::string(R"(LightSource "infinite" Texture "t" "spectrum" "imagemap" "string filename" "a.exr"
                                  Material "diffuse" "texture reflectance" "t")") +
                 pbrt_square);
        },
        [&] {
            mitsuba(std::string(white_sky) +
                    "<shape type='rectangle'><bsdf type='diffuse'><texture type='bitmap' "
                    "name='reflectance'><string name='filename' value='a.exr'/></texture></bsdf></shape>");
        },
        [&] { mitsuba("<emitter type='envmap'><string name='filename' value='a.exr'/></emitter>"); },
        [&] { load("a.toml", "environment = [1, 1, 1]\n[[sphere]]\nmaterial = { type = 'matte', color = 'a.exr' }"); },
        [&] {
            load(
                "a.gltf",
                R"({"asset": {"version": "2.0"}, "scenes": [{"nodes": [0]}], "nodes": [{"mesh": 0, "translation": [-0.2, -0.2, 0]}],
                "meshes": [{"primitives": [{"attributes": {"POSITION": 0}, "material": 0}]}],
                "materials": [{"pbrMetallicRoughness": {"baseColorTexture": {"index": 0}}, "extensions": {"KHR_materials_unlit": {}}}],
                "textures": [{"source": 0}], "images": [{"uri": "a.exr"}],
                "buffers": [{"byteLength": 36, "uri":
                    "data:application/octet-stream;base64,AAAAAAAAAAAAAAAAAACAPwAAAAAAAAAAAAAAAAAAgD8AAAAA"}],
                "bufferViews": [{"buffer": 0, "byteLength": 36}],
                "accessors": [{"bufferView": 0, "componentType": 5126, "count": 3, "type": "VEC3"}]})");
        },
        [&] { load("a.toml", "[environment]\nfile = 'a.exr'"); },
        [&] { load("a.toml", "environment = [0, 0, 0]", {.environment = scratch / "a.exr"}); }};
    for (size_t i = 0; i < uses.size(); ++i) {
        SCOPED_TRACE(i);
        write_exr("a.exr", {0.5, 0.3, 0.1}, rec2020);
        uses[i]();
        EXPECT_THAT(color_at(), is_color(in_rec709));
        EXPECT_THAT(corrections(), ElementsAre("exr-primaries"));
        write_exr("a.exr", {0.5, 0.3, 0.1});
        uses[i]();
        EXPECT_THAT(color_at(), is_color({0.5, 0.3, 0.1}));
        EXPECT_THAT(corrections(), IsEmpty());
    }

    write_exr("a.exr", {0.5, 0.3, 0.1}, rec2020);
    EXPECT_THAT(glm::dvec3(read_picture(scratch / "a.exr").image.pixels[0]), is_color(in_rec709));
    pbrt(R"(LightSource "infinite" "string filename" "a.exr")");
    EXPECT_THAT(color_at(), is_color(in_rec709));
    EXPECT_THAT(corrections(), IsEmpty());
}

TEST_F(Corrected, AnExrsPrimariesLeaveDataAlone) {
    write_exr("a.exr", {0.5, 0.25, 1}, rec2020);
    load("a.toml", "[[sphere]]\nmaterial = { roughness = 'a.exr' }");
    EXPECT_EQ(std::get<FloatImage>(*scene.images.at(0)).pixels[0], glm::vec4(0.5, 0.25, 1, 1));
    EXPECT_THAT(corrections(), IsEmpty());
}

TEST_F(Corrected, TheAlphaOfAnObjsColourCutsItOut) {
    const auto load_with = [&](uint8_t left, uint8_t right, const std::string& more = "") {
        scratch.write("a.png", png_of(2, {{0, 0, 0, left}, {0, 0, 0, right}}));
        scratch.write("a.mtl", "newmtl a\nillum 1\nKd 1 1 1\nmap_Kd a.png\n" + more);
        obj(fmt::format("mtllib a.mtl\n{}usemtl a\n{}", square_obj, square_face));
    };
    load_with(255, 0);
    EXPECT_THAT(color_at(-0.5), is_grey(0));
    EXPECT_THAT(color_at(0.5), is_grey(1));
    EXPECT_THAT(corrections(), ElementsAre("obj-color-alpha"));
    load_with(255, 0, "d 0.5\n");
    EXPECT_THAT(color_at(-0.5), is_grey(0.5, 0.03));

    scratch.write("white.png", png_of(1, {{255, 255, 255, 255}}));
    load_with(255, 0, "map_d white.png\n");
    EXPECT_THAT(color_at(0.5), is_grey(0));
    for (const uint8_t alpha : {0, 255}) {
        load_with(alpha, alpha);
        EXPECT_THAT(color_at(0.5), is_grey(0));
        EXPECT_THAT(corrections(), IsEmpty());
    }
}

TEST_F(Corrected, ZBrushPaintColoursTheVertices) {
    obj(fmt::format("{}#MRGB ffdc2828ffDC2828\r\n  #MRGB\t00dc2828ffdc2828\r\n{}", square_obj, square_face));
    EXPECT_THAT(color_at(), is_color({0.7157, 0.0212, 0.0212}));
    EXPECT_THAT(corrections(), ElementsAre("obj-polypaint"));

    obj(fmt::format("{}#MRGB ffdc2828\n{}", square_obj, square_face));
    EXPECT_THAT(warnings.lines(), ElementsAre(HasSubstr("is for 1 vertices and there are 4")));
    EXPECT_THAT(color_at(), is_grey(0.8));
}

TEST_F(Corrected, AVertexColourThatIsNotANumberIsOnlyAWarning) {
    for (const char* bad : {"nan nan nan", "1 -1.#IND00 inf"}) {
        obj(fmt::format("v -1 -1 0 1 0 0\nv 1 -1 0 1 0 0\nv 0 1 0 1 0 0\nv 3 0 0 {}\nf 1 2 3\nf 2 4 3\n", bad));
        EXPECT_THAT(warnings.lines(), ElementsAre(HasSubstr("model.obj:4: some vertex colours are not finite")));
        EXPECT_THAT(color_at(), is_color({1, 0, 0}));
    }
}

TEST_F(Corrected, APbrtReflectanceIsAtMostOne) {
    write_exr("hot.exr", {4, 0.5, 2});
    write_exr("cool.exr", {1, 0.5, 1});
    const auto load_with = [&](const std::string& texture) {
        pbrt(fmt::format(
            R"(LightSource "infinite" Texture "t" "spectrum" {} Material "diffuse" "texture reflectance" "t" {})",
            texture, pbrt_square));
    };
    for (const char* texture :
         {R"("imagemap" "string filename" "hot.exr")", R"("checkerboard" "rgb tex1" [4 .5 2] "rgb tex2" [4 .5 2])"}) {
        load_with(texture);
        EXPECT_THAT(color_at(), is_color({1, 0.5, 1}));
        EXPECT_THAT(corrections(), ElementsAre("pbrt-bright-reflectance"));
    }
    load_with(R"("imagemap" "string filename" "cool.exr")");
    EXPECT_THAT(corrections(), IsEmpty());
}

TEST_F(Corrected, APbrtFloatTextureIsAGreyImagesGreyAndAColourImagesAlpha) {
    using namespace std::string_view_literals;
    const std::string_view white_and_clear = "\0\0\3\0\0\0\0\0\0\0\0\0\1\0\1\0\x10\x08\xff\0"sv;
    scratch.write("grey.tga", white_and_clear);
    scratch.write("color.png", png_of(1, {{255, 255, 255, 0}}));
    const auto load_with = [&](const std::string& file) {
        pbrt(fmt::format(
            R"(LightSource "infinite" Texture "t" "float" "imagemap" "string filename" "{}" {} "texture alpha" "t")",
            file, pbrt_square));
    };
    load_with("grey.tga");
    EXPECT_THAT(color_at(), is_grey(0.5));
    EXPECT_THAT(corrections(), ElementsAre("pbrt-grey-alpha"));
    scratch.write("grey.png",
                  "\x89\x50\x4e\x47\x0d\x0a\x1a\x0a\x00\x00\x00\x0d\x49\x48\x44\x52\x00\x00\x00\x01\x00\x00\x00\x01"
                  "\x08\x04\x00\x00\x00\xb5\x1c\x0c\x02\x00\x00\x00\x0b\x49\x44\x41\x54\x78\x9c\x63\xf8\xcf\x00\x00"
                  "\x02\x01\x01\x00\x32\xba\x2b\x92\x00\x00\x00\x00\x49\x45\x4e\x44\xae\x42\x60\x82"sv);
    load_with("grey.png");
    EXPECT_THAT(color_at(), is_grey(0.5));
    load_with("color.png");
    EXPECT_THAT(color_at(), is_grey(1));
    EXPECT_THAT(corrections(), IsEmpty());
}

TEST_F(Corrected, APbrtSkyDeliversItsIlluminance) {
    scratch.write("sky.png", png_of(64, std::vector<std::array<uint8_t, 4>>(4096, {200, 200, 200, 255})));
    pbrt(std::string(R"(LightSource "infinite" "string filename" "sky.png" "float illuminance" 6.2831853)") +
         pbrt_square);
    EXPECT_THAT(color_at(), is_grey(1, 0.01));
    EXPECT_THAT(corrections(), ElementsAre("pbrt-sky-illuminance"));
}

TEST_F(Corrected, APointLightShinesThroughPbrtsThinGlass) {
    const std::string pane = fmt::format(R"({0} Material "thindielectric" Translate 0 0 2 {0})", pbrt_square);
    load(
        "scene.pbrt",
        R"(Integrator "volpath" "integer maxdepth" 2 WorldBegin LightSource "distant" "point3 from" [0 0 1] "point3 to" [0 0 0] "float scale" 6.2831853)" +
            pane);
    EXPECT_THAT(color_at(0, 0, 1), is_grey(0.96 / 1.04));
    EXPECT_THAT(corrections(), ElementsAre("pbrt-light-through-panes", "point-light-caustics"));
    pbrt(R"(LightSource "infinite")" + pane);
    EXPECT_THAT(corrections(), IsEmpty());
}

TEST_F(Corrected, APbrtMediumKeepsItsAnisotropy) {
    pbrt(std::string(R"(MakeNamedMedium "m" "string type" "homogeneous" "float g" 0.995 MediumInterface "m" "")") +
         pbrt_square);
    EXPECT_EQ(scene.media.at(0).anisotropy, 0.995f);
    EXPECT_THAT(corrections(), ElementsAre("pbrt-medium-anisotropy"));
}

TEST_F(Corrected, PbrtsMisnamedPngsAndMirroredTangentsAreNoted) {
    scratch.write("a.jpg", png_of(1, {{128, 128, 128, 255}}));
    pbrt(R"(Texture "t" "float" "imagemap" "string filename" "a.jpg" "string encoding" "linear"
            Shape "trianglemesh" "point3 P" [0 0 0 1 0 0 0 1 0] "point2 uv" [0 1 1 1 0 0]
            "vector3 S" [1 0 0 1 0 0 1 0 0] "texture alpha" "t")");
    EXPECT_THAT(corrections(), ElementsAre("pbrt-mirrored-tangents", "pbrt-png-encoding"));
}

TEST_F(Corrected, BothFacesOfAThinMaskedCardAreDrawn) {
    const auto load_card = [&](double thickness, const std::string& bsdf) {
        scratch.write("card.obj", fmt::format("v -1 -1 {0}\nv 1 -1 {0}\nv 0 1 {0}\nv -1 -1 0\nv 1 -1 0\nv 0 1 0\n"
                                              "vt .25 .25\nvt .75 .25\nf 1/1 2/1 3/1\nf 4/2 6/2 5/2\n",
                                              thickness));
        mitsuba(
            fmt::format("{}<shape type='obj'><string name='filename' value='card.obj'/>"
                        "<bsdf type='mask'><float name='opacity' value='0.5'/><bsdf type='twosided'>"
                        "<bsdf type='diffuse'>{}</bsdf></bsdf></bsdf></shape>",
                        white_sky, bsdf));
    };
    const std::string black = "<rgb name='reflectance' value='0'/>";
    load_card(5e-5, black);
    EXPECT_THAT(color_at(), is_grey(0.25, 0.02));
    EXPECT_THAT(corrections(), ElementsAre("mitsuba-close-faces"));
    EXPECT_TRUE(warnings.empty());

    load_card(5e-5,
              "<texture type='checkerboard' name='reflectance'><rgb name='color0' value='1,0,0'/>"
              "<rgb name='color1' value='0,0,1'/></texture>");
    const glm::dvec3 front = color_at(), back = color_at(0, 0, -5);
    EXPECT_GT(front.b - front.r, 0.3);
    EXPECT_GT(back.r - back.b, 0.3);

    load_card(0.01, black);
    EXPECT_THAT(corrections(), IsEmpty());

    scratch.write("card.obj", "v 0 0 0\nv 1 0 0\nv 0 1 0\nv 1.000001 0 0\nv 1 1 0\nv 0 1.000001 0\nf 1 2 3\nf 4 5 6\n");
    load("scene.xml", read_file(scratch / "scene.xml"));
    EXPECT_THAT(corrections(), IsEmpty()) << "an unwelded seam is no second face";
}

TEST_F(Corrected, RoughPlasticsCoatReturnsTheWholeIntegral) {
    // Head on, a white base under a white sky gives R + T mean(T) / (n^2 (1 - r)), where the coat reflects R, transmits
    // T and sends r back down. Each is from a fine quadrature; Mitsuba's coarse one for r gives 0.691 and 0.930.
    for (const auto& [distribution, alpha, exact] : {std::tuple("ggx", 0.3, 0.6978), {"beckmann", 0.2, 0.9473}}) {
        mitsuba(fmt::format(
            "{}<shape type='rectangle'><bsdf type='roughplastic'><string name='distribution' value='{}'/>"
            "<float name='alpha' value='{}'/><float name='int_ior' value='1.5'/><float name='ext_ior' value='1'/>"
            "<rgb name='diffuse_reflectance' value='1'/></bsdf></shape>",
            white_sky, distribution, alpha));
        EXPECT_THAT(color_at(0, 0, 5, 4096), is_grey(exact));
        EXPECT_THAT(corrections(), ElementsAre("mitsuba-rough-plastic"));
    }
}

TEST_F(Corrected, AMitsubaRotationTakesAnAxisOfAnyLength) {
    const auto turned_about = [&](const std::string& axis) {
        mitsuba(fmt::format(
            "<shape type='cube'><transform name='to_world'><rotate value='{}' angle='120'/></transform></shape>",
            axis));
        return glm::dvec3(scene.objects.at(0).to_world[0]);
    };
    EXPECT_THAT(turned_about("1,1,1"), is_color({0, 1, 0}, 1e-12));
    EXPECT_THAT(corrections(), ElementsAre("mitsuba-rotation-axis"));
    EXPECT_THAT(turned_about("1,0,0"), is_color({1, 0, 0}, 1e-12));
    EXPECT_THAT(corrections(), IsEmpty());
}

TEST_F(Corrected, AMitsubaSpotsConeFollowsItsWholeTransform) {
    const auto load_spot = [&](const std::string& scale) {
        mitsuba(fmt::format(
            "<shape type='rectangle'/><emitter type='spot'><float name='cutoff_angle' value='20'/>"
            "<float name='beam_width' value='10'/><rgb name='intensity' value='6.2831853'/>"
            "<transform name='to_world'><scale value='{}'/><lookat origin='0,0,1' target='0,0,0' up='0,1,0'/>"
            "</transform></emitter>",
            scale));
    };
    const auto half_lit_at = [](double offset) { return is_grey(0.5 / std::pow(1 + offset * offset, 1.5), 0.01); };
    const double tangent = std::tan(glm::radians(15.0));
    load_spot("0.5,2,1");
    EXPECT_THAT(color_at(), is_grey(1));
    EXPECT_THAT(color_at(0.5 * tangent, 0), half_lit_at(0.5 * tangent));
    EXPECT_THAT(color_at(0, 2 * tangent), half_lit_at(2 * tangent));
    EXPECT_THAT(corrections(), ElementsAre("mitsuba-stretched-spot"));

    load("placed.toml", "[[model]]\nfile = 'scene.xml'\nrotation = [0, 0, 90]");
    EXPECT_THAT(color_at(2 * tangent, 0), half_lit_at(2 * tangent));

    load_spot("3");
    EXPECT_THAT(color_at(tangent, 0), half_lit_at(tangent));
    EXPECT_THAT(corrections(), IsEmpty());
}

TEST_F(Corrected, VolpathPassesThinGlassWithoutABounce) {
    const auto load_with = [&](const std::string& integrator, int depth, const std::string& rest) {
        std::string panes;
        for (const int z : {1, 2}) {
            panes += fmt::format(
                "<shape type='rectangle'><transform name='to_world'><scale value='1000'/><translate "
                "z='{}'/></transform>"
                "<bsdf type='thindielectric'><float name='int_ior' value='1.5'/><float name='ext_ior' "
                "value='1'/></bsdf></shape>",
                z);
        }
        mitsuba(fmt::format("<integrator type='{}'><integer name='max_depth' value='{}'/></integrator>{}{}", integrator,
                            depth, panes, rest));
    };
    const double through_both = std::pow(0.96 / 1.04, 2);
    const std::string lamp =
        "<shape type='rectangle'><emitter type='area'><rgb name='radiance' value='1'/></emitter></shape>";
    for (const int depth : {1, 2}) {
        load_with("volpath", depth, lamp);
        EXPECT_THAT(color_at(), is_grey(through_both, 0.01));
    }
    EXPECT_THAT(corrections(), ElementsAre("mitsuba-pane-depth"));
    EXPECT_THAT(corrections_since(1, drawing_of(scene), {}), IsEmpty());  // it needs a limit on bounces

    load_with("volpath", 2,
              "<shape type='rectangle'/><emitter type='directional'><vector name='direction' value='0,0,-1'/>"
              "<rgb name='irradiance' value='6.2831853'/></emitter>");
    EXPECT_THAT(color_at(0, 0, 0.5), is_grey(through_both));

    load_with("path", 2, lamp);
    EXPECT_THAT(color_at(), is_grey(0));
    EXPECT_THAT(corrections(), IsEmpty());
}

TEST_F(Corrected, AnOldMitsubaSceneTakesAnObjsMaterials) {
    scratch.write("a.mtl", "newmtl Left\nKd 1 0.5 0\nnewmtl Right\nmap_Kd blue.png\nd 0.5\n");
    scratch.write("blue.png", png_of(1, {{0, 0, 255, 255}}));
    scratch.write(
        "a.obj", "mtllib a.mtl\nv -1 -1 0\nv 0 -1 0\nv 0 1 0\nv 1 -1 0\nusemtl Left\nf 1 2 3\nusemtl Right\nf 2 4 3\n");
    const auto load_with = [&](const std::string& contents, const std::string& version = "0.6.0") {
        mitsuba(
            fmt::format("{}<shape type='obj'><string name='filename' value='a.obj'/>{}</shape>", white_sky, contents),
            version);
        EXPECT_THAT(warnings.lines(), IsEmpty());
    };
    load_with("");
    EXPECT_THAT(color_at(-0.2), is_color({1, 0.214, 0}));
    EXPECT_THAT(color_at(0.2), is_color({0.5, 0.5, 1}, 0.02));
    EXPECT_THAT(corrections(), ElementsAre("mitsuba-obj-materials"));

    const std::string green = "type='diffuse'><rgb name='reflectance' value='0,1,0'/></bsdf>";
    load_with("<bsdf name='Right' " + green);
    EXPECT_THAT(color_at(-0.2), is_color({1, 0.214, 0}));
    EXPECT_THAT(color_at(0.2), is_color({0, 1, 0}));

    load_with("<bsdf " + green);
    EXPECT_THAT(color_at(-0.2), is_color({0, 1, 0}));
    EXPECT_THAT(corrections(), IsEmpty());
    load_with("<boolean name='loadMaterials' value='false'/>");
    EXPECT_THAT(color_at(-0.2), is_grey(0.5));
    load_with("", "3.0.0");
    EXPECT_THAT(color_at(-0.2), is_grey(0.5));
    EXPECT_THAT(corrections(), IsEmpty());
}

TEST_F(Corrected, AFlatSpectrumOfLightIsWhiteInAnOldMitsubaScene) {
    const std::string sky = "<emitter type='constant'><spectrum name='radiance' value='2'/></emitter>";
    mitsuba(sky, "0.5.0");
    EXPECT_THAT(color_at(), is_grey(2));
    EXPECT_THAT(corrections(), ElementsAre("mitsuba-white-light"));
    mitsuba(sky);
    EXPECT_GT(color_at().r, 2.3);
    EXPECT_THAT(corrections(), IsEmpty());
}

}  // namespace
}  // namespace tintype::test
