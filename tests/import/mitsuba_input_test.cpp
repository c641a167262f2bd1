#include <fmt/core.h>
#include <zlib.h>

#include <limits>

#include "mitsuba_fixture.h"
#include "support/caps.h"

namespace tintype::test {
namespace {

using testing::AllOf;
using testing::HasSubstr;

using MitsubaInput = MitsubaTest;

std::string in_sphere(const std::string& contents) { return "<shape type='sphere'>" + contents + "</shape>"; }
std::string moved_by(const std::string& step) {
    return in_sphere("<transform name='to_world'>" + step + "</transform>");
}

TEST_F(MitsubaInput, ErrorsGiveTheLineAndTheCause) {
    const std::vector<std::pair<std::string, std::string>> cases{
        {"<shape type='cube'></shap>", "the XML is malformed"},
        {"<shap type='cube'/>", "did you mean <shape>?"},
        {"<shape/>", "<shape> has no \"type\""},
        {"<shape type='$kind'/>", "\"$kind\" is not defined"},
        {"<include filename='gone.xml'/>", "there is no file \"gone.xml\""},
        {"<include filename='scene.xml'/>", "includes itself"},
        {"<shape type='obj'/>", "has no \"filename\""},
        {"<shape type='ply'><string name='filename' value='gone.ply'/></shape>", "there is no mesh \"gone.ply\""},
        {"<shape type='instance'/>", "refers to no shapegroup"},
        {"<shape type='cylinder'><point name='p1' value='0'/></shape>", "ends are the same point"},
        {"<bsdf type='diffuse' id='a'/><bsdf type='diffuse' id='a'/>", "already used at"},
        {"<bsdf type='diffuse' id='paint'/>" + in_sphere("<ref id='pant'/>"), "did you mean \"paint\"?"},
        {"<bsdf type='twosided' id='a'><ref id='a'/></bsdf>", "cycle"},
        {"<shape type='shapegroup' id='g'><shape type='instance'><ref id='g'/></shape></shape>", "cycle"},
        {in_sphere("<float name='radius' value='nan'/>"), "not a finite number"},
        {in_sphere("<float name='radius' value='1,5'/>"), "write decimals with a point"},
        {in_sphere("<float name='radius' value='0'/>"), "out of range"},
        {in_sphere("<string name='radius' value='1'/>"), "write it as <float>"},
        {in_sphere("<boolean name='flip_normals' value='yes'/>"), "use true or false"},
        {in_sphere("<bsdf type='diffuse'/><bsdf type='diffuse'/>"), "more than one <bsdf>"},
        {in_sphere("<bsdf type='blendbsdf'><bsdf type='diffuse'/></bsdf>"), "give it 2"},
        {in_sphere("<bsdf type='bumpmap'><bsdf type='diffuse'/></bsdf>"), "has no <texture>"},
        {in_sphere("<bsdf type='dielectric'><string name='int_ior' value='jam'/></bsdf>"), "no known substance"},
        {in_sphere("<bsdf type='roughplastic'><string name='distribution' value='x'/></bsdf>"), "beckmann, ggx"},
        {in_sphere("<emitter type='area'><rgb name='radiance' value='1 2'/></emitter>"), "has 2 numbers"},
        {in_sphere("<emitter type='area'><rgb name='radiance' value='1e300'/></emitter>"), "too large"},
        {in_sphere("<emitter type='area'><spectrum name='radiance' value='500:1, 400:1'/></emitter>"), "increase"},
        {moved_by("<scale y='0'/>"), "the transform"},
        {moved_by("<matrix value='1 2 3'/>"), "give 16 or 9"},
        {moved_by("<translate value='1 2 3' x='4'/>"), "both \"value\" and a single axis"},
        {moved_by("<scale value='2'><rotate x='1' angle='5'/></scale>"), "<rotate> cannot be inside <scale>"},
        {in_sphere("<float name='radius' value='1'><bsdf type='null'/></float>"), "<bsdf> cannot be inside <float>"},
        {"</scene><scene>", "a second root element"},
        {moved_by("<rotate angle='5'/>"), "no axis"},
        {moved_by("<translate vaule='1 2 3'/>"), "did you mean \"value\"?"},
        {moved_by("<lookat origin='1 1 1' target='1 1 1'/>"), "the same point"},
        {moved_by("<lookat origin='0 0 0' target='0 2 0' up='0 1 0'/>"), "\"up\" lies along"},
        {"<emitter type='area'/>", "needs a shape"},
        {"<emitter type='constant'/><emitter type='constant'/>", "second environment"},
        {"<emitter type='directional'><vector name='direction' value='0'/></emitter>", "points nowhere"},
        {"<sensor type='perspective'><float name='fov' value='180'/></sensor>", "out of range"},
        {"<sensor type='perspective'><film type='hdrfilm'><integer name='width' value='1e9'/></film></sensor>",
         "32768"},
        {"<integrator type='path'><integer name='max_depth' value='2.5'/></integrator>", "not a whole number"},
    };
    for (const auto& [body, cause] : cases) {
        EXPECT_THAT(error_of(body), AllOf(HasSubstr("scene.xml:2: "), HasSubstr(cause))) << body;
    }
}

TEST_F(MitsubaInput, CommasSeparateAndDecimalOnesAreSuggestedOnlyOnFailure) {
    const auto lamp = [](const std::string& radiance) {
        return in_sphere("<emitter type='area'>" + radiance + "</emitter>");
    };
    const auto regular = [&](const std::string& values) {
        return lamp("<spectrum name='radiance' type='regular'><string name='values' value='" + values +
                    "'/></spectrum>");
    };
    for (const std::string& body :
         {lamp("<rgb name='radiance' value='0,5 0,5 1'/>"), lamp("<rgb name='radiance' value='0,5'/>"),
          lamp("<spectrum name='radiance' value='400:0,450, 500:1000,5'/>"),
          moved_by("<matrix value='1,5 0 0 0 1 0 0 0 1'/>"),
          in_sphere("<bsdf type='dielectric'><string name='int_ior' value='1,5'/></bsdf>"),
          std::string("<sensor type='perspective'><string name='focal_length' value='52,5mm'/></sensor>")}) {
        EXPECT_THAT(error_of(body), AllOf(HasSubstr("scene.xml:2: "), HasSubstr("write decimals with a point")))
            << body;
    }
    for (const std::string& body :
         {lamp("<rgb name='radiance' value='1,2,3'/>"), lamp("<rgb name='radiance' value='1,2, 3'/>"), regular("1,2,3"),
          regular("1,2"), regular("0,5 0,7 1"), moved_by("<translate value='0,0,-1'/>"), regular("0.5,1 0,1"),
          moved_by("<matrix value='1,0,0 0,1,0 0,0,1'/>")}) {
        EXPECT_EQ(error_of(body), "no error") << body;
    }
}

TEST_F(MitsubaInput, AStretchThatCannotBeFollowedIsNamed) {
    scratch.write("a.obj", "v 0 0 0\nv 1 0 0\nv 0 1e9 0\nf 1 2 3\n");
    EXPECT_THAT(error_of("<shape type='obj'><string name='filename' value='a.obj'/><transform name='to_world'><scale "
                         "x='1e-17' y='1e17'/></transform></shape>"),
                HasSubstr("scene.xml:2: the transform stretches the mesh too far"));
    import("<sensor type='perspective'><transform name='to_world'><scale y='2'/></transform></sensor>");
    EXPECT_THAT(warnings.lines(), testing::ElementsAre(HasSubstr("stretches the image")));
}

TEST_F(MitsubaInput, OtherXmlIsRefused) {
    for (const char* text : {"", "<html/>"}) {
        EXPECT_THAT(error_from([&] { import_scene(scratch.write("a.xml", text), {}, warnings); }),
                    HasSubstr("a.xml:1: "));
    }
}

TEST_F(MitsubaInput, LinesAreCountedThroughAByteOrderMarkAndCarriageReturns) {
    const auto file = scratch.write("a.XML", "\xef\xbb\xbf<scene>\r\n<!-- é\r\n -->\r\n\t<shape/>\r\n</scene>");
    EXPECT_THAT(error_from([&] { import_scene(file, {}, warnings); }), HasSubstr("a.XML:4: "));
}

TEST_F(MitsubaInput, DeepNestingIsRefused) {
    std::string opened, closed, chain = "<bsdf type='diffuse' id='0'/>";
    for (int i = 0; i < 20'000; ++i) {
        opened += "<bsdf type='twosided'>";
        closed += "</bsdf>";
        chain += fmt::format("<bsdf type='twosided' id='{}'><ref id='{}'/></bsdf>", i + 1, i);
    }
    EXPECT_THAT(error_of(opened + closed), HasSubstr("nested more than 64 deep"));
    EXPECT_THAT(error_of(chain), HasSubstr("nested more than 64 deep"));
}

TEST_F(MitsubaInput, WhatDoublesOnEachLineIsRefusedOrShared) {
    std::string parameters = "<default name='p0_' value='xx'/>", blends = "<bsdf type='diffuse' id='0'/>";
    std::string groups = "<shape type='shapegroup' id='0'><shape type='cube'/></shape>";
    scratch.write("0.xml", "<scene/>");
    for (int i = 0; i < 28; ++i) {
        parameters += fmt::format("<default name='p{0}_' value='$p{1}_$p{1}_'/>", i + 1, i);
        blends += fmt::format("<bsdf type='blendbsdf' id='{0}'><ref id='{1}'/><ref id='{1}'/></bsdf>", i + 1, i);
        const std::string instance = fmt::format("<shape type='instance'><ref id='{}'/></shape>", i);
        groups += fmt::format("<shape type='shapegroup' id='{0}'>{1}{1}</shape>", i + 1, instance);
        scratch.write(fmt::format("{}.xml", i + 1),
                      fmt::format("<scene><include filename='{0}.xml'/><include filename='{0}.xml'/></scene>", i));
    }
    const auto refusal_of = [&](const std::string& body) { return refusal_under_caps([&] { import(body); }); };
    EXPECT_THAT(refusal_of(parameters), HasSubstr("too long a value"));
    EXPECT_THAT(refusal_of(groups + "<shape type='instance'><ref id='28'/></shape>"), HasSubstr("10000000 objects"));
    EXPECT_THAT(refusal_of("<include filename='28.xml'/>"), HasSubstr("includes"));
    EXPECT_EQ(import(blends + in_sphere("<ref id='28'/>")).materials.size(), 29);
}

template <class... Numbers>
std::string bytes_of(Numbers... numbers) {
    return (std::string(reinterpret_cast<const char*>(&numbers), sizeof(numbers)) + ...);
}

/// One triangle in double precision, with a corner at (`x`, 0, 0).
struct SerializedTriangle {
    uint16_t version = 4;
    double x = 1;
    uint64_t vertices = 3;
    uint32_t last_index = 2;

    std::string bytes() const {
        const std::string plain = bytes_of(uint32_t{0x2000}) + (version == 4 ? bytes_of('a', '\0') : "") +
                                  bytes_of(vertices, uint64_t{1}, 0.0, 0.0, 0.0, x, 0.0, 0.0, 0.0, 1.0, 0.0) +
                                  bytes_of(uint32_t{0}, uint32_t{1}, last_index);
        uLongf size = compressBound(plain.size());
        std::string packed(size, '\0');
        compress(reinterpret_cast<Bytef*>(packed.data()), &size, reinterpret_cast<const Bytef*>(plain.data()),
                 plain.size());
        return bytes_of(uint16_t{0x041c}, version) + packed.substr(0, size);
    }
};

std::string serialized_shape(int index) {
    return fmt::format(R"(<shape type='serialized'><string name='filename' value='a.serialized'/>
        <integer name='shape_index' value='{}'/></shape>)",
                       index);
}

TEST_F(MitsubaInput, SerializedFilesOfBothVersionsHoldSeveralMeshes) {
    for (const uint16_t version : {3, 4}) {
        const std::string first = SerializedTriangle{version}.bytes(), second = SerializedTriangle{version, 7}.bytes();
        const std::string table = version == 3 ? bytes_of(uint32_t{0}, static_cast<uint32_t>(first.size()))
                                               : bytes_of(uint64_t{0}, uint64_t{first.size()});
        scratch.write("a.serialized", fmt::format("{}{}{}{}", first, second, table, bytes_of(uint32_t{2})));
        EXPECT_EQ(import(serialized_shape(0)).meshes.at(0).positions.at(1).x, 1);
        EXPECT_EQ(import(serialized_shape(1)).meshes.at(0).positions.at(1).x, 7);
        EXPECT_THAT(error_of(serialized_shape(2)), HasSubstr("there is no mesh 2 among its 2"));
    }
}

TEST_F(MitsubaInput, ACameraMatrixThatWasRoundedStretchesNothing) {
    import(R"(<sensor type='perspective'><transform name='to_world'>
        <matrix value='-0.707 -0.408 -0.577 3  0 0.816 -0.577 3  0.707 -0.408 -0.577 3  0 0 0 1'/>
        </transform></sensor><shape type='sphere'/>)");
    EXPECT_THAT(warnings.lines(), testing::IsEmpty());
}

TEST_F(MitsubaInput, DamagedSerializedFilesAreRefused) {
    const auto error_for = [&](const std::string& bytes, int index = 0) {
        scratch.write("a.serialized", bytes);
        return refusal_under_caps([&] { import(serialized_shape(index)); });
    };
    EXPECT_THAT(error_for("hello"), HasSubstr("not a serialized mesh"));
    EXPECT_THAT(error_for(SerializedTriangle{.version = 9}.bytes()), HasSubstr("version 9"));
    EXPECT_THAT(error_for(SerializedTriangle{.x = std::numeric_limits<double>::quiet_NaN()}.bytes()),
                HasSubstr("vertex 1"));
    EXPECT_THAT(error_for(SerializedTriangle{.vertices = uint64_t{1} << 60}.bytes()),
                HasSubstr("counts are too large"));
    EXPECT_THAT(error_for(SerializedTriangle{.vertices = 1'000'000}.bytes()),
                HasSubstr("a.serialized: mesh 0: its counts are too large: 1000000 vertices"));
    EXPECT_THAT(error_for(SerializedTriangle{.vertices = 12'000'000}.bytes() + std::string(1 << 20, '\0')),
                HasSubstr("its counts are too large"))
        << "deflate could pack it, but it is over 256 MiB and 100 times";
    EXPECT_THAT(error_for(SerializedTriangle{.last_index = 3}.bytes()), HasSubstr("triangle 0 refers"));

    const std::string whole = SerializedTriangle{}.bytes();
    EXPECT_THAT(error_for(whole + bytes_of(uint32_t{1} << 30), 1), HasSubstr("damaged"));
    for (size_t size = 0; size < whole.size(); ++size) {
        EXPECT_THAT(error_for(whole.substr(0, size)), HasSubstr("cut short")) << size;
    }
    for (size_t at = 4; at < whole.size(); ++at) {
        std::string changed = whole;
        changed[at] ^= 1;
        EXPECT_THAT(error_for(changed), HasSubstr("a.serialized: mesh 0: ")) << at;
    }
}

}  // namespace
}  // namespace tintype::test
