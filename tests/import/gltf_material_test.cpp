#include <cmath>

#include "gltf_fixture.h"

namespace tintype::test {
namespace {

using testing::Each;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

/// Shows a triangle with UVs (accessor 1, v running down), normals (2) and the first material. Texture 0 is one texel.
class GltfMaterial : public GltfTest {
protected:
    GltfMaterial() {
        file.add_accessor("VEC2", {0, 1, 1, 1, 0, 0});
        file.add_accessor("VEC3", {0, 0, 1, 0, 0, 1, 0, 0, 1});
        file.add_texture(png_of(1, {{10, 20, 30, 40}}));
    }

    const Material& material(const std::string& members, const std::string& attributes = "'TEXCOORD_0':1") {
        show("'material':0,'attributes':{'POSITION':0,'NORMAL':2," + attributes + "}");
        file.add("materials", members);
        scene = load();
        return scene.materials.at(0);
    }

    const Material& dielectric(const std::string& extensions) {
        return material("'pbrMetallicRoughness':{'metallicFactor':0},'extensions':{" + extensions + "}");
    }

    const ImageTexture& image_of(const Input& input) const {
        return std::get<ImageTexture>(scene.textures.at(input.texture));
    }

    /// Matches an Input that is `factor` times one channel of an image.
    auto reads(float factor, Channel channel, bool srgb = false) const {
        return testing::Truly([=, this](const Input& input) {
            return input.factor.x == factor && image_of(input).channel == channel && image_of(input).srgb == srgb;
        });
    }

    Scene scene;
};

TEST_F(GltfMaterial, TheDefaultIsRoughWhiteMetalWithItsBackCulled) {
    show();
    const Material fallback = load().materials.at(0);
    ASSERT_EQ(fallback.lobes.size(), 1);
    EXPECT_EQ(fallback.lobes[0].f0.factor, glm::vec3(1));
    EXPECT_EQ(fallback.lobes[0].roughness.factor.x, 1);
    EXPECT_EQ(fallback.sides, Sides::culled);
}

TEST_F(GltfMaterial, OneImageIsColourInOneRoleAndDataInAnother) {
    const Material& m = material(
        "'doubleSided':true,'alphaMode':'MASK','emissiveFactor':[0.5,0,0],'emissiveTexture':{'index':0},"
        "'extensions':{'KHR_materials_emissive_strength':{'emissiveStrength':8}},"
        "'pbrMetallicRoughness':{'baseColorFactor':[1,1,1,0.75],'baseColorTexture':{'index':0},"
        "'roughnessFactor':0.5,'metallicRoughnessTexture':{'index':0}}");
    EXPECT_EQ(scene.images.size(), 1);
    EXPECT_EQ(std::get<ByteImage>(*scene.images[0]).at(0, 0), glm::u8vec4(10, 20, 30, 40));
    EXPECT_THAT(m.lobes.back().color, reads(1, Channel::rgb, true));
    EXPECT_THAT(m.lobes.front().weight, reads(1, Channel::blue));
    EXPECT_THAT(m.lobes.front().roughness, reads(0.5, Channel::green));
    EXPECT_THAT(m.emission, reads(4, Channel::rgb, true));
    EXPECT_THAT(m.opacity, reads(0.75, Channel::alpha));
    EXPECT_EQ(m.opacity_cutoff, 0.5f);
    EXPECT_EQ(m.sides, Sides::both);
    EXPECT_TRUE(m.emits_both_sides);
}

TEST_F(GltfMaterial, OpaqueIgnoresAlpha) {
    EXPECT_EQ(material("'pbrMetallicRoughness':{'baseColorFactor':[1,1,1,0]}").opacity.factor.x, 1);
}

TEST_F(GltfMaterial, VertexColoursMultiplyColourAndAlpha) {
    const Material& m = material("'alphaMode':'BLEND','pbrMetallicRoughness':{'baseColorTexture':{'index':0}}",
                                 "'TEXCOORD_0':1,'COLOR_0':2");
    for (const auto& [input, channel] : {std::pair(m.lobes.at(0).f0, Channel::rgb), {m.opacity, Channel::alpha}}) {
        const auto& product = std::get<ProductTexture>(scene.textures.at(input.texture));
        EXPECT_EQ(image_of(product.a).channel, channel);
        EXPECT_EQ(std::get<VertexColorTexture>(scene.textures.at(product.b.texture)).channel, channel);
    }
    EXPECT_FALSE(m.opacity_cutoff);
}

TEST_F(GltfMaterial, ATextureHasItsSamplerTransformAndUvSet) {
    file.add("samplers", "'magFilter':9728,'wrapS':33071,'wrapT':33648");
    file.add("textures", "'source':0,'sampler':0");
    const ImageTexture& texture =
        image_of(material("'emissiveFactor':[1,1,1],'emissiveTexture':{'index':1,'extensions':{'KHR_texture_transform':"
                          "{'offset':[10,20],'rotation':1.57079633,'scale':[2,3],'texCoord':6}}}",
                          "'TEXCOORD_6':1")
                     .emission);
    EXPECT_TRUE(texture.nearest);
    EXPECT_EQ(texture.wrap_u, Wrap::clamp);
    EXPECT_EQ(texture.wrap_v, Wrap::mirror);
    const glm::vec2 uv = scene.meshes[0].uvs.at(texture.mapping.set).at(1);
    EXPECT_THAT(glm::vec3(texture.mapping.transform * glm::vec3(uv, 1), 0), is_at(13, 18, 0));
}

TEST_F(GltfMaterial, GeneratedBitangentsPointUpTheImage) {
    EXPECT_EQ(material("'normalTexture':{'index':0,'scale':2}").relief.normal_scale, glm::vec2(2));
    EXPECT_THAT(scene.meshes[0].tangents, testing::AllOf(testing::SizeIs(3), Each(glm::vec4(1, 0, 0, 1))));
}

TEST_F(GltfMaterial, StoredTangentsAreKept) {
    file.add_accessor("VEC4", {0, 1, 0, -1, 0, 1, 0, -1, 0, 1, 0, -1});
    material("'normalTexture':{'index':0}", "'TEXCOORD_0':1,'TANGENT':3");
    EXPECT_EQ(scene.meshes[0].tangents, std::vector(3, glm::vec4(0, 1, 0, -1)));
}

TEST_F(GltfMaterial, AVolumeRefractsAndAbsorbs) {
    const Material& m = dielectric(
        "'KHR_materials_transmission':{'transmissionFactor':1},'KHR_materials_ior':{'ior':1.25},"
        "'KHR_materials_dispersion':{'dispersion':0.5},"
        "'KHR_materials_volume':{'thicknessFactor':1,'attenuationDistance':2,'attenuationColor':[1,0.25,0]}");
    EXPECT_EQ(m.lobes.at(0).model.kind, LobeKind::refraction);
    EXPECT_EQ(m.lobes[0].model.ior, 1.25f);
    EXPECT_EQ(m.lobes[0].model.dispersion, 0.5f);
    EXPECT_EQ(m.sides, Sides::both);
    const glm::vec3 absorption = scene.media.at(scene.objects[0].media->inside).absorption;
    EXPECT_THAT(glm::exp(-2.0f * absorption), is_at(1, 0.25, 0));
    EXPECT_TRUE(std::isfinite(absorption.z));
}

TEST_F(GltfMaterial, SpecularOnAVolumeIsNamed) {
    dielectric(
        "'KHR_materials_transmission':{'transmissionFactor':1},'KHR_materials_volume':{'thicknessFactor':1},"
        "'KHR_materials_specular':{'specularFactor':0.5}");
    EXPECT_THAT(warnings.lines(), ElementsAre(HasSubstr("KHR_materials_specular: a transmissive volume")));
}

TEST_F(GltfMaterial, NoThicknessMeansAThinSheet) {
    const Material& m = dielectric(
        "'KHR_materials_transmission':{'transmissionFactor':1,'transmissionTexture':{'index':0}},"
        "'KHR_materials_volume':{'attenuationDistance':2,'attenuationColor':[1,0,0]}");
    EXPECT_EQ(m.lobes.at(1).model.kind, LobeKind::thin_transmission);
    EXPECT_THAT(m.lobes[1].weight, reads(1, Channel::red));
    EXPECT_FALSE(scene.objects[0].media);
}

TEST_F(GltfMaterial, EachLayerReadsItsOwnChannels) {
    const Material& m = dielectric(
        "'KHR_materials_clearcoat':{'clearcoatFactor':0.1,'clearcoatTexture':{'index':0},"
        "'clearcoatRoughnessFactor':0.2,'clearcoatRoughnessTexture':{'index':0},'clearcoatNormalTexture':{'index':0}},"
        "'KHR_materials_sheen':{'sheenColorFactor':[0.3,0,0],'sheenColorTexture':{'index':0},"
        "'sheenRoughnessFactor':0.4,'sheenRoughnessTexture':{'index':0}},"
        "'KHR_materials_specular':{'specularFactor':0.5,'specularTexture':{'index':0},'specularColorFactor':[2,1,0]},"
        "'KHR_materials_anisotropy':{'anisotropyStrength':0.6,'anisotropyRotation':2,'anisotropyTexture':{'index':0}},"
        "'KHR_materials_iridescence':{'iridescenceFactor':0.7,'iridescenceTexture':{'index':0},"
        "'iridescenceThicknessMaximum':900,'iridescenceThicknessTexture':{'index':0}},"
        "'KHR_materials_diffuse_transmission':{'diffuseTransmissionFactor':0.8,'diffuseTransmissionTexture':{'index':0}"
        ","
        "'diffuseTransmissionColorTexture':{'index':0}}");
    ASSERT_EQ(m.lobes.size(), 5);
    const Lobe &coat = m.lobes[0], &sheen = m.lobes[1], &specular = m.lobes[2], &translucency = m.lobes[3];
    EXPECT_THAT(coat.weight, reads(0.1f, Channel::red));
    EXPECT_THAT(coat.roughness, reads(0.2f, Channel::green));
    EXPECT_NE(coat.relief->normal_map, none);
    EXPECT_THAT(sheen.color, reads(0.3f, Channel::rgb, true));
    EXPECT_THAT(sheen.roughness, reads(0.4f, Channel::alpha));
    EXPECT_THAT(specular.weight, reads(0.5f, Channel::alpha));
    EXPECT_THAT(specular.f0.factor, is_at(0.08, 0.04, 0));
    EXPECT_THAT(specular.anisotropy, reads(0.6f, Channel::blue));
    EXPECT_THAT(Input(1, specular.tangent_map), reads(1, Channel::rgb));
    EXPECT_EQ(specular.tangent_rotation, 2);
    EXPECT_THAT(specular.film_weight, reads(0.7f, Channel::red));
    EXPECT_THAT(translucency.weight, reads(0.8f, Channel::alpha));
    EXPECT_THAT(translucency.color, reads(1, Channel::rgb, true));

    const auto& thickness = std::get<MixTexture>(scene.textures.at(specular.film_thickness.texture));
    EXPECT_EQ(thickness.a.factor.x, 100);
    EXPECT_EQ(thickness.b.factor.x, 900);
    EXPECT_THAT(thickness.amount, reads(1, Channel::green));
    EXPECT_THAT(warnings.lines(), IsEmpty());
}

TEST_F(GltfMaterial, SpecularGlossinessGivesTheReflectanceDirectly) {
    const Material& m = dielectric(
        "'KHR_materials_pbrSpecularGlossiness':{'diffuseFactor':[0,1,0,1],'specularFactor':[0.5,0,0],"
        "'glossinessFactor':0.75}");
    EXPECT_NEAR(m.lobes.at(0).f0.factor.r, 0.5, 1e-3);
    EXPECT_EQ(m.lobes[0].roughness.factor.x, 0.25f);
    EXPECT_EQ(m.lobes.at(1).color.factor, glm::vec3(0, 1, 0));
}

TEST_F(GltfMaterial, UnlitShowsTheBaseColourAlone) {
    const Material& m = material(
        "'pbrMetallicRoughness':{'baseColorFactor':[1,0.5,0,1]},'emissiveFactor':[0,0,1],"
        "'extensions':{'KHR_materials_unlit':{}}");
    EXPECT_TRUE(m.unlit);
    EXPECT_EQ(m.emission.factor, glm::vec3(1, 0.5, 0));
    EXPECT_THAT(m.lobes, IsEmpty());
}

TEST_F(GltfMaterial, AVariantIsChosenByName) {
    file.add("materials", "'name':'plain'");
    file.add("materials", "'name':'velvet'");
    file.set("extensions", "{'KHR_materials_variants':{'variants':[{'name':'Day'},{'name':'Night'}]}}");
    show(
        "'attributes':{'POSITION':0},'material':0,"
        "'extensions':{'KHR_materials_variants':{'mappings':[{'material':1,'variants':[1]}]}}");
    EXPECT_EQ(load().materials.at(0).name, "plain");
    EXPECT_EQ(load({.variant = "Day"}).materials.at(0).name, "plain");
    EXPECT_EQ(load({.variant = "Night"}).materials.at(0).name, "velvet");
    EXPECT_THAT(error_from([&] { load({.variant = "Dusk"}); }), HasSubstr("use one of \"Day\", \"Night\""));
}

TEST_F(GltfMaterial, UrisLoadWhetherOrNotTheyAreEncoded) {
    scratch.write("a b.png", png_of(1, {{1, 1, 1, 1}}));
    scratch.write("50%25.png", png_of(1, {{2, 2, 2, 2}}));
    scratch.write("a b.bin", file.buffer());
    file.add("images", "'uri':'a%20b.png'");
    file.add("images", "'uri':'50%25.png'");
    file.add("textures", "'source':1");
    file.add("textures", "'source':2");
    material("'pbrMetallicRoughness':{'baseColorTexture':{'index':1},'metallicRoughnessTexture':{'index':2}}");
    scene = load("a.gltf", file.json("a b.bin"));
    EXPECT_EQ(std::get<ByteImage>(*scene.images.at(0)).at(0, 0).r, 1);
    EXPECT_EQ(std::get<ByteImage>(*scene.images.at(1)).at(0, 0).r, 2);
    EXPECT_THAT(scene.sources, testing::UnorderedElementsAre(scratch / "a.gltf", scratch / "a b.bin",
                                                             scratch / "a b.png", scratch / "50%25.png"));
    EXPECT_THAT(warnings.lines(), IsEmpty());
}

TEST_F(GltfMaterial, AMissingTextureIsNamedAndEmitsNothing) {
    file.add("images", "'uri':'lost.png'");
    file.add("textures", "'source':1");
    EXPECT_TRUE(material("'emissiveFactor':[1,1,1],'emissiveTexture':{'index':1}").emission.is_zero());
    EXPECT_THAT(warnings.lines(), ElementsAre(HasSubstr("\"lost.png\" is missing")));
}

TEST_F(GltfMaterial, AnExtensionsImageIsUsedWhereThereIsNoPlainOne) {
    file.add_texture(png_of(2, {{1, 2, 3, 4}, {5, 6, 7, 8}}));
    file.add("textures", "'source':0,'extensions':{'KHR_texture_basisu':{'source':1}}");
    file.add("textures", "'extensions':{'KHR_texture_basisu':{'source':1}}");
    file.set("extensionsRequired", "['KHR_texture_basisu']");
    const Material& m = material(
        "'pbrMetallicRoughness':{'baseColorTexture':{'index':2}},'emissiveFactor':[1,1,1],'emissiveTexture':{'index':"
        "3}");
    EXPECT_EQ(size_of(scene.images.at(image_of(m.lobes.at(0).f0).image)).x, 1);
    EXPECT_EQ(size_of(scene.images.at(image_of(m.emission).image)).x, 2);
    EXPECT_THAT(warnings.lines(), testing::IsEmpty());
}

TEST_F(GltfMaterial, FactorsOutOfRangeAreNamedAndClamped) {
    const Material& m = material("'pbrMetallicRoughness':{'baseColorFactor':[-1,1.000001,0,1],'roughnessFactor':35}");
    EXPECT_EQ(m.lobes.at(0).f0.factor, glm::vec3(0, 1, 0));
    EXPECT_EQ(m.lobes[0].roughness.factor.x, 1);
    EXPECT_THAT(warnings.lines(), ElementsAre(HasSubstr("baseColorFactor[0]: -1"), HasSubstr("roughnessFactor: 35")));
}

}  // namespace
}  // namespace tintype::test
